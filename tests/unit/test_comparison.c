// SPDX-License-Identifier: GPL-2.0-only
/* The statistics of measure, against printed tables and sums done by hand. */
#include "advise/comparison.h"
#include "fixture.h"

#define PAIR(held, cleared)                \
	{                                  \
		{                          \
			{ held, 0.99 },    \
			{                  \
				cleared, 0 \
			}                  \
		}                          \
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
	const struct pair pairs[] = { PAIR(74, 50), PAIR(125, 100), PAIR(176, 150) };
	struct comparison result = compare_pairs(pairs, ARRAY_SIZE(pairs));

	assert_true(result.found);
	assert_float_equal(result.change, 0.25, 1e-6);
	assert_float_equal(result.low, (25 - 31.599 / sqrt(3)) / 100, 1e-4);
	assert_float_equal(result.high, (25 + 31.599 / sqrt(3)) / 100, 1e-4);
}

static void noise_and_equality_are_no_difference(void **state)
{
	const struct pair noisy[] = { PAIR(103, 100), PAIR(99, 100), PAIR(102, 100) };
	const struct pair equal[] = { PAIR(7, 7), PAIR(7, 7), PAIR(7, 7) };

	assert_false(compare_pairs(noisy, 3).found);
	assert_false(compare_pairs(equal, 3).found);
}

static void an_unconfirmed_round_takes_its_pair_out(void **state)
{
	struct pair pairs[] = { PAIR(5, 4), PAIR(900, 4), PAIR(5, 4), PAIR(5, 4) };

	pairs[1].rounds[HELD].exposed = 0.5;
	assert_float_equal(compare_pairs(pairs, 4).change, 0.25, 1e-6);
	pairs[2].rounds[CLEARED].exposed = NAN;
	assert_int_equal(compare_pairs(pairs, 4).pairs, 2);
	assert_false(compare_pairs(pairs, 4).found);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(t_agrees_with_the_tables),
		cmocka_unit_test(the_interval_is_that_of_the_paired_differences),
		cmocka_unit_test(noise_and_equality_are_no_difference),
		cmocka_unit_test(an_unconfirmed_round_takes_its_pair_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
