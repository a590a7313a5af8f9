// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/placement_choice.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/cgroup_cpusets.h"
#include "probe/live/cgroup_quotas.h"
#include "probe/live/placement.h"
#include "probe/live/survey.h"
#include "probe/live/task.h"

/* Looking for irqbalance reads a file of every process. */
#define IRQBALANCE_NS (60 * NSEC_PER_SEC)

/* Looking at every thread gets one part in so many of the time. */
#define SURVEY_DUTY 200

/* Why an actor matters. Each reason has its own places, so that none crowds out another. */
enum role {
	ROLE_VICTIM,
	ROLE_NEIGHBOUR,
	ROLE_RIVAL,
	ROLE_INTERRUPT,
	ROLE_SSBD,
	NR_ROLES
};

static const int places[NR_ROLES] = { 12, 10, 8, 6, 2 };

#define MAX_REMEMBERED 16
#define MAX_PARENTS    4

struct weights {
	double ns[NR_ROLES];
};

static void weigh_row(struct weights *weights, const struct thread_row *row,
		      const struct thread_table *table)
{
	const struct actor *other = table_actor(table, row->other);
	struct weights *own = &weights[row->who];

	/* A thread with SSBD is named even if it sleeps. */
	if (table->actors[row->who].thread.ssbd)
		own->ns[ROLE_SSBD] += row->ns.max + 1;
	/* State 0 is the one that may poll. */
	if (row->state != THREAD_RUNNING || other->kind != ACTOR_IDLE || !other->state)
		own->ns[ROLE_VICTIM] += row->ns.max;
	if (other->kind == ACTOR_IRQ)
		weights[row->other].ns[ROLE_INTERRUPT] += row->ns.max;
	else if (actor_has_name(other))
		weights[row->other].ns[row_is_waiting(row) ? ROLE_RIVAL : ROLE_NEIGHBOUR] +=
			row->ns.max;
}

static struct chosen_actor *enter(struct placement_choice *choice, const struct actor *actor,
				  double ns)
{
	size_t i = 0;

	while (i < choice->count && !actor_is(&choice->list[i].placement.actor, actor))
		i++;
	if (i == choice->count) {
		choice->list =
			must(reallocarray(choice->list, ++choice->count, sizeof(*choice->list)));
		choice->list[i] = (struct chosen_actor){ .placement.actor = *actor };
	}
	choice->list[i].ns += ns;
	choice->list[i].is_recent = true;
	return &choice->list[i];
}

static bool has_placement(const struct actor *actor)
{
	return actor->kind == ACTOR_IRQ ? actor->irq != NO_IRQ : actor->thread.tid;
}

/* Returns false once there is nobody left in that role. */
static bool enter_heaviest(struct placement_choice *choice, const struct workload_time *workload,
			   struct weights *weights, enum role role)
{
	const struct thread_table *times = &workload->times;
	struct weights *most = NULL;

	for (size_t i = 0; i < times->nr_actors; i++)
		if (weights[i].ns[role] > (most ? most->ns[role] : 0) &&
		    has_placement(&times->actors[i]))
			most = &weights[i];
	if (!most)
		return false;
	enter(choice, &times->actors[most - weights], most->ns[role]);
	most->ns[role] = 0;
	return true;
}

/* Without the tracer, a neighbour is known only as the busiest thread of a sibling. */
static void enter_busiest(struct placement_choice *choice, struct root *root,
			  const struct sample *sample)
{
	int left = places[ROLE_NEIGHBOUR];
	struct cpuset siblings = {};

	for_each_thread_row(row, &sample->workload->times)
		if (row->cpu != ANY_CPU && row->ns.max)
			for_each_sibling(sibling, &sample->machine, row->cpu)
				cpuset_add(&siblings, sibling);
	for_each_cpu(cpu, &siblings) {
		const struct thread *thread = &sample->cpus[cpu].thread;
		struct task task;

		if (thread->tid && left-- > 0 && task_read(&task, root, thread->pid, thread->tid))
			enter(choice, &(struct actor){ ACTOR_THREAD, task.thread, task.born }, 0);
	}
}

/* A neighbour that has ended may be one of many, which only its parent can take elsewhere. */
static void enter_parents(struct placement_choice *choice, struct root *root,
			  const struct machine *machine)
{
	size_t count = choice->count;

	for (size_t i = 0; i < count && choice->count < count + MAX_PARENTS; i++) {
		const struct chosen_actor *child = &choice->list[i];
		int pid = child->placement.actor.parent;
		struct task task;

		/* Its pid may have passed to a younger process. */
		if (child->placement.gone && may_move_parent(pid) &&
		    task_read(&task, root, pid, pid) && task.born <= child->placement.actor.born)
			enter(choice, &(struct actor){ ACTOR_THREAD, task.thread, task.born }, 0);
	}
	for (size_t i = count; i < choice->count; i++)
		placement_read(&choice->list[i].placement, root, machine);
}

