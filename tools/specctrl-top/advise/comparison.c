// SPDX-License-Identifier: GPL-2.0-only
#include "advise/comparison.h"

#include <math.h>

#define HELD_AT_LEAST	0.8
#define CLEARED_AT_MOST 0.05
#define BISECTIONS	60

bool round_is_confirmed(const struct round *round, enum side side)
{
	return side == HELD ? round->exposed >= HELD_AT_LEAST : round->exposed <= CLEARED_AT_MOST;
}

/* With t = sqrt(freedom) tan(angle), the probability of |T| < t is a finite sum of cosines. */
static double probability_within(double angle, size_t freedom)
{
	bool odd = freedom % 2;
	double term = odd ? cos(angle) : 1, sum = 0;

	for (size_t power = odd; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cos(angle) * cos(angle) * (double)(power + 1) / (double)(power + 2);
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

static bool counts(const struct pair *pair)
{
	return round_is_confirmed(&pair->rounds[HELD], HELD) &&
	       round_is_confirmed(&pair->rounds[CLEARED], CLEARED);
}

/* Neighbouring rounds share the machine's mood, so it is their differences that are compared. */
struct comparison compare_pairs(const struct pair *pairs, size_t count)
{
	struct comparison result = { .change = NAN, .low = NAN, .high = NAN };
	double difference, squares = 0, margin, base, n;

	for (size_t i = 0; i < count; i++)
		result.pairs += counts(&pairs[i]);
	if (result.pairs < FEWEST_PAIRS)
		return result;
	n = (double)result.pairs;

	for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
		for (enum side side = 0; side < NR_SIDES && counts(pair); side++) {
			result.mean[side].value += pair->rounds[side].value / n;
			result.mean[side].exposed += pair->rounds[side].exposed / n;
		}
	}
	difference = result.mean[HELD].value - result.mean[CLEARED].value;
	for (const struct pair *pair = pairs; pair < pairs + count; pair++)
		if (counts(pair))
			squares += pow(pair->rounds[HELD].value - pair->rounds[CLEARED].value -
					       difference,
				       2);
	margin = student_t(CONFIDENCE, result.pairs - 1) * sqrt(squares / (n - 1) / n);

	base = fabs(result.mean[CLEARED].value);
	result.change = difference / base;
	result.low = (difference - margin) / base;
	result.high = (difference + margin) / base;
	result.found = fabs(difference) > margin;
	return result;
}
