// SPDX-License-Identifier: GPL-2.0-only
/* The statistics of measure, against printed tables, sums done by hand, and planted effects. */
#include <stdlib.h>

#include "advise/comparison.h"
#include "fixture.h"
#include "view/html/html.h"
#include "view/text/measurement.h"
#include "view/words/say.h"

#define RUNS	       4000
#define MAX_TRIED      400
#define LEAST_COVERAGE 0.995

static struct pair pair_of(double held, double cleared)
{
	return (struct pair){ { { held, .confirmed = YES }, { cleared, .confirmed = YES } } };
}

static struct comparison compare_three(double h0, double c0, double h1, double c1, double h2,
				       double c2)
{
	const struct pair pairs[] = { pair_of(h0, c0), pair_of(h1, c1), pair_of(h2, c2) };

	return compare_pairs(pairs, ARRAY_SIZE(pairs));
}

static void assert_says(struct comparison result, const char *words)
{
	struct measurement measurement = { .done = result.pairs, .result = result };
	const char *text = measurement_text(&measurement);

	if (!strstr(text, words))
		fail_msg("'%s' is not in: %s", words, text);
	say_forget();
}

static void t_agrees_with_the_tables(void **state)
{
	assert_float_equal(student_t(0.95, 1), 12.706, 0.001);
	assert_float_equal(student_t(0.95, 4), 2.776, 0.001);
	assert_float_equal(student_t(0.999, 2), 31.599, 0.001);
	assert_float_equal(student_t(0.999, 9), 4.781, 0.001);
	assert_float_equal(student_t(0.999, 120), 3.373, 0.001);
}

/* The differences are 24, 25 and 26: a mean of 25, a deviation of 1, and t = 31.599. */
static void the_interval_is_that_of_the_paired_differences(void **state)
{
	struct comparison result = compare_three(124, 100, 125, 100, 126, 100);

	assert_int_equal(result.outcome, COMPARISON_DIFFERENCE);
	assert_float_equal(result.change, 0.25, 1e-6);
	assert_float_equal(result.low, (25 - 31.599 / sqrt(3)) / 100, 1e-4);
	assert_float_equal(result.high, (25 + 31.599 / sqrt(3)) / 100, 1e-4);
	assert_says(result, "raises the built-in loop's rate by 25.0%");
}

/* Each difference is 200, but about the ratio of 3 the residuals are 2, 0 and -2. */
static void the_error_of_the_base_counts(void **state)
{
	struct comparison result = compare_three(299, 99, 300, 100, 301, 101);

	assert_float_equal(result.high, 2 + 31.599 * 2 / sqrt(3) / 100, 1e-4);
}

/* A deviation of 0.2 gives a margin of 3.65, and one of 0.3 a margin of 5.47. */
static void no_difference_takes_a_narrow_interval(void **state)
{
	struct comparison narrow = compare_three(99.8, 100, 100, 100, 100.2, 100);

	assert_int_equal(narrow.outcome, COMPARISON_NO_DIFFERENCE);
	assert_says(narrow, "by more than 3.7%");
	assert_int_equal(compare_three(99.7, 100, 100, 100, 100.3, 100).outcome,
			 COMPARISON_TOO_NOISY);
	/* The same narrow interval, moved by 2 either way, reaches past 5 on that side alone. */
	assert_int_equal(compare_three(101.8, 100, 102, 100, 102.2, 100).outcome,
			 COMPARISON_TOO_NOISY);
	assert_int_equal(compare_three(97.8, 100, 98, 100, 98.2, 100).outcome,
			 COMPARISON_TOO_NOISY);
}

/* With a deviation of 2.5%, n pairs settle it once t <= sqrt(n): t is 4.073 at 16, 4.015 at 17. */
static void too_noisy_says_how_many_pairs_it_takes(void **state)
{
	struct comparison result = compare_three(97.5, 100, 100, 100, 102.5, 100);

	assert_float_equal(result.pairs_needed, 17, 0);
	assert_says(result, "too noisy");
	assert_says(result, "-n 17.");
	assert_says(compare_three(0, 100, 100, 100, 200, 100), "at most 10000");
}

