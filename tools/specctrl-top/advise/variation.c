// SPDX-License-Identifier: GPL-2.0-only
#include "advise/variation.h"

#include "advise/comparison.h"

/* A batch with less than this part of the run's mean harm is a lull. */
#define LULL_PART 0.1

static double longest_lull_ns(const struct batch *batches, int count, double part)
{
	double longest_ns = 0, ns = 0;
	bool harmed = false;

	for (const struct batch *batch = batches; batch < batches + count; batch++) {
		if (batch->harmed_ns > LULL_PART * part * batch->wanted_ns) {
			harmed = true;
			ns = 0;
		} else if (harmed && batch->wanted_ns) {
			ns += batch->ns;
			longest_ns = greater(longest_ns, ns);
		}
	}
	return longest_ns;
}

/* The harmed part is a ratio of two sums, so its error follows from the residuals about it. */
struct variation variation_of(const struct batch *batches, int count)
{
	double wanted_ns = 0, harmed_ns = 0, squares = 0, part;
	struct variation variation = {};

	for (int i = 0; i < count; i++) {
		wanted_ns += batches[i].wanted_ns;
		harmed_ns += batches[i].harmed_ns;
		variation.nr_batches += batches[i].wanted_ns > 0;
	}
	if (!variation_is_known(&variation))
		return variation;

	part = harmed_ns / wanted_ns;
	for (int i = 0; i < count; i++)
		squares += pow(batches[i].harmed_ns - part * batches[i].wanted_ns, 2);
	variation.error = sqrt(squares * variation.nr_batches / (variation.nr_batches - 1)) /
			  wanted_ns;
	variation.lull_ns = longest_lull_ns(batches, count, part);
	return variation;
}

bool exceeds_variation(double difference, const struct variation *a, const struct variation *b,
		       double confidence)
{
	double of_a = pow(a->error, 2), of_b = pow(b->error, 2);
	double spread = pow(of_a, 2) / (a->nr_batches - 1) + pow(of_b, 2) / (b->nr_batches - 1);

	if (!spread)
		return true;
	return difference >
	       student_t(confidence, lround(pow(of_a + of_b, 2) / spread)) * sqrt(of_a + of_b);
}
