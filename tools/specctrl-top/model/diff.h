/* SPDX-License-Identifier: GPL-2.0-only */
/* Two runs, compared: what became of each CPU's exposure. */
#ifndef MODEL_DIFF_H
#define MODEL_DIFF_H

#include "model/report.h"

/* A later one outranks an earlier. */
enum outcome {
	OUTCOME_UNEXPOSED,
	OUTCOME_FIXED,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_IMPROVED,
	OUTCOME_EXPOSED,
	OUTCOME_WORSE,
};

/* Why a CPU has its outcome, in the order in which a summary gives them. */
enum change {
	CHANGE_OUT_OF_SCOPE,
	CHANGE_MORE_EXPOSED,
	CHANGE_STILL_EXPOSED,
	CHANGE_NEWLY_EXPOSED,
	CHANGE_LESS_EXPOSED,
	CHANGE_NOT_MEASURED,
	CHANGE_BOUNDS,
	CHANGE_NOT_RUNNING,
	CHANGE_SIBLING_BUSY,
	CHANGE_DRIFT_UNREAD,
	CHANGE_NOT_CLEAR,
	CHANGE_FIXED,
	CHANGE_UNEXPOSED,
	NR_CHANGES
};

static inline enum outcome outcome_of(enum change change)
{
	switch (change) {
	case CHANGE_OUT_OF_SCOPE:
	case CHANGE_UNEXPOSED:
		return OUTCOME_UNEXPOSED;
	case CHANGE_FIXED:
		return OUTCOME_FIXED;
	case CHANGE_LESS_EXPOSED:
		return OUTCOME_IMPROVED;
	case CHANGE_STILL_EXPOSED:
	case CHANGE_NEWLY_EXPOSED:
		return OUTCOME_EXPOSED;
	case CHANGE_MORE_EXPOSED:
		return OUTCOME_WORSE;
	default:
		return OUTCOME_INCONCLUSIVE;
	}
}

struct diff {
	struct report *before, *after;
	struct cpuset shown;   /* the CPUs in scope in either run, and their siblings */
	enum change *changes;  /* by CPU */
	struct cpuset telling; /* the CPUs that decide the outcome */
	enum outcome outcome;
};

#endif