static void each_outcome_has_its_id(void **state)
{
	struct measurement found = { .result = compare_three(124, 100, 125, 100, 126, 100) };
	struct measurement none = { .result = compare_three(99.8, 100, 100, 100, 100.2, 100) };
	struct measurement noisy = { .result = compare_three(97.5, 100, 100, 100, 102.5, 100) };

	assert_string_equal(measurement_outcome_id(&found), "difference");
	assert_string_equal(measurement_outcome_id(&none), "no-difference");
	assert_string_equal(measurement_outcome_id(&noisy), "too-noisy");
}

static void equal_values_and_zeros_claim_no_share(void **state)
{
	assert_says(compare_three(7, 7, 7, 7, 7, 7), "Every round gave 7,");
	assert_says(compare_three(0, 0, 0, 0, 0, 0), "Every round gave 0,");
	assert_says(compare_three(5, 0, 5, 0, 5, 0), "raises the built-in loop's rate.");
	assert_says(compare_three(5, 0, 0, 0, 9, 0), "changes the built-in loop's rate.\n");
	assert_says(compare_three(-5, -4, -5, -4, -5, -4), "lowers the built-in loop's rate by 25");
}

static void a_figure_that_never_varies_has_no_confidence(void **state)
{
	struct comparison same = compare_three(7, 7, 7, 7, 7, 7);
	struct measurement steps = { .done = 3, .result = compare_three(8, 10, 8, 10, 8, 10) };

	assert_true(isnan(same.low) && isnan(steps.result.high));
	assert_says(steps.result, "by 20.0%. The figure never varied");
	assert_null(strstr(measurement_text(&steps), "99.9"));
	say_forget();
}

/* Its rate is 0.1% lower in one arm, only because those rounds took that much longer. */
static void a_counter_that_rises_alike_shows_nothing(void **state)
{
	struct pair pairs[] = { pair_of(999, 1000), pair_of(999.001, 1000), pair_of(999, 1000) };

	for_each_entry(pair, pairs)
		for_each_entry(round, pair->rounds)
			round->rise = 600;
	assert_says(compare_pairs(pairs, 3), "Every round gave a rise of 600,");
	assert_true(isnan(compare_pairs(pairs, 3).low));
}

/* The differences are 2 in 10,000, give or take a thousandth of that. */
static void a_tiny_difference_keeps_its_digits(void **state)
{
	struct comparison result = compare_three(10001.998, 1e4, 10002, 1e4, 10002.002, 1e4);

	assert_says(result, "by 0.02% (99.9% confidence interval: +0.02% to +0.02%). That is real, "
			    "but slight.");
	assert_false(comparison_is_slight(&(struct comparison){
		.outcome = COMPARISON_DIFFERENCE, .change = 0.008, .low = 0.001, .high = 0.015 }));
}

static char *page_on(struct pair pairs[3])
{
	struct measurement measurement = { .pairs = pairs,
					   .done = 3,
					   .result = compare_pairs(pairs, 3) };
	char *page;
	size_t size;
	FILE *out = open_memstream(&page, &size);

	html_print_measurement(&measurement, out);
	fclose(out);
	return page;
}

/* The noisy one's mean change is +1%. */
static void a_page_claims_no_more_than_its_result(void **state)
{
	char *noisy = page_on(
		(struct pair[]){ pair_of(98.5, 100), pair_of(101, 100), pair_of(103.5, 100) });
	char *tiny = page_on((struct pair[]){ pair_of(10001.998, 1e4), pair_of(10002, 1e4),
					      pair_of(10002.002, 1e4) });

	assert_non_null(strstr(noisy, "<h1>Too noisy"));
	assert_null(strcasestr(noisy, "no difference"));
	assert_null(strstr(noisy, "+1.0"));
	assert_null(strstr(noisy, "class=\"mark\""));
	assert_non_null(strstr(tiny, "was only 0.02% higher</h1>"));
	assert_non_null(strstr(tiny, "id=\"answer\" class=\"good\""));
	free(noisy);
	free(tiny);
}

