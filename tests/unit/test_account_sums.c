// SPDX-License-Identifier: GPL-2.0-only
/* What must hold of every account, tried on seeded timelines of a machine that changes. */
#include "timeline.h"

#define SEEDS	  200
#define THRESHOLD 0.05

#define for_each_seed(seed) for (unsigned int seed = 1; seed <= SEEDS; seed++)

#define require(condition)                                             \
	do {                                                           \
		if (!(condition))                                      \
			fail_msg("seed %u: not %s", seed, #condition); \
	} while (0)

static const unsigned int with_and_without_tracer[] = { 0, BIT(LOSS_TRACER) };

static struct report *judge(struct account *account)
{
	static const struct scope scope = { .all_cpus = true, .threshold = THRESHOLD };

	return report_new(account, &scope);
}

static struct report *judge_until(const struct timeline *timeline, int end)
{
	struct account sum;

	timeline_sum(timeline, 0, end, &sum);
	return judge(&sum);
}

static bool same_span(struct span a, struct span b)
{
	return a.min == b.min && a.max == b.max;
}

/* Without the tracer, nothing shows a sleep that is less than a tick old at the last sample. */
static bool holds(struct span span, double truth, bool untraced)
{
	return span.min <= truth && truth <= span.max + (untraced ? NSEC_PER_SEC / USER_HZ : 0);
}

static void require_same_times(unsigned int seed, const struct account *a, const struct account *b)
{
	require(a->ns == b->ns);
	for (int cpu = 0; cpu < TIMELINE_CPUS; cpu++) {
		require(same_span(a->cpus[cpu].busy, b->cpus[cpu].busy));
		require(same_span(a->cpus[cpu].held, b->cpus[cpu].held));
		require(same_span(a->cpus[cpu].exposed, b->cpus[cpu].exposed));
		require(same_span(a->cpus[cpu].shared, b->cpus[cpu].shared));
		require(same_span(account_held_beside(a, cpu, ACTIVITY_IDLE),
				  account_held_beside(b, cpu, ACTIVITY_IDLE)));
		require(same_span(account_held_beside(a, cpu, ACTIVITY_OFFLINE),
				  account_held_beside(b, cpu, ACTIVITY_OFFLINE)));
	}
}

static void require_same_report(unsigned int seed, const struct report *a, const struct report *b)
{
	require_same_times(seed, &a->account, &b->account);
	require(a->verdict == b->verdict && a->nr_findings == b->nr_findings);
	for (size_t i = 0; i < a->nr_findings; i++) {
		const struct finding *one = a->findings[i], *other = b->findings[i];

		require(one->id == other->id && cpuset_equal(&one->cpus, &other->cpus));
		require(one->present.mask == other->present.mask);
		require(one->gone.mask == other->gone.mask && one->nr_fixes == other->nr_fixes);
	}
}

static void any_cut_of_a_run_adds_up_to_the_whole(void **state)
{
	for_each_seed(seed) {
		struct report *whole;
		struct timeline timeline;

		timeline_make(&timeline, seed, seed % 2 ? BIT(LOSS_TRACER) : 0, true);
		whole = judge_until(&timeline, TIMELINE_INTERVALS);
		for (int cut = 1; cut < TIMELINE_INTERVALS; cut++) {
			struct account head, tail;
			struct report *joined;

			timeline_sum(&timeline, 0, cut, &head);
			timeline_sum(&timeline, cut, TIMELINE_INTERVALS, &tail);
			account_add(&head, &tail);
			joined = judge(&head);
			require_same_report(seed, whole, joined);
			report_free(joined);
		}
		report_free(whole);
		timeline_free(&timeline);
	}
}

static void a_steady_machine_gives_the_same_however_often_it_is_sampled(void **state)
{
	for_each_seed(seed) {
		struct account often, once;
		struct timeline timeline;

		timeline_make(&timeline, seed, 0, false);
		timeline_sum(&timeline, 0, TIMELINE_INTERVALS, &often);
		account_between(&once, timeline.samples[0], timeline.samples[TIMELINE_INTERVALS]);
		require_same_times(seed, &often, &once);
		for (int cpu = 0; cpu < TIMELINE_CPUS; cpu++)
			require(same_span(often.cpus[cpu].exposed,
					  span_exactly(
						  timeline.exposed_ns[TIMELINE_INTERVALS][cpu])));
		account_free(&often);
		account_free(&once);
		timeline_free(&timeline);
	}
}

static void require_truth(unsigned int seed, const struct timeline *timeline, int end)
{
	struct report *report = judge_until(timeline, end);
	bool affected = false;

	for (int cpu = 0; cpu < TIMELINE_CPUS; cpu++) {
		const struct cpu_time *time = &report->account.cpus[cpu];

		require(holds(time->exposed, timeline->exposed_ns[end][cpu], time->untraced));
		require(holds(time->shared, timeline->shared_ns[end][cpu], time->untraced));
		affected |= timeline->exposed_ns[end][cpu] >= THRESHOLD * report->account.ns;
	}
	require(report->verdict != (affected ? VERDICT_CLEAR : VERDICT_AFFECTED));
	report_free(report);
}

static void the_bounds_hold_the_truth_whatever_is_missing(void **state)
{
	for_each_seed(seed) {
		unsigned int losses[] = { 0, BIT(LOSS_TRACER), BIT(seed % NR_LOSSES),
					  seed * 37 % BIT(NR_LOSSES) };

		for_each_entry(lost, losses) {
			struct timeline timeline;

			timeline_make(&timeline, seed, *lost, true);
			require_truth(seed, &timeline, 1);
			require_truth(seed, &timeline, TIMELINE_INTERVALS);
			timeline_free(&timeline);
		}
	}
}

/* A later calm may thin the share out, so the threshold shrinks to stay the same time. */
static void nothing_later_lowers_earlier_exposure(void **state)
{
	for_each_seed(seed) {
		for_each_entry(lost, with_and_without_tracer) {
			struct scope scope = { .all_cpus = true };
			struct report *early, *late;
			struct timeline timeline;
			struct account whole;

			timeline_make(&timeline, seed, *lost, true);
			early = judge_until(&timeline, 1 + (int)seed % (TIMELINE_INTERVALS - 1));
			timeline_sum(&timeline, 0, TIMELINE_INTERVALS, &whole);
			scope.threshold = THRESHOLD * early->account.ns / whole.ns;
			late = report_new(&whole, &scope);

			for (int cpu = 0; cpu < TIMELINE_CPUS; cpu++)
				require(late->account.cpus[cpu].exposed.min >=
					early->account.cpus[cpu].exposed.min);
			require(early->verdict != VERDICT_AFFECTED ||
				(late->verdict == VERDICT_AFFECTED && late->nr_findings));
			report_free(early);
			report_free(late);
			timeline_free(&timeline);
		}
	}
}

static enum verdict verdict_without(unsigned int seed, unsigned int losses)
{
	struct timeline timeline;
	struct report *report;
	enum verdict verdict;

	timeline_make(&timeline, seed, losses, seed % 2);
	report = judge_until(&timeline, seed % 3 ? TIMELINE_INTERVALS : 1);
	verdict = report->verdict;
	report_free(report);
	timeline_free(&timeline);
	return verdict;
}

static void knowing_less_never_makes_a_verdict_clear(void **state)
{
	int tried[VERDICT_AFFECTED + 1] = {};

	for_each_seed(seed) {
		enum verdict verdict = verdict_without(seed, 0);

		tried[verdict]++;
		for (enum loss loss = 0; loss < NR_LOSSES && verdict != VERDICT_CLEAR; loss++) {
			require(verdict_without(seed, BIT(loss)) != VERDICT_CLEAR);
			require(verdict_without(seed, BIT(loss) | BIT(LOSS_TRACER)) !=
				VERDICT_CLEAR);
		}
	}
	for_each_entry(count, tried)
		assert_true(*count);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_cut_of_a_run_adds_up_to_the_whole),
		cmocka_unit_test(a_steady_machine_gives_the_same_however_often_it_is_sampled),
		cmocka_unit_test(the_bounds_hold_the_truth_whatever_is_missing),
		cmocka_unit_test(nothing_later_lowers_earlier_exposure),
		cmocka_unit_test(knowing_less_never_makes_a_verdict_clear),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
