/* SPDX-License-Identifier: GPL-2.0-only */
/* Two runs, compared: what was set up differently, and what became of each CPU's exposure. */
#ifndef ADVISE_DIFF_H
#define ADVISE_DIFF_H

#include "advise/report.h"

/* A later one outranks an earlier. */
enum outcome {
	OUTCOME_UNEXPOSED,
	OUTCOME_FIXED,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_IMPROVED,
	OUTCOME_EXPOSED,
	OUTCOME_WORSE,
};

/* Why a CPU has its outcome. */
struct reason {
	const char *id;
	enum outcome outcome;
	const char *text; /* to follow "CPU 2" or "CPUs 2-3" */
};

struct change {
	const char *id;
	const char *before, *after; /* NULL for unknown */
};

struct diff {
	struct report *before, *after;
	struct change *changes;
	size_t nr_changes;

	struct cpuset shown;	       /* the CPUs in scope in either run, and their siblings */
	const struct reason **reasons; /* by CPU; NULL for one that is out of scope */
	enum outcome outcome;
	const char *summary;
};

/* Takes over both intervals. */
struct diff *diff_new(struct account *before, struct account *after, const struct scope *scope);
void diff_free(struct diff *diff);

/* In diff_settings.c, for diff_new(). */
void diff_add_changes(struct diff *diff);

/* What @cpu did in one run, or NULL if it was not online there. */
const struct cpu_interval *diff_cpu(const struct report *report, int cpu);

const char *outcome_name(enum outcome outcome);

#endif
