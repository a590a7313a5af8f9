/* SPDX-License-Identifier: GPL-2.0-only */
/* An experiment's paired rounds, and what they say about the difference, as plain data. */
#ifndef MODEL_MEASUREMENT_H
#define MODEL_MEASUREMENT_H

#include "lib/cpuset.h"
#include "model/span.h"

/* It is high, as a difference wrongly found sends somebody to change a security mitigation. */
#define CONFIDENCE 0.999

/* An interval that takes in 0 shows "no difference" only if it stays within this, either way. */
#define NEGLIGIBLE_CHANGE 0.05

/* A difference that is surely less than this is told as slight. */
#define SLIGHT_CHANGE 0.01

#define FEWEST_PAIRS 3
#define MAX_PAIRS    10000

/* What differs between the two rounds of a pair. */
enum vary {
	VARY_IBRS,
	VARY_SIBLING,
	VARY_POLL,
	VARY_SSBD,
	NR_VARIES
};

/* The names that programs know them by. */
extern const char *const vary_ids[NR_VARIES];

/* HELD is always the adverse one: IBRS held, the sibling busy or polling, or SSBD on. */
enum arm {
	HELD,
	CLEARED,
	NR_ARMS
};

/* What a round's value is. */
enum metric {
	METRIC_LOOP,	 /* millions of steps a second, of a loop of ours */
	METRIC_RUN_TIME, /* seconds */
	METRIC_PRINTED,	 /* whatever the command printed */
	METRIC_COUNTER,	 /* the rise of a running total, a second */
};

struct round {
	double value;

	/* These are shares of the time for which the measured CPUs were busy. */
	struct span exposed;
	struct span beside_busy, beside_polling;
	enum answer ssbd; /* for the benchmark, as it ended */

	/* Whether it had what its arm calls for. NO leaves the pair out, and UNKNOWN does not. */
	enum answer confirmed;
	double rise; /* of a counter, of which @value is the rate; else 0 */
};

struct pair {
	struct round rounds[NR_ARMS];
};

enum comparison_outcome {
	COMPARISON_TOO_NOISY,
	COMPARISON_NO_DIFFERENCE,
	COMPARISON_DIFFERENCE,
};

struct comparison {
	size_t pairs;		    /* that count */
	struct round mean[NR_ARMS]; /* of those; it is confirmed if they all are */

	/* What HELD does to the value, as shares of CLEARED's mean. They are NAN if that is 0. */
	double change, low, high;
	enum comparison_outcome outcome;
	double pairs_needed; /* to settle a result that is too noisy; else NAN */
	/* Each arm gave one value throughout. That shows no noise, so there is no interval. */
	bool never_varied;
};

/* Whether a difference is so small that it should alarm nobody, though it is real. */
static inline bool comparison_is_slight(const struct comparison *result)
{
	return result->outcome == COMPARISON_DIFFERENCE &&
	       fmax(fabs(result->change), fmax(-result->low, result->high)) < SLIGHT_CHANGE;
}

struct measurement {
	enum vary vary;
	enum metric metric;
	struct cpuset cpus, siblings;
	bool own_neighbour; /* the siblings ran a command of the user's, and not our load */
	bool in_guest;

	struct pair *pairs; /* in the order in which they ran */
	size_t done, planned;
	struct comparison result;
};

static inline bool pair_counts(const struct pair *pair)
{
	return pair->rounds[HELD].confirmed != NO && pair->rounds[CLEARED].confirmed != NO;
}

/* The arms take turns to go first, so that a steady change in the machine cancels out. */
static inline enum arm arm_of_turn(size_t pair, size_t turn)
{
	return (pair + turn) % NR_ARMS;
}

#endif
