// SPDX-License-Identifier: GPL-2.0-only
/* Seeded random tables of threads, added in any grouping and folded to any size. */
#include <stdlib.h>

#include "fixture.h"
#include "model/thread_folding.h"
#include "model/thread_group.h"

#define NR_TABLES 12
#define NR_TIDS	  40
#define NR_CPUS	  8

static unsigned int seed;
static struct cpuset all_cpus;

static int roll(int sides)
{
	return rand_r(&seed) % sides;
}

static int add_thread(struct thread_table *table, int tid)
{
	return table_add_actor(table, &(struct actor){ ACTOR_THREAD, { 1 + tid / 4, tid }, tid });
}

static void add_random_row(struct thread_table *table)
{
	struct thread_row row = { add_thread(table, 1 + roll(1 + roll(NR_TIDS))),
				  roll(THREAD_STALLED), .cpu = roll(NR_CPUS),
				  .ns = span_exactly(1 + roll(1000)) };
	struct actor other = { ACTOR_IDLE, .ibrs = roll(2) ? YES : NO };

	/* A thread is interrupted only while it runs. */
	if (row.state == THREAD_INTERRUPTED)
		table_add_row(table, (struct thread_row){ row.who, THREAD_RUNNING,
							  table_add_actor(table, &other), row.cpu,
							  row.ns });
	if (row.state == THREAD_INTERRUPTED)
		other = (struct actor){ ACTOR_IRQ, .irq = roll(4) };
	else if (row.state == THREAD_THROTTLED)
		other = (struct actor){ ACTOR_QUOTA };
	else if (roll(3))
		other = table->actors[roll((int)table->nr_actors)];
	if (other.kind != ACTOR_THREAD && row.state == THREAD_RUNNABLE)
		other = (struct actor){ ACTOR_IDLE, .ibrs = NO };
	row.other = table_add_actor(table, &other);
	row.longest_ns = row_is_waiting(&row) ? row.ns.max : 0;
	table_add_row(table, row);
}

static void draw_tables(struct thread_table *tables)
{
	for (int i = 0; i < NR_TABLES; i++) {
		tables[i] = (struct thread_table){};
		for (int rows = roll(200); rows; rows--)
			add_random_row(&tables[i]);
		table_merge(&tables[i]);
	}
}

/* Adds neighbours in a random order of brackets, or with @in_turn from the first to the last. */
static void add_up(struct thread_table *sum, const struct thread_table *tables, int count,
		   struct table_limits limits, bool in_turn)
{
	int first = in_turn || count == 1 ? count - 1 : 1 + roll(count - 1);
	struct thread_table rest;

	if (count == 1) {
		table_copy(sum, tables);
	} else {
		add_up(sum, tables, first, limits, in_turn);
		add_up(&rest, tables + first, count - first, limits, in_turn);
		table_append(sum, &rest);
		table_free(&rest);
	}
	sum->limits = limits;
	merge_and_cap(sum);
}

static struct thread_groups group(const struct thread_table *table, enum group_key key,
				  const struct cpuset *cpus)
{
	return group_threads(table, (struct group_query){ key, key, cpus, INFINITY });
}

static void test_any_grouping_of_intervals_gives_the_same_table(void **state)
{
	for (unsigned int run = 0; run < 100; run++) {
		struct thread_table tables[NR_TABLES], a, b;

		seed = run;
		draw_tables(tables);
		add_up(&a, tables, NR_TABLES, TABLE_LIMITS, true);
		add_up(&b, tables, NR_TABLES, TABLE_LIMITS, false);
		assert_int_equal(a.nr_rows, b.nr_rows);
		for (size_t i = 0; i < a.nr_rows; i++) {
			const struct thread_row *x = &a.rows[i], *y = &b.rows[i];

			assert_true(!actor_compare(&a.actors[x->who], &b.actors[y->who]) &&
				    !actor_compare(&a.actors[x->other], &b.actors[y->other]) &&
				    x->state == y->state && x->cpu == y->cpu &&
				    x->ns.min == y->ns.min && x->ns.max == y->ns.max &&
				    x->longest_ns == y->longest_ns);
		}
		table_free(&a);
		table_free(&b);
		for_each_entry(table, tables)
			table_free(table);
	}
}

/* The truth is summed straight from the rows, with no grouping and no folding. */
static struct sums true_sums(const struct thread_table *tables, int tid, const struct cpuset *cpus)
{
	struct sums sums = {};

	for (const struct thread_table *table = tables; table < tables + NR_TABLES; table++)
		for_each_thread_row(row, table)
			if ((!tid || table->actors[row->who].thread.tid == tid) &&
			    cpuset_has(cpus, row->cpu))
				sums_add_row(&sums, row, &table->actors[row->other]);
	return sums;
}

