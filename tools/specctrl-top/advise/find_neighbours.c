// SPDX-License-Identifier: GPL-2.0-only
/*
 * What crowded a workload: busy-sibling, polling-sibling, sibling-irq, run-queue and throttled.
 * Each is found once, however many threads and cores it concerns.
 */
#include <stdlib.h>

#include "advise/findings.h"
#include "advise/free_cores.h"
#include "advise/neighbour_fixes.h"
#include "advise/spawning_parent.h"
#include "lib/fail.h"

/* Beside the largest, a kind of contention is named if it took this part of the running time. */
#define NOTABLE_SHARE 0.1

/* A neighbour or a CPU is named if it had this part of what the finding is about. */
#define NOTABLE_PART 0.1

/* A device's interrupt is short, and the softirq that it raises is long. */
#define NOTABLE_INTERRUPT_PART 0.01

struct split {
	struct span ns[NR_FINDINGS];
};

static enum finding_id finding_beside(const struct actor *actor)
{
	switch (actor->kind) {
	case ACTOR_POLL:
		return FINDING_POLLING_SIBLING;
	case ACTOR_IRQ:
		return FINDING_SIBLING_IRQ;
	case ACTOR_THREAD:
	case ACTOR_GUEST:
	case ACTOR_OTHER:
		return FINDING_BUSY_SIBLING;
	default:
		return NR_FINDINGS;
	}
}

/* Where the tracer did not see the siblings, the CPUs' own times tell polling from work. */
static enum finding_id finding_unseen(const struct report *report)
{
	double polling_ns = 0, busy_ns = 0;

	for_each_cpu(cpu, &report->workload->ran_on) {
		const struct cpu_time *time = &report->account.cpus[cpu];

		polling_ns += span_less(time->shared, time->beside_busy).min;
		busy_ns += time->beside_busy.max;
	}
	return polling_ns > busy_ns ? FINDING_POLLING_SIBLING : FINDING_BUSY_SIBLING;
}

static enum finding_id largest(const struct split *split, enum finding_id first,
			       enum finding_id last)
{
	enum finding_id most = first;

	for (enum finding_id id = first; id <= last; id++)
		if (split->ns[id].min > split->ns[most].min)
			most = id;
	return most;
}

/*
 * What no neighbour accounts for, such as a sibling's way into idle and out, goes to the largest.
 */
static struct split split_time(const struct thread_report *thread, enum finding_id unseen)
{
	const struct span *ns = thread->sums.ns;
	struct span named = SPAN_NONE;
	struct split split = {};
	enum finding_id most;

	for (size_t i = 0; i < thread->beside.count; i++) {
		const struct actor_time *part = &thread->beside.list[i];

		if (finding_beside(part->actor) == NR_FINDINGS)
			continue;
		span_add(&split.ns[finding_beside(part->actor)], part->ns);
		span_add(&named, part->ns);
	}
	most = largest(&split, FINDING_BUSY_SIBLING, FINDING_SIBLING_IRQ);
	span_add(&split.ns[named.max ? most : unseen], span_less(ns[FIGURE_SHARED], named));
	split.ns[FINDING_RUN_QUEUE] = span_less(ns[FIGURE_WAITED], ns[FIGURE_THROTTLED]);
	split.ns[FINDING_THROTTLED] = ns[FIGURE_THROTTLED];
	return split;
}

/* The time for which @thread suffered what @id is about, if that is enough to count. */
static struct span suffered(const struct report *report, const struct thread_report *thread,
			    enum finding_id id, enum finding_id unseen)
{
	bool waits = id >= FINDING_RUN_QUEUE;
	struct split split;
	enum finding_id most;

	if (thread_is_crowded(report, thread, waits ? FIGURE_WAITED : FIGURE_SHARED) != YES)
		return SPAN_NONE;
	split = split_time(thread, unseen);
	most = waits ? largest(&split, FINDING_RUN_QUEUE, FINDING_THROTTLED) :
		       largest(&split, FINDING_BUSY_SIBLING, FINDING_SIBLING_IRQ);
	if (id == most || (split.ns[id].min >= NOTABLE_SHARE * thread->sums.ns[FIGURE_RAN].max &&
			   split.ns[id].min >= NOTABLE_PART * split.ns[most].min))
		return split.ns[id];
	return SPAN_NONE;
}

