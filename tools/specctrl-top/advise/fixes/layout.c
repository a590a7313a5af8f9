// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/layout.h"

#include <stdlib.h>

#include "advise/fixes/cores.h"
#include "lib/fail.h"

/* A load was seen on a CPU that had this part of its time. */
#define SEEN_PART 0.1

static struct load *add_load(struct layout *layout, enum load_kind kind, const struct actor *actor)
{
	struct load *load = &layout->loads[layout->nr_loads++];

	load->kind = kind;
	load->actor = actor;
	load->placement = actor ? placement_of(layout->placements, actor) : NULL;
	load->on = must_calloc(layout->machine->nr_cpus, sizeof(*load->on));
	if (load->placement) {
		load->allowed = load->placement->affinity;
		load->policy = load->placement->actor.policy;
		load->priority = load->placement->actor.priority;
	}
	return load;
}

/* It sleeps for as long whether or not it has had to wait, so waiting lowers its rate. */
static double demand_of(const struct layout *layout, const struct thread_group *thread)
{
	double ns = layout->report->account.ns;
	double ran = thread->sums.ns[FIGURE_RAN].max / ns;
	double waited = thread->sums.ns[FIGURE_WAITED].max / ns;

	return ran + waited >= SPINS ? 1 : ran / (1 - waited);
}

/* A CPU that has since been ejected is no longer the machine's. */
static bool is_on_a_known_cpu(const struct layout *layout, const struct thread_row *row)
{
	return row->cpu != ANY_CPU && row->cpu < layout->machine->nr_cpus;
}

/* Time on no known CPU is taken to have been on the finding's. */
static void spread_running_time(const struct layout *layout, struct load *load,
				const struct thread_group *thread)
{
	const struct thread_table *table = &layout->report->workload->time->times;
	double ns = layout->report->account.ns, left = thread->sums.ns[FIGURE_RAN].max / ns;

	for_each_thread_row(row, table) {
		if (&table->actors[row->who] != thread->actor || row->state != THREAD_RUNNING ||
		    !is_on_a_known_cpu(layout, row))
			continue;
		load->on[row->cpu] += row->ns.max / ns;
		left -= row->ns.max / ns;
	}
	for_each_cpu(cpu, &layout->finding->cpus)
		load->on[cpu] += fmax(left, 0) / cpuset_count(&layout->finding->cpus);
}

/* Where the workload is all that runs, the rest of it is the rest of the victim's process. */
static void add_rest(struct layout *layout, struct load *rest)
{
	const struct workload_report *workload = layout->report->workload;
	const struct thread_table *table = &workload->time->times;
	bool *is_rest = must_calloc(table->nr_actors, sizeof(*is_rest));

	for_each_group(thread, &workload->threads) {
		if (!contention_is_own(&layout->finding->contention, workload->time,
				       &thread->actor->thread) ||
		    layout_load_of(layout, thread->actor))
			continue;
		is_rest[thread->actor - table->actors] = true;
		rest->demand += demand_of(layout, thread);
	}
	for_each_thread_row(row, table)
		if (is_rest[row->who] && row->state == THREAD_RUNNING &&
		    is_on_a_known_cpu(layout, row))
			rest->on[row->cpu] += row->ns.max / layout->report->account.ns;
	free(is_rest);
}

static void add_victims(struct layout *layout)
{
	const struct contention *contention = &layout->finding->contention;

	for (int i = 0; i < contention->nr_kept; i++) {
		struct load *load = add_load(layout, LOAD_THREAD, contention->threads[i]->actor);

		load->victim = contention->threads[i];
		load->demand = demand_of(layout, load->victim);
		spread_running_time(layout, load, load->victim);
	}
	add_load(layout, LOAD_REST, NULL)->victim = contention->nr_kept ? NULL : contention->worst;
}

static void add_rps(struct layout *layout)
{
	const struct finding *finding = layout->finding;
	const struct cpuset *where = layout->complaint.state == THREAD_RUNNING ?
					     &finding->siblings :
					     &finding->cpus;
	struct cpuset cpus = {};

	for (int i = 0; i < layout->survey->nr_rps; i++)
		if (cpuset_meets(&layout->survey->rps[i].cpus, where))
			cpuset_or(&cpus, &layout->survey->rps[i].cpus);
	if (!cpuset_empty(&cpus) && !layout_first(layout, LOAD_RPS))
		add_load(layout, LOAD_RPS, NULL)->allowed = cpus;
}

static void add_culprits(struct layout *layout)
{
	const struct contention *contention = &layout->finding->contention;

	for (int i = 0; i < contention->nr_neighbours; i++) {
		const struct actor *actor = contention->neighbours[i];

		if (is_receiving(actor))
			add_rps(layout);
		else if (layout_load_of(layout, actor))
			continue;
		else if (is_unbound_worker(actor))
			add_load(layout, LOAD_WORKQUEUES, NULL)->allowed =
				layout->survey->workqueues;
		else if (actor->kind == ACTOR_IRQ ? actor->irq != NO_IRQ : actor_has_name(actor))
			add_load(layout, actor->kind == ACTOR_IRQ ? LOAD_IRQ : LOAD_THREAD, actor);
	}
	for (int i = 0; i < contention->nr_neighbours; i++) {
		const struct load *load = layout_load_of(layout, contention->neighbours[i]);

		if (load)
			layout->loads[load - layout->loads].is_culprit = true;
	}
}

/* Adds @ns to what the victims saw of a load, or of anybody if that is NULL, on one CPU. */
static void sight(const struct load *load, double *total, int cpu, double ns)
{
	total[cpu] += ns;
	if (load && !load->victim)
		load->on[cpu] += ns;
}

