// SPDX-License-Identifier: GPL-2.0-only
/* The machine-wide limit on wake-up latency, and the processes that hold it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/read.h"
#include "probe/saved/report.h"

#define NO_LIMIT_US 2000000000

struct qos_owner_search {
	struct dma_latency *dma;
	struct root *root;
	unsigned int devices; /* a mask of those that have a limit */
	unsigned int unfound; /* and of those not yet found open in this process */
	int fd_directory;
	long pid, own_pid;
};

static long as_limit(long value)
{
	return value >= NO_LIMIT_US ? LATENCY_ANY : MAX(value, 0);
}

/* Returns NULL if the process is listed already, or the list is full. */
static struct qos_owner *add_qos_owner(struct dma_latency *dma, long pid,
				       enum latency_device device)
{
	for (int i = 0; i < dma->nr_qos_owners; i++)
		if (dma->qos_owners[i].pid == pid && dma->qos_owners[i].device == device)
			return NULL;
	if (dma->nr_qos_owners == MAX_QOS_OWNERS || pid > INT_MAX)
		return NULL;
	dma->qos_owners[dma->nr_qos_owners] = (struct qos_owner){ .pid = (int)pid,
								  .device = device };
	return &dma->qos_owners[dma->nr_qos_owners++];
}

/* The innermost service or scope of a process, from "0::/system.slice/ceph-osd@1.service". */
static void parse_unit(struct qos_owner *qos_owner, char *cgroups)
{
	for (char *path; (path = strsep(&cgroups, ",;\n"));) {
		if (!text_after(path, "0::") && !strstr(path, ":name=systemd:"))
			continue;
		for (const char *name; (name = strsep(&path, "/"));) {
			const char *type = strrchr(name, '.') ?: "";

			if (text_is(type, ".service") || text_is(type, ".scope"))
				text_set(qos_owner->unit,
					 strlen(name) < sizeof(qos_owner->unit) ? name : "");
		}
	}
}

static void look_at_descriptor(const char *name, void *arg)
{
	struct qos_owner_search *search = arg;
	char target[32] = "";

	if (!search->unfound ||
	    readlinkat(search->fd_directory, name, target, sizeof(target) - 1) <= 0)
		return;
	for (enum latency_device device = 0; device < NR_LATENCY_DEVICES; device++) {
		struct qos_owner *qos_owner;

		if (!(search->unfound & BIT(device)) ||
		    !text_is(target, latency_device_path(device)))
			continue;
		search->unfound &= ~BIT(device);
		qos_owner = add_qos_owner(search->dma, search->pid, device);
		if (!qos_owner)
			continue;
		text_set(qos_owner->comm, root_read(search->root, "proc/%d/comm", qos_owner->pid));
		parse_unit(qos_owner, root_read(search->root, "proc/%d/cgroup", qos_owner->pid));
	}
}

static void look_at_descriptors(struct qos_owner_search *search)
{
	char path[32];

	snprintf(path, sizeof(path), "proc/%ld/fd", search->pid);
	search->fd_directory = root_open_file(search->root, "%s", path);
	if (search->fd_directory < 0)
		return;
	search->unfound = search->devices;
	root_list(search->root, path, look_at_descriptor, search);
	close(search->fd_directory);
}

static void look_at_process(const char *name, void *arg)
{
	struct qos_owner_search *search = arg;

	/* Our caller's shell may have passed its descriptor on to us. */
	if (text_to_long(name, 10, &search->pid) && search->pid != search->own_pid &&
	    search->dma->nr_qos_owners < MAX_QOS_OWNERS)
		look_at_descriptors(search);
}

/* Opening a device adds a request for no limit, which changes nothing and wakes nobody. */
static long read_device(struct root *root, enum latency_device device)
{
	int fd = root_open_file(root, "%s", latency_device_path(device) + 1);
	long limit = LATENCY_UNKNOWN;
	int32_t value;

	if (fd < 0)
		return device == DEVICE_WAKEUP_LATENCY && errno == ENOENT ? LATENCY_ANY : limit;
	if (read(fd, &value, sizeof(value)) == sizeof(value))
		limit = as_limit(value);
	close(fd);
	return limit;
}

static bool a_qos_owner_has_let_go(const struct dma_latency *dma, struct root *root)
{
	struct dma_latency still = {};

	for (int i = 0; i < dma->nr_qos_owners; i++)
		look_at_descriptors(
			&(struct qos_owner_search){ .dma = &still,
						    .root = root,
						    .devices = BIT(dma->qos_owners[i].device),
						    .pid = dma->qos_owners[i].pid });
	return still.nr_qos_owners < dma->nr_qos_owners;
}