static void a_refuted_round_takes_its_pair_out(void **state)
{
	struct pair pairs[] = { pair_of(5, 4), pair_of(900, 4), pair_of(5, 4), pair_of(5, 4) };

	pairs[1].rounds[HELD].confirmed = NO;
	pairs[2].rounds[CLEARED].confirmed = UNKNOWN;
	assert_float_equal(compare_pairs(pairs, 4).change, 0.25, 1e-6);
	assert_says(compare_pairs(pairs, 4), "Not every round could be confirmed");
	pairs[2].rounds[CLEARED].confirmed = NO;
	assert_int_equal(compare_pairs(pairs, 4).pairs, 2);
}

static void each_kind_confirms_its_own_rounds(void **state)
{
	static const struct {
		enum vary vary;
		struct round round;
		enum answer confirmed[NR_ARMS];
	} cases[] = {
		{ VARY_IBRS, { .exposed = { 0.9, 0.9 } }, { YES, NO } },
		{ VARY_IBRS, {}, { NO, YES } },
		{ VARY_IBRS, { .exposed = { 0, 1 } }, { NO, NO } },
		{ VARY_IBRS, { .beside_busy = { 1, 1 } }, { NO, NO } },
		{ VARY_SIBLING, { .beside_busy = { 0.9, 1 } }, { YES, NO } },
		{ VARY_SIBLING, { .beside_busy = { 0.5, 0.5 } }, { NO, NO } },
		{ VARY_SIBLING, { .beside_busy = { 0, 1 } }, { UNKNOWN, UNKNOWN } },
		{ VARY_SIBLING, { .exposed = { 1, 1 } }, { NO, YES } },
		{ VARY_POLL, { .beside_polling = { 0.9, 0.9 } }, { YES, NO } },
		{ VARY_POLL, {}, { NO, YES } },
		{ VARY_POLL, { .beside_busy = { 1, 1 } }, { NO, NO } },
		{ VARY_SSBD, { .ssbd = YES }, { YES, NO } },
		{ VARY_SSBD, { .ssbd = NO }, { NO, YES } },
		{ VARY_SSBD, {}, { UNKNOWN, UNKNOWN } },
	};

	for_each_entry(each, cases) {
		struct measurement measurement = { .vary = each->vary };

		for (enum arm arm = 0; arm < NR_ARMS; arm++)
			assert_int_equal(round_is_confirmed(&measurement, &each->round, arm),
					 each->confirmed[arm]);
	}
}

/* A made-up benchmark. */
struct plant {
	double effect;
	double noise;	/* the deviation of a round, as a share of its value */
	double drift;	/* from the first round to the last */
	double outlier; /* what one round in twenty is multiplied by */
};

static double gaussian(unsigned short seed[3])
{
	double radius = sqrt(-2 * log(1 - erand48(seed)));

	return radius * cos(2 * M_PI * erand48(seed));
}

static struct comparison run_plant(const struct plant *plant, size_t count, unsigned short seed[3])
{
	static struct pair pairs[MAX_TRIED];

	assert_in_range(count, FEWEST_PAIRS, MAX_TRIED);
	for (size_t i = 0; i < NR_ARMS * count; i++) {
		enum arm arm = arm_of_turn(i / NR_ARMS, i % NR_ARMS);
		double value = 1 + plant->drift * (double)i / (double)(NR_ARMS * count - 1);

		value *= (arm == HELD ? 1 + plant->effect : 1) *
			 (1 + plant->noise * gaussian(seed));
		value *= erand48(seed) < 0.05 ? plant->outlier : 1;
		pairs[i / NR_ARMS].rounds[arm] = (struct round){ value, .confirmed = YES };
	}
	return compare_pairs(pairs, count);
}

