// SPDX-License-Identifier: GPL-2.0-only
/* The machine-wide limit on wake-up latency, and the processes that hold it. */
#include <stdio.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/read.h"

#define DEVICE	    "/dev/cpu_dma_latency"
#define NO_LIMIT_US 2000000000

struct holder_search {
	struct dma_latency *dma;
	struct root *root;
	int fd_directory;
	bool holds;
};

static void look_at_descriptor(const char *name, void *arg)
{
	struct holder_search *search = arg;
	char target[sizeof(DEVICE) + 1] = "";

	if (readlinkat(search->fd_directory, name, target, sizeof(DEVICE)) > 0 &&
	    text_is(target, DEVICE))
		search->holds = true;
}

/* The innermost service or scope in the process's cgroup, as "/system.slice/ceph-osd@1.service". */
static void read_unit(struct latency_holder *holder, struct root *root)
{
	char *text = root_read(root, "proc/%d/cgroup", holder->pid);

	for_each_line(path, text) {
		if (!text_after(path, "0::") && !strstr(path, ":name=systemd:"))
			continue;
		for (const char *name; (name = strsep(&path, "/"));) {
			const char *type = strrchr(name, '.') ?: "";

			if (text_is(type, ".service") || text_is(type, ".scope"))
				text_set(holder->unit,
					 strlen(name) < sizeof(holder->unit) ? name : "");
		}
	}
}

static void look_at_process(const char *name, void *arg)
{
	struct holder_search *search = arg;
	struct dma_latency *dma = search->dma;
	struct latency_holder *holder;
	char path[32];
	long pid;

	if (!text_to_long(name, 10, &pid) || dma->nr_holders == MOST_HOLDERS)
		return;
	snprintf(path, sizeof(path), "proc/%ld/fd", pid);
	search->fd_directory = root_open_file(search->root, "%s", path);
	if (search->fd_directory < 0)
		return;
	search->holds = false;
	root_list(search->root, path, look_at_descriptor, search);
	close(search->fd_directory);

	/* Our caller's shell may have passed its descriptor on to us. */
	if (!search->holds || pid == getpid())
		return;
	holder = &dma->holders[dma->nr_holders++];
	holder->pid = (int)pid;
	text_set(holder->comm, root_read(search->root, "proc/%ld/comm", pid));
	read_unit(holder, search->root);
}

/* Opening the device adds a request for no limit, which changes nothing and wakes nobody. */
static long read_limit(struct root *root)
{
	int fd = root_is_live(root) ? root_open_file(root, "%s", &DEVICE[1]) : -1;
	long limit = LATENCY_UNKNOWN;
	int32_t value;

	if (fd < 0)
		return limit;
	if (read(fd, &value, sizeof(value)) == sizeof(value))
		limit = value >= NO_LIMIT_US ? LATENCY_ANY : MAX(value, 0);
	close(fd);
	return limit;
}

static bool a_holder_has_gone(const struct dma_latency *dma, struct root *root)
{
	for (int i = 0; i < dma->nr_holders; i++)
		if (!root_read(root, "proc/%d/comm", dma->holders[i].pid))
			return true;
	return false;
}

void read_dma_latency(struct machine *machine, struct root *root)
{
	struct holder_search search = { .dma = &machine->dma, .root = root };
	struct dma_latency *dma = &machine->dma;
	long limit = read_limit(root);

	/* The search visits every open file of the machine: do it only for news that matters. */
	if (limit == dma->limit_us && !a_holder_has_gone(dma, root))
		return;
	dma->limit_us = limit;
	dma->nr_holders = 0;
	memset(dma->holders, 0, sizeof(dma->holders));
	if (machine->mode == MODE_IBRS && limit != LATENCY_ANY && limit != LATENCY_UNKNOWN)
		root_list(root, "proc", look_at_process, &search);
}
