// SPDX-License-Identifier: GPL-2.0-only
#include "model/placement.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"

static void *copy_of(const void *array, int count, size_t size)
{
	return count ? memcpy(must_calloc(count, size), array, count * size) : NULL;
}

void placements_copy(struct placements *to, const struct placements *from)
{
	*to = *from;
	to->list = copy_of(from->list, from->count, sizeof(*from->list));
	to->quotas = copy_of(from->quotas, from->nr_quotas, sizeof(*from->quotas));
	to->nodes = copy_of(from->nodes, from->nr_nodes, sizeof(*from->nodes));
}

void placements_free(struct placements *placements)
{
	free(placements->list);
	free(placements->quotas);
	free(placements->nodes);
	*placements = (struct placements){};
}

const struct placement *placement_of(const struct placements *placements, const struct actor *actor)
{
	for (int i = 0; i < placements->count; i++)
		if (actor_is(&placements->list[i].actor, actor))
			return &placements->list[i];
	return NULL;
}

const struct placement *placement_of_tid(const struct placements *placements, int tid)
{
	for (int i = 0; tid && i < placements->count; i++)
		if (placements->list[i].actor.thread.tid == tid && !placements->list[i].gone)
			return &placements->list[i];
	return NULL;
}

const struct quota *placements_tightest_quota(const struct placements *placements,
					      const struct actor *thread)
{
	const struct quota *tightest = NULL;

	for_each_quota(quota, placements)
		if (quota->was_reached && *thread->cgroup &&
		    cgroup_is_under(thread->cgroup, quota->cgroup) &&
		    (!tightest || quota_cpus(quota) < quota_cpus(tightest)))
			tightest = quota;
	return tightest;
}

void placements_keep_node(const struct placements *placements, int cpu, struct cpuset *cpus)
{
	for (int i = 0; i < placements->nr_nodes; i++)
		if (cpuset_has(&placements->nodes[i].cpus, cpu))
			cpuset_and(cpus, &placements->nodes[i].cpus);
}