static void assert_within(const struct sums *bounds, struct sums truth, bool exactly)
{
	for (enum figure figure = 0; figure < FIGURE_LONGEST_WAIT; figure++) {
		assert_in_range(truth.ns[figure].min, bounds->ns[figure].min,
				bounds->ns[figure].max);
		assert_true(!exactly || bounds->ns[figure].min == bounds->ns[figure].max);
	}
}

static void test_whatever_is_folded_leaves_the_truth_inside_the_bounds(void **state)
{
	struct cpuset some_cpus = { { 0x0f } };
	int widened = 0;

	for (unsigned int run = 0; run < 200; run++) {
		const struct cpuset *cpus = run % 2 ? &some_cpus : &all_cpus;
		struct thread_table tables[NR_TABLES], sum;
		struct thread_groups threads, whole;
		struct table_limits limits;

		seed = run;
		limits = (struct table_limits){ 5 + roll(60), 80 + roll(600) };
		draw_tables(tables);
		add_up(&sum, tables, NR_TABLES, limits, false);
		assert_in_range(sum.nr_rows, 1, limits.rows);
		threads = group(&sum, GROUP_BY_THREAD, cpus);
		whole = group(&sum, GROUP_ALL, cpus);
		assert_within(&whole.list->sums, true_sums(tables, 0, cpus), cpus == &all_cpus);
		for_each_group(thread, &threads) {
			assert_within(&thread->sums,
				      true_sums(tables, thread->actor->thread.tid, cpus), false);
			widened += thread->actor->unnamed.ran_ns > 0;
		}
		thread_groups_free(&threads);
		thread_groups_free(&whole);
		table_free(&sum);
		for_each_entry(table, tables)
			table_free(table);
	}
	assert_true(widened);
}

static void test_the_cpu_goes_first_then_the_other_and_a_victim_last(void **state)
{
	struct thread_table table = {};

	for (int tid = 1; tid <= 10; tid++)
		for (int i = 0; i < NR_CPUS * 4; i++)
			table_add_row(&table,
				      (struct thread_row){
					      add_thread(&table, tid),
					      tid == 7 ? THREAD_RUNNABLE : THREAD_RUNNING,
					      tid == 7 ?
						      add_thread(&table, 1 + i / NR_CPUS) :
						      table_add_actor(&table,
								      &(struct actor){
									      ACTOR_IDLE,
									      .state = i / NR_CPUS,
									      .ibrs = NO }),
					      i % NR_CPUS, span_exactly(tid == 7 ? 300 : 1000) });

	table.limits = (struct table_limits){ 10, 40 };
	merge_and_cap(&table);
	assert_int_equal(table.nr_rows, 40);
	for_each_thread_row(row, &table)
		assert_true(row->cpu == ANY_CPU && table.actors[row->other].kind != ACTOR_OTHER);

	table.limits.rows = 37;
	merge_and_cap(&table);
	for_each_thread_row(row, &table)
		assert_int_equal(table.actors[row->who].kind, ACTOR_THREAD);

	table.limits.names = 1;
	merge_and_cap(&table);
	for_each_thread_row(row, &table)
		assert_int_equal(table.actors[row->who].thread.tid, row_is_waiting(row) ? 7 : 0);
	table_free(&table);
}

static void test_short_lived_rivals_go_by_their_spawner_once_there_are_two(void **state)
{
	struct thread_table sum = {};

	for (int child = 1; child <= 3; child++) {
		struct actor rival = { ACTOR_THREAD,
				       { 100 + child, 100 + child, "cc1" },
				       .spawner = { 50, 1, "make" } };
		struct thread_table table = {};
		const struct actor *other;

		table_add_row(&table, (struct thread_row){ add_thread(&table, 1), THREAD_RUNNABLE,
							   table_add_actor(&table, &rival), 0,
							   span_exactly(10) });
		merge_and_cap(&table);
		table_append(&sum, &table);
		merge_and_cap(&sum);
		table_free(&table);

		other = &sum.actors[sum.rows->other];
		assert_int_equal(sum.nr_rows, 1);
		assert_int_equal(sum.rows->ns.min, 10 * child);
		assert_int_equal(other->thread.pid, child == 1 ? 101 : 50);
		assert_string_equal(other->name, child == 1 ? "" : "cc1");
	}
	table_free(&sum);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_any_grouping_of_intervals_gives_the_same_table),
		cmocka_unit_test(test_whatever_is_folded_leaves_the_truth_inside_the_bounds),
		cmocka_unit_test(test_the_cpu_goes_first_then_the_other_and_a_victim_last),
		cmocka_unit_test(test_short_lived_rivals_go_by_their_spawner_once_there_are_two),
	};

	memset(&all_cpus, 0xff, sizeof(all_cpus));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
