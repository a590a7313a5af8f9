/* SPDX-License-Identifier: GPL-2.0-only */
/* What a benchmark's paired rounds, with IBRS held and cleared, say about the difference. */
#ifndef ADVISE_COMPARISON_H
#define ADVISE_COMPARISON_H

#include "lib/base.h"

/* High, as a difference wrongly found sends somebody to change a security mitigation. */
#define CONFIDENCE 0.999

#define FEWEST_PAIRS 3

enum side {
	HELD,
	CLEARED,
	NR_SIDES
};

struct round {
	double value;
	double exposed; /* as a share of the time that the CPU was busy */
};

struct pair {
	struct round rounds[NR_SIDES];
};

struct comparison {
	size_t pairs; /* that were confirmed, and so count */
	struct round mean[NR_SIDES];

	/* What holding IBRS does to the value, as shares of its mean with IBRS cleared. */
	double change, low, high;
	bool found;
};

/* Whether the tracer saw what the round was meant to have. */
bool round_is_confirmed(const struct round *round, enum side side);

/* With fewer than FEWEST_PAIRS confirmed, only the count is filled in. */
struct comparison compare_pairs(const struct pair *pairs, size_t count);

/* The t that Student's distribution stays within, either way, with probability @confidence. */
double student_t(double confidence, size_t freedom);

#endif
