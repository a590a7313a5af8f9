// SPDX-License-Identifier: GPL-2.0-only
#include "advise/comparison.h"

#include <stdlib.h>

#include "lib/fail.h"

#define HELD_AT_LEAST	0.8
#define CLEARED_AT_MOST 0.05

/* A command of the user's may sleep. This much sharing is what makes a neighbour noisy. */
#define NEIGHBOUR_AT_LEAST 0.2

/* This is where Student's t for CONFIDENCE ends up, as the pairs grow many. */
#define NORMAL_Z 3.2905

#define BISECTIONS 40

static enum answer at_least(struct span share, double least)
{
	return share.min >= least ? YES : share.max < least ? NO : UNKNOWN;
}

static enum answer at_most(struct span share, double most)
{
	return share.max <= most ? YES : share.min > most ? NO : UNKNOWN;
}

static enum answer suits(struct span share, enum arm arm)
{
	return arm == HELD ? at_least(share, HELD_AT_LEAST) : at_most(share, CLEARED_AT_MOST);
}

enum answer round_is_confirmed(const struct measurement *measurement, const struct round *round,
			       enum arm arm)
{
	enum answer idle = at_most(round->beside_busy, IDLE_SIBLING_AT_MOST);

	switch (measurement->vary) {
	case VARY_IBRS:
		/* Nothing but the tracer shows that the switch had any effect. */
		return answer(both(idle, suits(round->exposed, arm)) == YES);
	case VARY_SIBLING:
		if (arm == CLEARED)
			return idle;
		return at_least(round->beside_busy,
				measurement->own_neighbour ? NEIGHBOUR_AT_LEAST : HELD_AT_LEAST);
	case VARY_POLL:
		/* A CPU leaves POLL several times a tick, and counts as busy until it is back. */
		return both(arm == HELD ? YES : idle, suits(round->beside_polling, arm));
	default:
		return both(idle,
			    round->ssbd ? answer(round->ssbd == answer(arm == HELD)) : UNKNOWN);
	}
}

/* With t = sqrt(freedom) tan(angle), the probability of |T| < t is a finite sum of cosines. */
static double probability_within(double angle, size_t freedom)
{
	bool odd = freedom % 2;
	double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;

	for (size_t power = odd; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	return odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

double student_t(double confidence, size_t freedom)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < BISECTIONS; i++) {
		double angle = (low + high) / 2;

		if (probability_within(angle, freedom) < confidence)
			low = angle;
		else
			high = angle;
	}
	return sqrt((double)freedom) * tan(low);
}

#define for_each_counted(pair, pairs, count)                                      \
	for (const struct pair *pair = (pairs); pair < (pairs) + (count); pair++) \
		if (pair_counts(pair))

static void add_part(struct span *mean, struct span share, double n)
{
	span_add(mean, (struct span){ share.min / n, share.max / n });
}

static struct round mean_round(const struct pair *pairs, size_t count, enum arm arm, double n)
{
	struct round mean = { .confirmed = YES };

	for_each_counted(pair, pairs, count) {
		const struct round *round = &pair->rounds[arm];

		mean.value += round->value;
		mean.rise += round->rise / n;
		add_part(&mean.exposed, round->exposed, n);
		add_part(&mean.beside_busy, round->beside_busy, n);
		add_part(&mean.beside_polling, round->beside_polling, n);
		mean.ssbd = mean.ssbd ?: round->ssbd;
		mean.confirmed = both(mean.confirmed, round->confirmed);
	}
	mean.value /= n;
	return mean;
}

/* Returns the standard deviation, over the pairs, of HELD less @factor times CLEARED. */
static double deviation(const struct pair *pairs, size_t count, const struct comparison *result,
			double factor)
{
	double mean = result->mean[HELD].value - factor * result->mean[CLEARED].value, squares = 0;

	for_each_counted(pair, pairs, count) {
		double residual = pair->rounds[HELD].value - factor * pair->rounds[CLEARED].value;

		squares += pow(residual - mean, 2);
	}
	return sqrt(squares / (double)(result->pairs - 1));
}