static void keep_thread(struct contention *contention, double *kept_ns,
			const struct thread_report *thread, double ns)
{
	int place = contention->nr_kept;

	if (contention->nr_kept < MAX_CROWDED)
		contention->nr_kept++;
	for (; place &&
	       thread_is_worse_off(thread, ns, contention->threads[place - 1], kept_ns[place - 1]);
	     place--) {
		if (place == MAX_CROWDED)
			continue;
		contention->threads[place] = contention->threads[place - 1];
		kept_ns[place] = kept_ns[place - 1];
	}
	if (place < MAX_CROWDED) {
		contention->threads[place] = thread;
		kept_ns[place] = ns;
	}
}

/* Marks those that suffered in @suffers, by their actors. Returns whether any did. */
static bool find_threads(const struct report *report, struct finding *finding, bool *suffers)
{
	const struct workload_report *workload = report->workload;
	const struct thread_table *times = &workload->time->times;
	struct contention *contention = &finding->contention;
	enum finding_id unseen = finding_unseen(report);
	double kept_ns[MAX_CROWDED] = {};

	for (size_t i = 0; i < workload->nr_summed; i++) {
		const struct thread_report *thread = &workload->threads[i];
		struct span ns = suffered(report, thread, finding->id, unseen);

		if (!ns.min)
			continue;
		suffers[thread->actor - times->actors] = true;
		contention->nr_threads++;
		keep_thread(contention, kept_ns, thread, ns.min);
	}
	contention->worst = contention->nr_kept ? contention->threads[0] : &workload->all;
	finding->ns = suffered(report, contention->worst, finding->id, unseen);
	for (size_t i = 0; !contention->nr_kept && i < times->nr_actors; i++)
		suffers[i] = true;
	return finding->ns.min;
}

static bool row_is_about(const struct thread_row *row, const struct actor *actors,
			 enum finding_id id)
{
	if (id >= FINDING_RUN_QUEUE)
		return row->figure == (id == FINDING_THROTTLED ? FIGURE_THROTTLED : FIGURE_WAITED);
	return row->figure == FIGURE_BESIDE && (finding_beside(&actors[row->actor]) == id ||
						actors[row->actor].kind == ACTOR_UNKNOWN);
}

/* Time on no known CPU counts for each of those where the workload may have run. */
static double *weigh_cpus(const struct report *report, const struct finding *finding,
			  const bool *suffers)
{
	const struct workload_report *workload = report->workload;
	const struct thread_table *times = &workload->time->times;
	double *ns = must_calloc(report->account.nr_cpus, sizeof(*ns)), anywhere_ns = 0;

	for_each_thread_row(row, times) {
		if (!suffers[row->thread] || !row_is_about(row, times->actors, finding->id))
			continue;
		if (row->cpu == ANY_CPU)
			anywhere_ns += row->ns.max;
		else if (workload->cpus[row->cpu].sums.ns[row->figure].max)
			ns[row->cpu] += row->ns.max;
	}
	for_each_cpu(cpu, &workload->ran_on)
		ns[cpu] += fmin(anywhere_ns, report->account.cpus[cpu].busy.max);
	return ns;
}

static void add_holders(const struct report *report, struct finding *finding)
{
	const struct cpu_time *cpus = report->account.cpus;

	for_each_cpu(cpu, &finding->cpus)
		for_each_sibling(sibling, report->machine, cpu)
			cpuset_add(&finding->siblings, sibling);
	for_each_sibling(sibling, report->machine, finding->victim)
		if (finding->sibling < 0 ||
		    cpus[sibling].busy.min > cpus[finding->sibling].busy.min)
			finding->sibling = sibling;
}

static void find_cpus(const struct report *report, struct finding *finding, const bool *suffers)
{
	double *ns = weigh_cpus(report, finding, suffers);

	finding->victim = 0;
	for (int cpu = 0; cpu < report->machine->nr_cpus; cpu++)
		if (ns[cpu] > ns[finding->victim])
			finding->victim = cpu;
	for (int cpu = 0; cpu < report->machine->nr_cpus; cpu++)
		if (ns[cpu] && ns[cpu] >= NOTABLE_PART * ns[finding->victim])
			cpuset_add(&finding->cpus, cpu);
	free(ns);
	if (finding->id < FINDING_RUN_QUEUE)
		add_holders(report, finding);
}