static void assert_covers(struct plant plant, size_t count)
{
	unsigned short seed[3] = { 1, 2, 3 };
	int covered = 0;

	for (int run = 0; run < RUNS; run++) {
		struct comparison result = run_plant(&plant, count, seed);

		covered += result.low <= plant.effect && plant.effect <= result.high;
	}
	if (covered < LEAST_COVERAGE * RUNS)
		fail_msg("%d of %d runs of %zu pairs cover %g, with drift %g and outliers of %g",
			 covered, RUNS, count, plant.effect, plant.drift, plant.outlier);
}

static void the_interval_covers_the_true_effect(void **state)
{
	static const double effects[] = { 0, 0.02, -0.25, 2 };
	static const size_t counts[] = { 3, 10, 41 };
	static const struct plant troubles[] = {
		{ .outlier = 1 },   { .drift = 0.3, .outlier = 1 },  { .outlier = 0.3 },
		{ .outlier = 100 }, { .drift = -0.3, .outlier = 3 },
	};

	for_each_entry(effect, effects)
		for_each_entry(count, counts)
			for_each_entry(trouble, troubles)
				assert_covers((struct plant){ *effect, 0.02, trouble->drift,
							      trouble->outlier },
					      *count);
}

/* An interval could cover everything by being wide. */
static void a_planted_effect_is_found_and_none_is_ruled_out(void **state)
{
	const struct plant some = { -0.05, 0.01, 0, 1 }, none = { 0, 0.01, 0, 1 };
	unsigned short seed[3] = { 4, 5, 6 };
	int found = 0, ruled_out = 0;

	for (int run = 0; run < RUNS; run++) {
		found += run_plant(&some, 10, seed).outcome == COMPARISON_DIFFERENCE;
		ruled_out += run_plant(&none, 10, seed).outcome == COMPARISON_NO_DIFFERENCE;
	}
	assert_in_range(found, 0.99 * RUNS, RUNS);
	assert_in_range(ruled_out, 0.99 * RUNS, RUNS);
}

static void the_pairs_that_it_asks_for_do_settle_it(void **state)
{
	const struct plant plant = { 0.01, 0.05, 0, 1 };
	unsigned short seed[3] = { 7, 8, 9 };
	int asked = 0, settled = 0;

	while (asked < 500) {
		struct comparison first = run_plant(&plant, 10, seed);

		if (first.outcome != COMPARISON_TOO_NOISY)
			continue;
		asked++;
		settled += run_plant(&plant, (size_t)fmin(first.pairs_needed, MAX_TRIED), seed)
				   .outcome != COMPARISON_TOO_NOISY;
	}
	assert_in_range(settled, 0.8 * asked, asked);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(t_agrees_with_the_tables),
		cmocka_unit_test(the_interval_is_that_of_the_paired_differences),
		cmocka_unit_test(the_error_of_the_base_counts),
		cmocka_unit_test(no_difference_takes_a_narrow_interval),
		cmocka_unit_test(too_noisy_says_how_many_pairs_it_takes),
		cmocka_unit_test(each_outcome_has_its_id),
		cmocka_unit_test(equal_values_and_zeros_claim_no_share),
		cmocka_unit_test(a_figure_that_never_varies_has_no_confidence),
		cmocka_unit_test(a_counter_that_rises_alike_shows_nothing),
		cmocka_unit_test(a_tiny_difference_keeps_its_digits),
		cmocka_unit_test(a_page_claims_no_more_than_its_result),
		cmocka_unit_test(a_refuted_round_takes_its_pair_out),
		cmocka_unit_test(each_kind_confirms_its_own_rounds),
		cmocka_unit_test(the_interval_covers_the_true_effect),
		cmocka_unit_test(a_planted_effect_is_found_and_none_is_ruled_out),
		cmocka_unit_test(the_pairs_that_it_asks_for_do_settle_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
