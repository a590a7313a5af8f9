// SPDX-License-Identifier: GPL-2.0-only
#include "record/narrow.h"

#include <search.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

struct process {
	int pid;       /* This is the key, and so the first. */
	uint64_t born; /* of its main thread, or of the oldest that was seen until that is */
	bool born_is_exact;
};

static int compare_pids(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static struct process *in_family(const struct narrowing *narrowing, int pid)
{
	struct process **found = tfind(&pid, &narrowing->family, compare_pids);

	return found ? *found : NULL;
}

/* Ids are used again, and a flight recording spans days. */
static void forget_if_replaced(struct narrowing *narrowing, const struct actor *actor)
{
	struct process *process = in_family(narrowing, actor->thread.pid);

	if (!process || actor->thread.tid != actor->thread.pid || !actor->born)
		return;
	if (process->born_is_exact ? actor->born == process->born :
				     !process->born || actor->born <= process->born) {
		*process = (struct process){ process->pid, actor->born, true };
		return;
	}
	tdelete(process, &narrowing->family, compare_pids);
	free(process);
}

static bool has_id(const int *ids, size_t count, int id)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i] == id)
			return true;
	return false;
}

static bool is_of_pid(const struct actor *actor, int id)
{
	return actor->thread.pid == id || actor->thread.tid == id || actor->parent == id;
}

/* Returns whether the actor's process is new to the family. */
static bool adopt(struct narrowing *narrowing, const struct actor *actor)
{
	const struct workload_selectors *selectors = narrowing->selectors;
	struct process process = { actor->thread.pid, actor->born,
				   actor->born && actor->thread.tid == actor->thread.pid };
	bool belongs = in_family(narrowing, actor->parent);

	if (!actor->thread.pid || in_family(narrowing, actor->thread.pid))
		return false;
	for (size_t i = 0; i < selectors->nr_pids; i++)
		belongs |= is_of_pid(actor, selectors->pids[i]);
	if (belongs)
		must(tsearch(must_dup(&process, 1, sizeof(process)), &narrowing->family,
			     compare_pids));
	return belongs;
}

static bool is_named(const struct actor *actor, const char *typed)
{
	return comm_matches(typed, actor->thread.comm) || comm_matches(typed, actor->process_comm);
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
		if (is_named(actor, selectors->comms[i]))
			return true;
	return is_in_selected_cgroup(selectors, actor) || in_family(narrowing, actor->thread.pid) ||
	       has_id(selectors->tids, selectors->nr_tids, actor->thread.tid);
}

/*
 * A recording of a few threads knows nothing of the rest. It answers for an id or a name that it
 * has followed, and for a cgroup only within the command that it ran.
 */
static bool may_lack_threads(struct narrowing *narrowing, const struct workload_time *workload)
{
	const struct workload_selectors *selectors = narrowing->selectors;
	size_t count = selectors->nr_pids + selectors->nr_tids + selectors->nr_comms;
	int last = NO_ACTOR;

	narrowing->met = narrowing->met ?: must_calloc(count, sizeof(*narrowing->met));
	for_each_thread_row(row, &workload->times) {
		const struct actor *thread = &workload->times.actors[row->who];
		bool *met = narrowing->met;

		if (row->who == last)
			continue;
		last = row->who;
		for (size_t i = 0; i < selectors->nr_pids; i++)
			*met++ |= is_of_pid(thread, selectors->pids[i]);
		for (size_t i = 0; i < selectors->nr_tids; i++)
			*met++ |= thread->thread.tid == selectors->tids[i];
		for (size_t i = 0; i < selectors->nr_comms; i++)
			*met++ |= is_named(thread, selectors->comms[i]);
	}
	return memchr(narrowing->met, false, count) ||
	       (selectors->nr_cgroups && !text_is(workload->name, "--threads"));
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

	if (!workload->is_everything && may_lack_threads(narrowing, workload))
		text_set(workload->narrowed_from, workload->name);

	times = &workload->times;
	for (size_t i = 0; i < times->nr_actors; i++)
		forget_if_replaced(narrowing, &times->actors[i]);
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
	free(narrowing->met);
}