static void read_live(struct machine *machine, struct root *root)
{
	struct qos_owner_search search = { .dma = &machine->dma, .root = root };
	enum latency_device strictest = DEVICE_DMA_LATENCY;
	struct dma_latency *dma = &machine->dma;
	long limits[NR_LATENCY_DEVICES];

	/* LATENCY_UNKNOWN is the least of all, so one unread device leaves the limit unknown. */
	for (enum latency_device device = 0; device < NR_LATENCY_DEVICES; device++) {
		limits[device] = read_device(root, device);
		if (limits[device] < limits[strictest])
			strictest = device;
		if (limits[device] != LATENCY_ANY && limits[device] != LATENCY_UNKNOWN)
			search.devices |= BIT(device);
	}

	/* The search visits every open file of the machine: do it only for news that matters. */
	if (limits[strictest] == dma->limit_us && strictest == dma->device &&
	    !a_qos_owner_has_let_go(dma, root))
		return;
	dma->limit_us = limits[strictest];
	dma->device = strictest;
	dma->nr_qos_owners = 0;
	memset(dma->qos_owners, 0, sizeof(dma->qos_owners));
	if (machine->mode == MODE_IBRS && search.devices) {
		search.own_pid = root_own_pid(root);
		root_list(root, "proc", look_at_process, &search);
	}
}

static char *read_evidence(struct machine *machine, struct root *root, enum saved_output output)
{
	char *text = read_saved_output(root, output);

	if (!text && root_was_unreadable()) {
		note_gap(machine, root, NULL);
		machine->dma.unreadable = true;
	}
	return text;
}

/* od prints the number alone, and turbostat "/dev/cpu_dma_latency: 2 usec (constrained)". */
static void read_saved_limit(struct machine *machine, struct root *root)
{
	char line[64], *rest = line;
	long value;

	if (text_to_long(read_evidence(machine, root, SAVED_OD), 10, &value) ||
	    (text_field(read_evidence(machine, root, SAVED_TURBOSTAT),
			latency_device_path(DEVICE_DMA_LATENCY), line, sizeof(line)) &&
	     text_to_long(strsep(&rest, " "), 10, &value) && rest && text_after(rest, "usec")))
		machine->dma.limit_us = as_limit(value);
}

/* "tuned 900 0 9w CHR 10,124 0t0 200 /dev/cpu_dma_latency" */
static void parse_lsof(struct dma_latency *dma, char *text)
{
	for_each_line(line, text) {
		const char *path = strstr(line, " /dev/cpu_"), *comm;
		struct qos_owner *qos_owner;
		long pid;

		if (!path)
			continue;
		comm = strtok_r(NULL, " ", &line);
		if (!text_to_long(strtok_r(NULL, " ", &line), 10, &pid))
			continue;
		for (enum latency_device device = 0; device < NR_LATENCY_DEVICES; device++) {
			if (!text_after(path + 1, latency_device_path(device)))
				continue;
			qos_owner = add_qos_owner(dma, pid, device);
			if (qos_owner)
				text_set(qos_owner->comm, comm);
		}
	}
}

/* lsof cuts a name to nine characters. @line, from ps, has the whole of it. */
static void complete_name(struct qos_owner *qos_owner, char *line)
{
	for (const char *word; strlen(qos_owner->comm) == 9 && (word = strtok_r(NULL, " ", &line));)
		if (text_after(word, qos_owner->comm))
			text_set(qos_owner->comm, word);
}

static void parse_ps(struct dma_latency *dma, char *text)
{
	for_each_line(line, text) {
		char *cgroups = strrchr(text_trim(line), ' ');
		long pid = strtol(line, NULL, 10);

		for (int i = 0; cgroups && i < dma->nr_qos_owners; i++) {
			if (dma->qos_owners[i].pid != pid || *dma->qos_owners[i].unit)
				continue;
			parse_unit(&dma->qos_owners[i], cgroups + 1);
			complete_name(&dma->qos_owners[i], line);
		}
	}
}

void read_dma_latency(struct machine *machine, struct root *root)
{
	if (machine->live) {
		read_live(machine, root);
		return;
	}
	read_saved_limit(machine, root);
	parse_lsof(&machine->dma, read_evidence(machine, root, SAVED_LSOF));
	if (machine->dma.nr_qos_owners)
		parse_ps(&machine->dma, read_saved_output(root, SAVED_PS));
}
