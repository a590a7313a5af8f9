// SPDX-License-Identifier: GPL-2.0-only
/* The machine-wide limit on wake-up latency, and the processes that hold it. */
#include <stdio.h>
#include <unistd.h>

#include "lib/text.h"
#include "probe/read.h"

#define DEVICE	     "/dev/cpu_dma_latency"
#define NO_LIMIT_US  2000000000
#define MOST_HOLDERS 5

struct holder_search {
	struct dma_latency *dma;
	struct root *root;
	int fd_directory;
	bool holds;
	int found;
};

static void look_at_descriptor(const char *name, void *arg)
{
	struct holder_search *search = arg;
	char target[sizeof(DEVICE) + 1] = "";

	if (readlinkat(search->fd_directory, name, target, sizeof(DEVICE)) > 0 &&
	    text_is(target, DEVICE))
		search->holds = true;
}

static void look_at_process(const char *name, void *arg)
{
	struct holder_search *search = arg;
	struct dma_latency *dma = search->dma;
	char path[32], comm[16];
	long pid;

	if (!text_to_long(name, 10, &pid) || search->found == MOST_HOLDERS)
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
	search->found++;
	text_set(comm, root_read(search->root, "proc/%ld/comm", pid));
	text_add(dma->holders, ", ", "%s (pid %ld)", comm, pid);
	if (!text_is(comm, "tuned") && pid != 1)
		text_add(dma->pids, " ", "%ld", pid);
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

/* Or we would go on advising to kill a process id that is by now somebody else's. */
static bool a_holder_has_gone(const struct dma_latency *dma, struct root *root)
{
	char pids[sizeof(dma->pids)], *rest = pids, *pid;

	text_set(pids, dma->pids);
	while ((pid = strsep(&rest, " ")))
		if (*pid && !root_read(root, "proc/%s/comm", pid))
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
	*dma->holders = '\0';
	*dma->pids = '\0';
	if (machine->mode == MODE_IBRS && limit != LATENCY_ANY && limit != LATENCY_UNKNOWN)
		root_list(root, "proc", look_at_process, &search);
}
