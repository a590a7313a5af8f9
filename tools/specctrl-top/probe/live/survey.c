// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/survey.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/hierarchy.h"

#define NET_DIR "sys/class/net"

struct rps_search {
	struct survey *survey;
	struct root *root;
};

static bool read_queue(struct rps_queue *queue, struct root *root)
{
	const char *mask = root_read(root, NET_DIR "/%s/queues/rx-%d/rps_cpus", queue->device,
				     queue->number);

	return mask && !cpuset_parse_mask(&queue->cpus, mask);
}

static void add_queue(struct survey *survey, const struct rps_queue *queue)
{
	if (cpuset_empty(&queue->cpus) || survey->nr_rps == MAX_RPS_QUEUES)
		return;
	survey->rps = must_grow(survey->rps, survey->nr_rps, sizeof(*queue));
	survey->rps[survey->nr_rps++] = *queue;
}

static void read_device(const char *name, void *arg)
{
	struct rps_search *search = arg;
	struct rps_queue first = {}, queue;

	text_set(first.device, name);
	if (!read_queue(&first, search->root))
		return;
	for (queue = first, queue.number = 1; read_queue(&queue, search->root); queue.number++) {
		if (cpuset_equal(&queue.cpus, &first.cpus))
			continue;
		for (queue.number = 0; read_queue(&queue, search->root); queue.number++)
			add_queue(search->survey, &queue);
		return;
	}
	first.number = queue.number > 1 ? ALL_QUEUES : 0;
	add_queue(search->survey, &first);
}

static void read_rt_budget(struct survey *survey, struct root *root)
{
	if (text_to_signed(root_read(root, "proc/sys/kernel/sched_rt_runtime_us"),
			   &survey->rt_runtime_us))
		text_to_long(root_read(root, "proc/sys/kernel/sched_rt_period_us"), 10,
			     &survey->rt_period_us);
}

void survey_read(struct survey *survey, struct root *root, const struct machine *machine)
{
	const struct hierarchy *cpusets = &hierarchies_of(root)[HIERARCHY_CPUSET];

	survey_free(survey);
	residents_read(survey, root, machine);
	kubelet_read(survey, root);
	read_rt_budget(survey, root);
	root_list(root, NET_DIR, read_device, &(struct rps_search){ survey, root });
	cpuset_parse_mask(&survey->workqueues,
			  root_read(root, "sys/devices/virtual/workqueue/cpumask") ?: "");

	/* A hybrid host has a cgroup v2 too, but keeps it elsewhere and gives it no controllers. */
	survey->has_unified_cpusets =
		cpusets->number == HIERARCHY_V2 && text_is(cpusets->mount, CGROUP_MOUNT) &&
		strstr(root_read(root, CGROUP_MOUNT "/cgroup.controllers") ?: "", "cpuset");
}
