// SPDX-License-Identifier: GPL-2.0-only
/* The threads that are pinned or confined. A sleeping one counts, as it will wake on those CPUs. */
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/survey.h"
#include "probe/live/task.h"

/* Threads with so few CPUs are told apart by process, and the others only by cgroup. */
#define FEW_CPUS 2

static bool is_like(const struct resident *a, const struct resident *b)
{
	return actor_is_realtime(&a->actor) == actor_is_realtime(&b->actor) &&
	       text_is(a->actor.cgroup, b->actor.cgroup) &&
	       cpuset_equal(&a->affinity, &b->affinity) &&
	       (a->actor.thread.pid == b->actor.thread.pid ||
		cpuset_count(&a->affinity) > FEW_CPUS);
}

/* With the list full, a thread joins strangers on the same CPUs, or leaves only its CPUs. */
static void add_unlisted(struct survey *survey, const struct resident *resident)
{
	for (int i = 0; i < survey->nr_residents; i++) {
		struct resident *other = &survey->residents[i];

		if (cpuset_equal(&other->affinity, &resident->affinity) &&
		    actor_is_realtime(&other->actor) == actor_is_realtime(&resident->actor)) {
			other->nr_threads++;
			other->has_strangers = true;
			return;
		}
	}
	cpuset_or(&survey->unlisted, &resident->affinity);
}

static void add_resident(struct survey *survey, const struct resident *resident)
{
	for (int i = survey->nr_residents - 1; i >= 0; i--) {
		if (is_like(&survey->residents[i], resident)) {
			survey->residents[i].nr_threads++;
			return;
		}
	}
	if (survey->nr_residents == MAX_RESIDENTS) {
		add_unlisted(survey, resident);
		return;
	}
	survey->residents = must_grow(survey->residents, survey->nr_residents, sizeof(*resident));
	survey->residents[survey->nr_residents++] = *resident;
}

/* The kernel's own threads are on every CPU, or follow an interrupt, and so claim none. */
static void look_at_thread(struct survey *survey, struct root *root, const struct machine *machine,
			   int pid, int tid)
{
	struct resident resident;
	struct task task;

	if (!task_affinity(tid, &resident.affinity) ||
	    cpuset_covers(&resident.affinity, &survey->roaming) ||
	    !task_read(&task, root, pid, tid) || task.is_dead || task.is_kernel)
		return;
	cpuset_and(&resident.affinity, &machine->online);
	resident.actor = task_actor(&task);
	resident.nr_threads = 1;
	resident.has_strangers = false;
	text_set(resident.actor.cgroup, task_read_cgroup(root, &task.thread));
	add_resident(survey, &resident);
}

static int narrowest_first(const void *first, const void *second)
{
	const struct resident *a = first, *b = second;

	return ORDER(cpuset_count(&a->affinity), cpuset_count(&b->affinity)) ?:
		       ORDER(a->actor.thread.tid, b->actor.thread.tid);
}

void residents_read(struct survey *survey, struct root *root, const struct machine *machine)
{
	struct id_list pids = {}, tids = {};
	struct task task;

	/* In a pid namespace, or under hidepid, the kernel's threads are hidden with the rest. */
	survey->saw_everyone = task_read(&task, root, KTHREADD, KTHREADD) && task.is_kernel;
	if (!survey->saw_everyone || !task_affinity(1, &survey->roaming))
		survey->roaming = machine->online;
	cpuset_and(&survey->roaming, &machine->online);
	cpuset_remove(&survey->roaming, &machine->isolated);

	task_list(&pids, root, 0);
	for (size_t i = 0; i < pids.count; i++) {
		if (pids.ids[i] == getpid())
			continue;
		task_list(&tids, root, pids.ids[i]);
		for (size_t j = 0; j < tids.count; j++)
			look_at_thread(survey, root, machine, pids.ids[i], tids.ids[j]);
	}
	free(tids.ids);
	free(pids.ids);
	if (survey->nr_residents)
		qsort(survey->residents, survey->nr_residents, sizeof(*survey->residents),
		      narrowest_first);
}
