/* SPDX-License-Identifier: GPL-2.0-only */
/* Two runs, compared: what became of each CPU's exposure, or of a workload's threads by name. */
#ifndef MODEL_DIFF_H
#define MODEL_DIFF_H

#include "model/report.h"

/* A later one outranks an earlier. Of a workload's neighbours, read "crowded" for "exposed". */
enum outcome {
	OUTCOME_UNEXPOSED,
	OUTCOME_FIXED,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_IMPROVED,
	OUTCOME_EXPOSED,
	OUTCOME_WORSE,
};

/* Why a CPU or a name has its outcome, in the order in which a summary gives them. */
enum change {
	CHANGE_OUT_OF_SCOPE,
	CHANGE_MORE_EXPOSED,
	CHANGE_STILL_EXPOSED,
	CHANGE_WITHIN_VARIATION,
	CHANGE_NEWLY_EXPOSED,
	CHANGE_LESS_EXPOSED,
	CHANGE_NOT_MEASURED,
	CHANGE_BOUNDS,
	CHANGE_NOT_RUNNING,
	CHANGE_TOO_SHORT,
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
	case CHANGE_WITHIN_VARIATION:
	case CHANGE_NEWLY_EXPOSED:
		return OUTCOME_EXPOSED;
	case CHANGE_MORE_EXPOSED:
		return OUTCOME_WORSE;
	default:
		return OUTCOME_INCONCLUSIVE;
	}
}

/* The two things that may slow a workload. */
enum harm {
	HARM_EXPOSURE,
	HARM_CONTENTION, /* it shares its core, waits, is interrupted or stalls */
	NR_HARMS
};

/*
 * Ids and CPUs do not outlast a restart, so threads are matched by their names and their process's.
 */
struct name_diff {
	const struct actor *name; /* NULL for the whole workload */
	struct thread_group before, after;
	enum change changes[NR_HARMS];
	bool decisive[NR_HARMS]; /* it decides the outcome */
	enum group_key key;	 /* by which they were matched */
};

static inline struct span sums_wanted_ns(const struct sums *sums)
{
	struct span ns = sums->ns[FIGURE_RAN];

	span_add(&ns, sums->ns[FIGURE_WAITED]);
	return ns;
}

struct workload_diff {
	struct name_diff whole;
	struct name_diff *names; /* those that wanted a CPU longest, first */
	size_t nr_names;
	enum outcome outcomes[NR_HARMS];
	struct thread_groups before, after; /* by name; these own what the names point to */

	/* The same by tenant, where the runs have several. These decide nothing. */
	struct name_diff *tenants;
	size_t nr_tenants;
	struct thread_groups tenants_before, tenants_after;
};

#define MAX_BATCHES 16

/*
 * One recording: whole, and in batches of neighbouring intervals. One interval is much like the
 * next, so it takes batches to show how much a figure varies.
 */
struct compared_run {
	struct report *whole;
	struct report *batches[MAX_BATCHES];
	int nr_batches;
};

struct diff {
	struct report *before, *after;
	struct cpuset shown;	/* the CPUs in scope in either run, and their siblings */
	enum change *changes;	/* by CPU */
	struct cpuset decisive; /* the CPUs that decide the outcome */
	enum outcome outcome;

	/* Where both runs have a workload, this is judged and no CPU is. Else it is NULL. */
	struct workload_diff *workload;

	/* Every view leads with this harm, and with the victim that does most to decide it. */
	enum harm leading;
	const struct name_diff *leading_name; /* NULL if none does, or there is no workload */
	int leading_cpu;		      /* likewise -1 */
};

static inline enum outcome diff_outcome(const struct diff *diff, enum harm harm)
{
	return harm == HARM_EXPOSURE ? diff->outcome : diff->workload->outcomes[harm];
}

#endif