static int longest_first(const void *first, const void *second)
{
	const struct chosen_actor *a = first, *b = second;

	return (a->ns < b->ns) - (a->ns > b->ns);
}

static void choose(struct placement_choice *choice, struct root *root, const struct sample *sample)
{
	const struct thread_table *times = &sample->workload->times;
	struct weights *weights = must_calloc(times->nr_actors, sizeof(*weights));
	size_t kept = 0;

	for (size_t i = 0; i < choice->count; i++)
		choice->list[i].is_recent = false;
	for_each_thread_row(row, times)
		weigh_row(weights, row, times);
	for (enum role role = 0; role < NR_ROLES; role++)
		for (int left = places[role]; left; left--)
			if (!enter_heaviest(choice, sample->workload, weights, role))
				break;
	free(weights);
	if (sample->workload->untraced)
		enter_busiest(choice, root, sample);
	if (!choice->count)
		return;

	qsort(choice->list, choice->count, sizeof(*choice->list), longest_first);
	for (size_t i = 0; i < choice->count; i++)
		if (i < MAX_REMEMBERED || choice->list[i].is_recent)
			choice->list[kept++] = choice->list[i];
	choice->count = kept;
}

static int find_irqbalance(struct placement_choice *choice, struct root *root, uint64_t now)
{
	struct id_list pids = {};

	if (now < choice->irqbalance_due_ns)
		return choice->irqbalance;
	choice->irqbalance_due_ns = now + IRQBALANCE_NS;
	choice->irqbalance = 0;
	task_list(&pids, root, 0);
	for (size_t i = 0; i < pids.count && !choice->irqbalance; i++)
		if (text_is(root_read(root, "proc/%d/comm", pids.ids[i]) ?: "", "irqbalance"))
			choice->irqbalance = pids.ids[i];
	free(pids.ids);
	return choice->irqbalance;
}

static void note_own_load(struct placement_choice *choice, struct survey *survey, uint64_t now)
{
	struct timespec time;
	uint64_t own_ns;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
	own_ns = time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
	survey->own_cpu = MAX(sched_getcpu(), 0);
	if (choice->updated_ns && now > choice->updated_ns)
		survey->own_permille = (long)MIN(
			1000 * (own_ns - choice->own_ns) / (now - choice->updated_ns), 1000);
	choice->updated_ns = now;
	choice->own_ns = own_ns;
}

static void count_members(struct placement_choice *choice, struct chosen_actor *chosen,
			  struct root *root)
{
	struct placement *placement = &chosen->placement;

	chosen->was_counted = true;
	for (const struct chosen_actor *other = choice->list; other < chosen; other++) {
		if (!text_is(other->placement.group, placement->group) || other->placement.gone)
			continue;
		placement->group_processes = other->placement.group_processes;
		placement->group_threads = other->placement.group_threads;
		placement->group_pinned = other->placement.group_pinned;
		return;
	}
	placement_read_members(placement, root);
}

/* What costs more on a greater machine is read less often there. */
static void update_survey(struct placement_choice *choice, struct root *root,
			  const struct machine *machine)
{
	uint64_t start = clock_now();
	bool is_due = start >= choice->survey_due_ns;

	if (is_due)
		survey_read(&choice->survey, root, machine);
	for (struct chosen_actor *chosen = choice->list; chosen < choice->list + choice->count;
	     chosen++)
		if ((is_due || !chosen->was_counted) && !chosen->placement.gone)
			count_members(choice, chosen, root);
	if (is_due)
		choice->survey_due_ns = start + (clock_now() - start) * SURVEY_DUTY;
}

void placement_choice_update(struct placement_choice *choice, struct root *root,
			     struct sample *sample)
{
	struct placements *placements = &sample->workload->placements;
	struct survey own = {};

	note_own_load(choice, &own, sample->time_ns);
	choose(choice, root, sample);
	if (!choice->count)
		return;
	for (size_t i = 0; i < choice->count; i++)
		placement_read(&choice->list[i].placement, root, &sample->machine);
	enter_parents(choice, root, &sample->machine);
	update_survey(choice, root, &sample->machine);
	survey_copy(&placements->survey, &choice->survey);
	placements->survey.own_cpu = own.own_cpu;
	placements->survey.own_permille = own.own_permille;

	placements->list = must_calloc(choice->count, sizeof(*placements->list));
	for (size_t i = 0; i < choice->count; i++) {
		struct placement *placement = &choice->list[i].placement;

		placements->list[placements->count++] = *placement;
		placements_read_quotas(placements, root, placement_cpu_cgroup(placement));
		if (placement->actor.kind == ACTOR_IRQ)
			placements->irqbalance = find_irqbalance(choice, root, sample->time_ns);
	}
	placements_read_nodes(placements, root);
}

void placement_choice_free(struct placement_choice *choice)
{
	free(choice->list);
	survey_free(&choice->survey);
}
