// SPDX-License-Identifier: GPL-2.0-only
#include "model/sleeps.h"

#include <stdlib.h>

#include "lib/fail.h"

/* Each CPU keeps the names of so many. */
#define MAX_WAKERS 24

const char *const waker_kinds[NR_WAKER_KINDS + 1] = {
	[WAKER_UNKNOWN] = "unknown", [WAKER_OTHER] = "other",	[WAKER_TIMER] = "timer",
	[WAKER_IRQ] = "irq",	     [WAKER_THREAD] = "thread",
};

static int rising(const void *a, const void *b)
{
	return ORDER(*(const long *)a, *(const long *)b);
}

int sleep_edges(const struct machine *machine, long edges_us[MAX_SLEEP_BINS])
{
	static const long round_us[] = { 0,    10,   20,   50,	  100,	 200,	500,
					 1000, 2000, 5000, 10000, 20000, 50000, 100000 };
	int count = ARRAY_SIZE(round_us), kept = 1;

	memcpy(edges_us, round_us, sizeof(round_us));
	for (int state = 0; state < machine->nr_states; state++)
		edges_us[count++] = MAX(machine->states[state].residency_us, 0);
	qsort(edges_us, count, sizeof(*edges_us), rising);
	for (int i = 1; i < count; i++)
		if (edges_us[i] != edges_us[kept - 1])
			edges_us[kept++] = edges_us[i];
	return kept;
}

int waker_compare(const struct waker *a, const struct waker *b)
{
	int order = ORDER(a->kind, b->kind) ?: ORDER(a->irq, b->irq);

	order = order ?: ORDER(a->thread.tid, b->thread.tid);
	order = order ?: strcmp(a->name, b->name);
	return order ?: strcmp(a->thread.comm, b->thread.comm);
}

static int by_waker(const struct sleep_row *a, const struct sleep_row *b)
{
	return ORDER(a->cpu, b->cpu) ?: waker_compare(&a->waker, &b->waker);
}

static int by_key(const void *first, const void *second)
{
	const struct sleep_row *a = first, *b = second;

	return by_waker(a, b) ?: ORDER(a->from_us, b->from_us) ?: ORDER(a->state, b->state);
}

static void merge_rows(struct sleeps *sleeps)
{
	struct sleep_row *last = sleeps->rows;

	qsort(sleeps->rows, sleeps->nr_rows, sizeof(*last), by_key);
	for (int i = 1; i < sleeps->nr_rows; i++) {
		if (by_key(last, &sleeps->rows[i]))
			*++last = sleeps->rows[i];
		else
			sleep_sum_add(&last->sum, sleeps->rows[i].sum);
	}
	sleeps->nr_rows = (int)(last + 1 - sleeps->rows);
}

/* The rows of one waker on one CPU, which lie together. */
struct waker_rows {
	struct sleep_row *first, *end;
	uint64_t count;
};

static int most_frequent_first(const void *first, const void *second)
{
	const struct waker_rows *a = first, *b = second;

	return ORDER(a->first->cpu, b->first->cpu) ?:
		       ORDER(b->count, a->count)   ?:
						     ORDER(a->first, b->first);
}

static void unname_the_rarest(struct sleeps *sleeps)
{
	struct waker_rows *wakers = must_calloc(sleeps->nr_rows, sizeof(*wakers));
	int count = 0;

	for (struct sleep_row *row = sleeps->rows; row < sleeps->rows + sleeps->nr_rows; row++) {
		if (!count || by_waker(row - 1, row))
			wakers[count++].first = row;
		wakers[count - 1].end = row + 1;
		wakers[count - 1].count += row->sum.count;
	}
	qsort(wakers, count, sizeof(*wakers), most_frequent_first);
	for (int i = MAX_WAKERS; i < count; i++) {
		if (wakers[i].first->cpu != wakers[i - MAX_WAKERS].first->cpu)
			continue;
		for (struct sleep_row *row = wakers[i].first; row < wakers[i].end; row++)
			row->waker = (struct waker){ WAKER_OTHER, .irq = NO_IRQ };
	}
	free(wakers);
}

void sleeps_tidy(struct sleeps *sleeps)
{
	if (!sleeps->nr_rows)
		return;
	merge_rows(sleeps);
	unname_the_rarest(sleeps);
	merge_rows(sleeps);
}

static void append(struct sleeps *sum, const struct sleeps *later)
{
	if (!sum->untraced) {
		sum->untraced = later->untraced;
		memcpy(sum->refusal, later->refusal, sizeof(sum->refusal));
	}
	sum->lost += later->lost;
	if (!later->nr_rows)
		return;
	sum->rows = must(
		reallocarray(sum->rows, (size_t)sum->nr_rows + later->nr_rows, sizeof(*sum->rows)));
	memcpy(sum->rows + sum->nr_rows, later->rows, later->nr_rows * sizeof(*sum->rows));
	sum->nr_rows += later->nr_rows;
}

struct sleeps *sleeps_copy(const struct sleeps *sleeps)
{
	struct sleeps *copy;

	if (!sleeps)
		return NULL;
	copy = must_calloc(1, sizeof(*copy));
	append(copy, sleeps);
	return copy;
}

void sleeps_add(struct sleeps **sum, const struct sleeps *later)
{
	if (!later)
		return;
	if (!*sum)
		*sum = must_calloc(1, sizeof(**sum));
	append(*sum, later);
	sleeps_tidy(*sum);
}

void sleeps_free(struct sleeps *sleeps)
{
	if (sleeps)
		free(sleeps->rows);
	free(sleeps);
}

const struct cpu_sleeps *sleeps_of_cpu(const struct sleep_report *report, int cpu)
{
	for (int i = 0; report && i < report->nr_cpus; i++)
		if (report->cpus[i].cpu == cpu)
			return &report->cpus[i];
	return NULL;
}

void sleep_report_free(struct sleep_report *report)
{
	if (report)
		free(report->cpus);
	free(report);
}