/*
 * A culprit is known only while a victim ran beside it or waited behind it. Its part of those times
 * is taken as its part of all that the victims left of that CPU's busy time. Time on no known CPU
 * is taken to have been on the worst victim's.
 */
static void spread_culprits(struct layout *layout)
{
	const struct thread_table *table = &layout->report->workload->time->times;
	double *total = must_calloc(layout->machine->nr_cpus, sizeof(*total));
	const struct load *who = NULL;
	int last = NO_ACTOR;

	for_each_thread_row(row, table) {
		const struct actor *other = table_actor(table, row->other);
		int cpu = row->cpu == ANY_CPU ? layout->finding->victim : row->cpu;

		if (row->who != last)
			who = layout_load_of(layout, &table->actors[last = row->who]);
		if (!(who ? !!who->victim : layout->loads->kind == LOAD_REST) ||
		    cpu >= layout->machine->nr_cpus ||
		    !actor_is_of(other, THREAD_KINDS | TASK_KINDS | BIT(ACTOR_IRQ)))
			continue;
		if (row->state != THREAD_RUNNING)
			sight(layout_load_of(layout, other), total, cpu, row->ns.max);
		else
			for_each_sibling(sibling, layout->machine, cpu)
				sight(layout_load_of(layout, other), total, sibling, row->ns.max);
	}
	for_each_load(load, layout) {
		if (load->victim || load->kind == LOAD_REST)
			continue;
		for (int cpu = 0; cpu < layout->machine->nr_cpus; cpu++)
			if (load->on[cpu])
				load->on[cpu] *= load->kind == LOAD_THREAD ||
								 layout->complaint.state !=
									 THREAD_INTERRUPTED ?
							 layout->others[cpu] / total[cpu] :
							 1 / layout->report->account.ns;
	}
	free(total);
}

/* Without the tracer, the one culprit is the sibling's busiest thread. */
static void spread_untraced_culprit(struct layout *layout)
{
	int sibling = layout->finding->sibling;

	for_each_load(load, layout)
		if (load->is_culprit && !load->victim && sibling >= 0)
			load->on[sibling] = layout->others[sibling];
}

static void take_out_of_others(struct layout *layout, bool victims)
{
	for_each_load(load, layout)
		for (int cpu = 0; !!load->victim == victims && cpu < layout->machine->nr_cpus;
		     cpu++)
			layout->others[cpu] = fmax(layout->others[cpu] - load->on[cpu], 0);
}

static void sum_up(struct layout *layout, struct load *load)
{
	for (int cpu = 0; cpu < layout->machine->nr_cpus; cpu++)
		load->ran += load->on[cpu];
	for (int cpu = 0; cpu < layout->machine->nr_cpus; cpu++) {
		if (!load->on[cpu] || load->on[cpu] < SEEN_PART * fmin(load->ran, 1))
			continue;
		cpuset_add(&load->seen, cpu);
		if (!load->victim && load->kind == LOAD_THREAD && load->on[cpu] >= SEEN_PART &&
		    cpu_busy(layout->report, cpu) >= SATURATED)
			load->demand = 1;
	}
	if (cpuset_empty(&load->seen) && load->victim)
		load->seen = layout->finding->cpus;
	else if (cpuset_empty(&load->seen) && load->is_culprit)
		load->seen = layout->complaint.state == THREAD_RUNNING ? layout->finding->siblings :
									 layout->finding->cpus;
	load->demand = fmax(load->demand, load->ran);
	/* A culprit whose time has lost its name may want any amount. */
	if (load->is_culprit && !load->demand)
		load->demand = 1;
	if (cpuset_empty(&load->allowed))
		load->allowed = load->seen;
	cpuset_and(&load->allowed, &layout->machine->online);
	if (load->victim)
		cpuset_or(&layout->victim_cores, &load->seen);
}

struct layout *layout_new(const struct report *report, const struct finding *finding)
{
	struct layout *layout = must_calloc(1, sizeof(*layout));

	layout->report = report;
	layout->machine = report->machine;
	layout->placements = &report->workload->time->placements;
	layout->survey = &layout->placements->survey;
	layout->finding = finding;
	layout->complaint.kinds = finding_kinds[finding->id].culprits;
	layout->complaint.state = finding->id == FINDING_STALL ? THREAD_STALLED :
								 finding_state(finding->id);
	/* Without the tracer nothing tells what a sibling did. */
	if (layout->complaint.state == THREAD_RUNNING)
		layout->complaint.kinds |= BIT(ACTOR_UNKNOWN);
	layout->others = must_calloc(report->machine->nr_cpus, sizeof(*layout->others));
	for_each_cpu(cpu, &report->machine->online)
		layout->others[cpu] = cpu_busy(report, cpu);

	add_victims(layout);
	add_culprits(layout);
	add_rest(layout, &layout->loads[finding->contention.nr_kept]);
	take_out_of_others(layout, true);
	if (report->workload->time->untraced)
		spread_untraced_culprit(layout);
	else
		spread_culprits(layout);
	take_out_of_others(layout, false);
	for_each_load(load, layout)
		sum_up(layout, load);

	machine_add_siblings(report->machine, &layout->victim_cores);
	layout->roaming = roaming_cpus(report);
	layout->claimed = claimed_cores(report);
	layout->quiet = quiet_cores(report);
	cpuset_remove(&layout->quiet, &layout->victim_cores);
	layout->free = layout->quiet;
	cpuset_remove(&layout->free, &layout->claimed);
	return layout;
}

void layout_free(struct layout *layout)
{
	for_each_load(load, layout)
		free(load->on);
	free(layout->others);
	free(layout);
}
