// SPDX-License-Identifier: GPL-2.0-only
#include "record/thinning.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/select.h"
#include "model/thread_folding.h"
#include "record/numbers.h"

/* The oldest part is dropped whole, and a day should still be there. */
#define USABLE_SHARE 0.9

/* This is what the default size gives at the default interval. */
#define LEAST_BUDGET 41000

/* A burst may take the budget of so many samples. */
#define MOST_CREDIT 60

/* The first level keeps so many rows that name another, and each of the next few has half. */
#define NAMED_ROWS    8000
#define FEWEST_NAMED  500
#define NAMING_LEVELS 5

/* Each level after those has this share of the threads' names. */
#define NAMES_KEPT   0.85
#define FEWEST_NAMES 100
#define LAST_LEVEL   30

/* A wait tells more than the same time beside a neighbour. */
#define WAIT_WEIGHT 8

/* A thread on no more CPUs than this is as good as pinned, and keeps them. */
#define FEW_CPUS 2

struct thinning thinning_new(uint64_t most_bytes, uint64_t interval_ns)
{
	double budget = greater(USABLE_SHARE * (double)most_bytes * (double)interval_ns / DAY_NS,
				LEAST_BUDGET);

	return (struct thinning){ budget, MOST_CREDIT * budget };
}

/* The threads' own names go only for a deep debt, and come back before it is all paid. */
void thinning_note_size(struct thinning *thinning, size_t size)
{
	double left = thinning->budget - (double)size, most = MOST_CREDIT * thinning->budget;
	double thinner_below = thinning->level < NAMING_LEVELS ? 0 : -most;
	double fuller_above = thinning->level <= NAMING_LEVELS ? most / 4 : -most / 2;

	thinning->credit = lesser(thinning->credit + left, most);
	if (left < 0 && thinning->credit < thinner_below && thinning->level < LAST_LEVEL)
		thinning->level++;
	else if (left > 0 && thinning->credit > fuller_above && thinning->level)
		thinning->level--;
}

static bool roams(const struct thread_row *first, const struct thread_row *end)
{
	int cpus[FEW_CPUS], count = 0;

	for (const struct thread_row *row = first; row < end; row++) {
		int at = 0;

		while (at < count && cpus[at] != row->cpu)
			at++;
		if (at == FEW_CPUS)
			return true;
		cpus[at] = row->cpu;
		count = MAX(count, at + 1);
	}
	return false;
}

static void drop_cpus(struct thread_table *table)
{
	struct thread_row *last = table->rows + table->nr_rows;

	for (struct thread_row *first = table->rows, *end; first < last; first = end) {
		for (end = first; end < last && end->who == first->who;)
			end++;
		for (struct thread_row *row = roams(first, end) ? first : end; row < end; row++) {
			if (row->cpu != ANY_CPU)
				cpuset_add(&table->allowed, row->cpu);
			row->cpu = ANY_CPU;
		}
	}
	table_merge(table);
}

static double weight_of(const struct thread_table *table, const struct thread_row *row)
{
	if (row->state == THREAD_THROTTLED || !actor_has_name(table_actor(table, row->other)))
		return NAN;
	return row->ns.max * (row->state == THREAD_RUNNING ? 1 : WAIT_WEIGHT);
}

static void drop_others(struct thread_table *table, size_t most)
{
	double *weights = must_calloc(table->nr_rows, sizeof(*weights));
	int other = table_add_actor(table, &(struct actor){ ACTOR_OTHER });
	size_t count = 0;
	double dropped;

	for_each_thread_row(row, table)
		if (!isnan(weight_of(table, row)))
			weights[count++] = weight_of(table, row);
	dropped = count > most ? select_greatest(weights, count, most) : -1;
	for (size_t i = 0; i < table->nr_rows; i++)
		if (weight_of(table, &table->rows[i]) <= dropped)
			table->rows[i].other = other;
	free(weights);
	table_merge(table);
}

static uint64_t round_down(uint64_t number)
{
	return number & -number_step(number, SHORT_NUMBER_BITS);
}

static uint64_t round_up(uint64_t number)
{
	return round_down(number) == number ?
		       number :
		       round_down(number) + number_step(number, SHORT_NUMBER_BITS);
}

static void round_row(struct thread_row *row)
{
	uint64_t least = round_down(llround(row->ns.min));
	uint64_t slack = MAX(llround(row->ns.max) - least, number_step(least, SHORT_NUMBER_BITS));

	if (row->ns.max)
		row->ns = (struct span){ (double)least, (double)(least + round_up(slack)) };
	row->longest_ns = ceil(row->longest_ns / ROUNDED_NS) * ROUNDED_NS;
}

/* A report has a thread's longest wait, and neither the longest of each row nor their number. */
static void keep_longest_waits(struct thread_table *table)
{
	struct thread_row *longest = NULL;

	for (struct thread_row *row = table->rows; row < table->rows + table->nr_rows; row++) {
		if (row->state == THREAD_STALLED)
			continue;
		row->count = 0;
		if (!row_is_waiting(row))
			continue;
		if (!longest || longest->who != row->who || longest->cpu != row->cpu) {
			longest = row;
		} else if (row->longest_ns > longest->longest_ns) {
			longest->longest_ns = 0;
			longest = row;
		} else {
			row->longest_ns = 0;
		}
	}
}

static void thin(struct thread_table *table, int level)
{
	size_t names = 0;

	drop_cpus(table);
	drop_others(table, MAX(NAMED_ROWS >> MIN(level - 1, NAMING_LEVELS), FEWEST_NAMED));
	if (level > NAMING_LEVELS) {
		for (size_t i = 0; i < table->nr_actors; i++)
			names += actor_has_name(&table->actors[i]);
		table->limits = TABLE_LIMITS;
		table->limits.names = (size_t)greater(
			(double)names * pow(NAMES_KEPT, level - NAMING_LEVELS), FEWEST_NAMES);
		merge_and_cap(table);
	}
	keep_longest_waits(table);
	for (size_t i = 0; i < table->nr_rows; i++)
		round_row(&table->rows[i]);
}

struct sample *thinning_apply(const struct thinning *thinning, const struct sample *sample)
{
	struct sample *copy;

	if (!thinning->level || !sample->workload || !sample->workload->times.nr_rows)
		return NULL;
	copy = sample_copy(sample);
	thin(&copy->workload->times, thinning->level);
	return copy;
}
