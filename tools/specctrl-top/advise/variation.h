/* SPDX-License-Identifier: GPL-2.0-only */
/* How much the harmed part of a victim's time varies within a run, and whether two runs differ. */
#ifndef ADVISE_VARIATION_H
#define ADVISE_VARIATION_H

#include "model/diff.h"

/* What a victim did in one batch. */
struct batch {
	double ns;
	double wanted_ns; /* for which it ran or waited */
	double harmed_ns;
};

struct variation {
	int nr_batches; /* in which it wanted a CPU; with fewer than 2 the error is not known */
	double error;	/* the standard error of the harmed part */
	double lull_ns; /* the longest that it ran unharmed, once it had been harmed */
};

struct variation variation_of(const struct batch *batches, int count);

static inline bool variation_is_known(const struct variation *variation)
{
	return variation->nr_batches >= 2;
}

/* By Welch's test, whether @difference is more than both known variations explain. */
bool exceeds_variation(double difference, const struct variation *a, const struct variation *b,
		       double confidence);

#endif
