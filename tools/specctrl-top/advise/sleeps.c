// SPDX-License-Identifier: GPL-2.0-only
#include "advise/sleeps.h"

#include <stdlib.h>

#include "lib/fail.h"

static void choose_target(const struct report *report, struct cpu_sleeps *sleeps)
{
	const struct machine *machine = report->machine;
	const struct idle_model *idle = &account_now(&report->account)->idle;
	unsigned int states = machine_states(machine, sleeps->cpu) & (BIT(machine->nr_states) - 1);

	sleeps->target = -1;
	if (mode_idles_in_legacy_ibrs(machine->mode)) {
		states &= account_states_where(&report->account, sleeps->cpu, NO);
		sleeps->target_clears = states;
		if (states)
			sleeps->target = idle_target_state(idle, sleeps->cpu, states);
	} else if (states) {
		sleeps->target = deepest_state(states);
	}
	if (sleeps->target >= 0)
		sleeps->target_us = MAX(machine->states[sleeps->target].residency_us, 0);
}

static void make_bins(const struct machine *machine, struct cpu_sleeps *sleeps)
{
	long edges_us[MAX_SLEEP_BINS + 1] = {};

	sleeps->nr_bins = sleep_edges(machine, edges_us);
	edges_us[sleeps->nr_bins] = 0;
	for (int i = 0; i < sleeps->nr_bins; i++)
		sleeps->bins[i] = (struct sleep_bin){ edges_us[i], edges_us[i + 1] };
}

static void count_row(struct cpu_sleeps *sleeps, const struct sleep_row *row,
		      struct waker_count *waker)
{
	struct sleep_bin *bin = sleeps->bins;

	while (bin->to_us && bin->to_us <= row->from_us)
		bin++;
	sleep_sum_add(&bin->sum, row->sum);
	sleep_sum_add(&sleeps->all, row->sum);
	waker->count += row->sum.count;
	if (row->from_us < sleeps->target_us) {
		sleep_sum_add(&sleeps->too_short, row->sum);
		waker->too_short += row->sum.count;
	} else if (row->state < sleeps->target) {
		sleep_sum_add(&sleeps->shallow, row->sum);
	}
}

static int worst_waker_first(const void *first, const void *second)
{
	const struct waker_count *a = first, *b = second;

	if ((a->waker.kind == WAKER_OTHER) != (b->waker.kind == WAKER_OTHER))
		return a->waker.kind == WAKER_OTHER ? 1 : -1;
	if (a->too_short != b->too_short)
		return a->too_short > b->too_short ? -1 : 1;
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return waker_compare(&a->waker, &b->waker);
}

static void keep_wakers(struct cpu_sleeps *sleeps, struct waker_count *wakers, int count)
{
	struct waker_count *last = &sleeps->wakers[MAX_WAKERS_REPORTED - 1];

	qsort(wakers, count, sizeof(*wakers), worst_waker_first);
	sleeps->nr_wakers = MIN(count, MAX_WAKERS_REPORTED);
	memcpy(sleeps->wakers, wakers, sleeps->nr_wakers * sizeof(*wakers));
	for (int i = MAX_WAKERS_REPORTED; i < count; i++) {
		last->waker = (struct waker){ WAKER_OTHER, .irq = NO_IRQ };
		last->count += wakers[i].count;
		last->too_short += wakers[i].too_short;
	}
}

/* The rows from @first to before @end are the CPU's, and those of one waker lie together. */
static void count_rows(struct cpu_sleeps *sleeps, const struct sleep_row *rows, int first, int end)
{
	struct waker_count *wakers = must_calloc(end - first, sizeof(*wakers));
	int count = 0;

	for (int i = first; i < end; i++) {
		if (!count || waker_compare(&wakers[count - 1].waker, &rows[i].waker))
			wakers[count++].waker = rows[i].waker;
		count_row(sleeps, &rows[i], &wakers[count - 1]);
	}
	keep_wakers(sleeps, wakers, count);
	free(wakers);
}

/* For how long a victim on the core of @cpu was exposed, or -1 if it has none beside it. */
static double exposure_beside(const struct report *report, int cpu)
{
	double ns = -1;

	for_each_sibling(sibling, report->machine, cpu)
		if (cpuset_has(&report->victims, sibling))
			ns = fmax(ns, report->account.cpus[sibling].exposed.min);
	return ns;
}

static int worst_sibling_first(const void *first, const void *second, void *report)
{
	const struct cpu_sleeps *a = first, *b = second;
	double a_ns = exposure_beside(report, a->cpu), b_ns = exposure_beside(report, b->cpu);

	if (a_ns != b_ns)
		return a_ns > b_ns ? -1 : 1;
	if (a->too_short.count != b->too_short.count)
		return a->too_short.count > b->too_short.count ? -1 : 1;
	return a->cpu - b->cpu;
}

struct sleep_report *judge_sleeps(const struct report *report)
{
	const struct sleeps *all = report->account.sleeps;
	struct sleep_report *judged;
	int first, end = 0;

	if (!all)
		return NULL;
	judged = must_calloc(1, sizeof(*judged));
	*judged = (struct sleep_report){ all->untraced, all->lost };
	if (all->untraced)
		return judged;

	judged->cpus = must_calloc(cpuset_count(&report->shown), sizeof(*judged->cpus));
	for_each_cpu(cpu, &report->shown) {
		struct cpu_sleeps *sleeps = &judged->cpus[judged->nr_cpus];

		if (!report->account.cpus[cpu].measured_ns)
			continue;
		for (first = end; first < all->nr_rows && all->rows[first].cpu < cpu; first++)
			;
		for (end = first; end < all->nr_rows && all->rows[end].cpu == cpu; end++)
			;
		sleeps->cpu = cpu;
		choose_target(report, sleeps);
		make_bins(report->machine, sleeps);
		count_rows(sleeps, all->rows, first, end);
		judged->nr_cpus++;
		judged->nr_siblings += exposure_beside(report, cpu) >= 0;
	}
	qsort_r(judged->cpus, judged->nr_cpus, sizeof(*judged->cpus), worst_sibling_first,
		(void *)report);
	return judged;
}