static bool is_neighbour(const struct contention *contention, const struct actor *actor)
{
	for (int i = 0; i < contention->nr_neighbours; i++)
		if (contention->neighbours[i] == actor ||
		    actor_is(contention->neighbours[i], actor))
			return true;
	return false;
}

static void keep_neighbour(struct contention *contention, const struct actor *actor)
{
	if (contention->spawning_parent && actor->parent == contention->spawning_parent->thread.pid)
		return;
	if (!is_neighbour(contention, actor) && contention->nr_neighbours < MAX_CROWDED)
		contention->neighbours[contention->nr_neighbours++] = actor;
}

static void keep_neighbours_of(struct finding *finding, const struct thread_report *thread)
{
	struct span ns = split_time(thread, FINDING_BUSY_SIBLING).ns[finding->id];

	for (size_t i = 0; i < thread->beside.count; i++) {
		const struct actor *actor = thread->beside.list[i].actor;
		bool is_device = actor->kind == ACTOR_IRQ && actor->irq != NO_IRQ;

		if (actor_has_name(actor) && finding_beside(actor) == finding->id &&
		    thread->beside.list[i].ns.max >=
			    (is_device ? NOTABLE_INTERRUPT_PART : NOTABLE_PART) * ns.min)
			keep_neighbour(&finding->contention, actor);
	}
}

static void find_culprits(const struct report *report, struct finding *finding)
{
	struct contention *contention = &finding->contention;
	const struct placement *busiest;

	if (finding->id == FINDING_BUSY_SIBLING)
		contention->spawning_parent = find_spawning_parent(report->workload,
								   contention->worst,
								   NOTABLE_PART * finding->ns.min);
	if (contention->spawning_parent)
		keep_neighbour(contention, contention->spawning_parent);
	keep_neighbours_of(finding, contention->worst);
	/* Of two threads that crowd each other, only one has to move. */
	for (int i = 1; i < contention->nr_kept; i++)
		if (!is_neighbour(contention, contention->threads[i]->actor))
			keep_neighbours_of(finding, contention->threads[i]);
	if (finding->id != FINDING_BUSY_SIBLING || finding->sibling < 0 ||
	    !report->workload->time->untraced)
		return;
	busiest = placement_of_tid(&report->workload->time->placements,
				   report->account.cpus[finding->sibling].thread.tid);
	if (busiest)
		keep_neighbour(contention, &busiest->actor);
}

/* Returns false if there is nothing to find. */
static bool describe(const struct report *report, struct finding *finding)
{
	bool *suffers = must_calloc(report->workload->time->times.nr_actors, sizeof(*suffers));
	bool found = find_threads(report, finding, suffers);

	if (found) {
		find_cpus(report, finding, suffers);
		find_culprits(report, finding);
		find_free_cores(report, finding);
	}
	free(suffers);
	return found;
}

/* On a full machine these all say that there is more work than CPUs, and the first says enough. */
static bool follows_from_load(const struct finding *finding)
{
	return finding->contention.machine_is_full && finding->id != FINDING_POLLING_SIBLING &&
	       finding->id != FINDING_THROTTLED;
}

/* The findings are the report's last, as none outranks another by its verdict. */
static void sort_by_time(struct finding **findings, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct finding *finding = findings[i];
		size_t place = i;

		for (; place && findings[place - 1]->ns.min < finding->ns.min; place--)
			findings[place] = findings[place - 1];
		findings[place] = finding;
	}
}

void find_neighbours(struct report *report)
{
	size_t first = report->nr_findings;
	bool told_of_load = false;

	if (!report->workload || report->workload->noisy != YES)
		return;
	for (enum finding_id id = FINDING_BUSY_SIBLING; id <= FINDING_THROTTLED; id++) {
		struct finding found = { id, VERDICT_CLEAR, .sibling = -1,
					 .present.idle = report->idle, .gone.idle = report->idle };
		struct finding *finding;

		if (!describe(report, &found) || (told_of_load && follows_from_load(&found)))
			continue;
		told_of_load |= follows_from_load(&found);
		found.evidence = report->workload->time->untraced ? EVIDENCE_INFERRED :
								    EVIDENCE_OBSERVED;
		finding = report_add_finding(report, id, VERDICT_CLEAR);
		*finding = found;
		add_neighbour_fixes(report, finding);
	}
	if (report->nr_findings)
		sort_by_time(report->findings + first, report->nr_findings - first);
}
