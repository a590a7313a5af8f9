// SPDX-License-Identifier: GPL-2.0-only
#include "record/narrow.h"

#include <search.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

static int compare_pids(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static bool in_family(const struct narrowing *narrowing, int pid)
{
	return tfind(&pid, &narrowing->family, compare_pids);
}

static bool has_id(const int *ids, size_t count, int id)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i] == id)
			return true;
	return false;
}

/* Returns whether the actor's process is new to the family. */
static bool adopt(struct narrowing *narrowing, const struct actor *actor)
{
	const struct workload_selectors *selectors = narrowing->selectors;
	const int ids[] = { actor->thread.pid, actor->thread.tid, actor->parent };
	bool belongs = in_family(narrowing, actor->parent);
	int *pid;

	if (!actor->thread.pid || in_family(narrowing, actor->thread.pid))
		return false;
	for_each_entry(id, ids)
		belongs |= has_id(selectors->pids, selectors->nr_pids, *id);
	if (!belongs)
		return false;
	pid = must_calloc(1, sizeof(*pid));
	*pid = actor->thread.pid;
	must(tsearch(pid, &narrowing->family, compare_pids));
	return true;
}

static bool is_named(const char *comm, const char *typed)
{
	char name[COMM_SIZE];

	text_set(name, typed);
	return !strncmp(comm, name, COMM_SIZE - 1);
}

/* The name is the recording's, as the node's files are not at hand. */
static bool is_in_selected_cgroup(const struct workload_selectors *selectors,
				  const struct actor *actor)
{
	struct tenant_cgroup owner;

	if (!selectors->nr_cgroups)
		return false;
	tenant_cgroup_parse(&owner, actor->cgroup);
	if (actor->tenant.kind)
		owner.tenant = actor->tenant;
	return selectors_match_cgroup(selectors, actor->cgroup, &owner);
}

static bool is_selected(const struct narrowing *narrowing, const struct actor *actor)
{
	const struct workload_selectors *selectors = narrowing->selectors;

	for (size_t i = 0; i < selectors->nr_comms; i++)
		if (is_named(actor->thread.comm, selectors->comms[i]) ||
		    is_named(actor->process_comm, selectors->comms[i]))
			return true;
	return is_in_selected_cgroup(selectors, actor) || in_family(narrowing, actor->thread.pid) ||
	       has_id(selectors->tids, selectors->nr_tids, actor->thread.tid);
}

void narrow(struct narrowing *narrowing, struct sample *sample)
{
	struct workload_time *workload = sample ? sample->workload : NULL;
	char name[sizeof(workload->name)];
	struct thread_table *times;
	size_t kept = 0;
	bool *selected;

	if (!workload || !workload_is_selected(narrowing->selectors) ||
	    narrowing->selectors->threads)
		return;
	selectors_name(narrowing->selectors, name, sizeof(name));
	if (text_is(name, workload->name))
		return;

	times = &workload->times;
	for (bool again = true; again;) {
		again = false;
		for (size_t i = 0; i < times->nr_actors; i++)
			again |= adopt(narrowing, &times->actors[i]);
	}
	selected = must_calloc(times->nr_actors, sizeof(*selected));
	for (size_t i = 0; i < times->nr_actors; i++)
		selected[i] = is_selected(narrowing, &times->actors[i]);
	for (size_t i = 0; i < times->nr_rows; i++) {
		struct thread_row row = times->rows[i];
		const struct actor *thread = &times->actors[row.who];

		/* A thread that had no name may have been one of those asked for, or not. */
		if (thread->kind == ACTOR_OTHER && !selected[row.who])
			row.ns.min = 0;
		if (thread->kind == ACTOR_OTHER || selected[row.who])
			times->rows[kept++] = row;
	}
	times->nr_rows = kept;
	kept = 0;
	for_each_stall(stall, &times->stalls)
		if (selected[stall->who])
			times->stalls.list[kept++] = *stall;
	times->stalls.count = kept;
	free(selected);

	/* These were of the whole. */
	text_set(workload->name, name);
	workload->is_everything = false;
	workload->nr_threads = 0;
	workload->pinned = (struct cpuset){};
}

void narrowing_free(struct narrowing *narrowing)
{
	tdestroy(narrowing->family, free);
}