static int compare_values(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median_cleared(const struct pair *pairs, size_t count)
{
	double *values = must_calloc(count, sizeof(*values)), median;
	size_t n = 0;

	for_each_counted(pair, pairs, count)
		values[n++] = pair->rounds[CLEARED].value;
	qsort(values, n, sizeof(*values), compare_values);
	median = (values[(n - 1) / 2] + values[n / 2]) / 2;
	free(values);
	return median;
}

/*
 * Neighbouring rounds share the state of the machine, so the noise is that within pairs. The plain
 * differences tell rightly whether there is a change. A large one also has the error of the mean
 * that it is a share of, which the residuals about the ratio take in. They are scaled up where a
 * few huge rounds have inflated that mean, as those would narrow the interval that they put in
 * doubt.
 */
static double spread_of(const struct pair *pairs, size_t count, const struct comparison *result)
{
	double base = result->mean[CLEARED].value, median = median_cleared(pairs, count);
	double of_differences = deviation(pairs, count, result, 1), of_ratio;

	if (!base)
		return of_differences;
	of_ratio = deviation(pairs, count, result, result->mean[HELD].value / base);
	return fmax(of_differences, of_ratio * fmax(median ? base / median : 1, 1));
}

/*
 * An interval no wider than NEGLIGIBLE_CHANGE either leaves out 0, or lies within that of it. The
 * second term makes up for t being larger than z.
 */
static double pairs_to_settle(double spread, size_t done)
{
	double needed = pow(NORMAL_Z * spread / (NEGLIGIBLE_CHANGE / 2), 2) + pow(NORMAL_Z, 2) / 2;

	return fmax(ceil(needed), (double)done + 1);
}

/* A counter's rate varies with our own timing, even where the counter shows no change at all. */
static double as_given(const struct round *round)
{
	return round->rise ?: round->value;
}

static bool arm_varies(const struct pair *pairs, size_t count, enum arm arm)
{
	double least = INFINITY, most = -INFINITY;

	for_each_counted(pair, pairs, count) {
		least = fmin(least, as_given(&pair->rounds[arm]));
		most = fmax(most, as_given(&pair->rounds[arm]));
	}
	return least != most;
}

struct comparison compare_pairs(const struct pair *pairs, size_t count)
{
	struct comparison result = { .change = NAN, .low = NAN, .high = NAN, .pairs_needed = NAN };
	double base, difference, spread, margin;

	for_each_counted(pair, pairs, count)
		result.pairs++;
	if (result.pairs < FEWEST_PAIRS)
		return result;
	for (enum arm arm = 0; arm < NR_ARMS; arm++)
		result.mean[arm] = mean_round(pairs, count, arm, (double)result.pairs);
	result.never_varied = !arm_varies(pairs, count, HELD) && !arm_varies(pairs, count, CLEARED);

	base = fabs(result.mean[CLEARED].value);
	difference = result.mean[HELD].value - result.mean[CLEARED].value;
	spread = spread_of(pairs, count, &result);
	margin = student_t(CONFIDENCE, result.pairs - 1) * spread / sqrt((double)result.pairs);

	if (result.never_varied) {
		margin = 0;
		if (as_given(&result.mean[HELD]) == as_given(&result.mean[CLEARED]))
			difference = 0;
	}
	if (fabs(difference) > margin)
		result.outcome = COMPARISON_DIFFERENCE;
	else if (fabs(difference) + margin <= NEGLIGIBLE_CHANGE * base)
		result.outcome = COMPARISON_NO_DIFFERENCE;
	if (!base)
		return result;

	result.change = difference / base;
	if (result.never_varied)
		return result;
	result.low = (difference - margin) / base;
	result.high = (difference + margin) / base;
	if (result.outcome == COMPARISON_TOO_NOISY)
		result.pairs_needed = pairs_to_settle(spread / base, result.pairs);
	return result;
}
