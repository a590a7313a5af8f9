// SPDX-License-Identifier: GPL-2.0-only
#include "model/placement.h"

#include <stdlib.h>
#include <string.h>

#include "lib/fail.h"
#include "lib/text.h"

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
	survey_copy(&to->survey, &from->survey);
}

void placements_free(struct placements *placements)
{
	free(placements->list);
	free(placements->quotas);
	free(placements->nodes);
	survey_free(&placements->survey);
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
	const struct placement *placement = placement_of(placements, thread);
	const char *cgroup = placement ? placement_cpu_cgroup(placement) : thread->cgroup;
	const struct quota *tightest = NULL;

	for_each_quota(quota, placements)
		if (quota->was_reached && quota->quota_us && *cgroup &&
		    cgroup_is_under(cgroup, quota->cgroup) &&
		    (!tightest || quota_cpus(quota) < quota_cpus(tightest)))
			tightest = quota;
	return tightest;
}

const struct quota *quota_of(const struct placements *placements, const char *cgroup)
{
	for_each_quota(quota, placements)
		if (text_is(quota->cgroup, cgroup))
			return quota;
	return NULL;
}

/*
 * Only newer kernels show that they manage an interrupt, by making its file read-only. These are
 * in the names that drivers give to their managed queues.
 */
static bool has_managed_name(const char *name)
{
	static const char *const words[] = {
		"-req.",  "-request", "megasas",  "mpt2sas", "mpt3sas",
		"mpi3mr", "qla2xxx",  "smartpqi", "hpsa",    "aacraid",
	};
	const char *queue = text_after(name, "nvme") ? strchr(name, 'q') : NULL;

	for_each_entry(word, words)
		if (strstr(name, *word))
			return true;
	/*
	 * NVMe's first queue is for its administration, and may share an interrupt with the next.
	 */
	return queue && !text_is(queue, "q0");
}

bool placement_is_immovable(const struct placement *placement)
{
	return placement->immovable ||
	       (placement->actor.kind == ACTOR_IRQ && has_managed_name(placement->actor.name));
}

int count_cores(const struct machine *machine, const struct cpuset *cpus)
{
	int count = 0;

	for_each_cpu(cpu, cpus) {
		bool is_first = true;

		if (cpu >= machine->nr_cpus)
			break;
		for_each_sibling(sibling, machine, cpu)
			is_first &= sibling > cpu || !cpuset_has(cpus, sibling);
		count += is_first;
	}
	return count;
}

void placements_keep_node(const struct placements *placements, int cpu, struct cpuset *cpus)
{
	for (int i = 0; i < placements->nr_nodes; i++)
		if (cpuset_has(&placements->nodes[i].cpus, cpu))
			cpuset_and(cpus, &placements->nodes[i].cpus);
}
