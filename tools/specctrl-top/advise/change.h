/* SPDX-License-Identifier: GPL-2.0-only */
/* What became of one victim between two runs, whether that is a CPU or the threads of one name. */
#ifndef ADVISE_CHANGE_H
#define ADVISE_CHANGE_H

#include "model/diff.h"

/* Two shares are alike unless one is less than this part of the other. */
#define ALIKE 0.5

/* What the victim did in one run, in shares of that run. */
struct side {
	enum answer suffers;
	bool measured; /* throughout */
	double busy;
	struct span share;	/* that was harmed */
	struct span while_busy; /* the same of the busy time, so a lighter load is no fix */
	bool would_suffer;	/* if it were busy all the time */
};

/* What else may be why the harm has gone. */
struct doubts {
	bool sibling_busy;
	bool drift_unread;
};

/* Leaves it to the caller to say whether the victim suffers. */
struct side side_from(const struct report *report, struct span busy_ns, struct span harmed_ns,
		      double threshold);

enum change judge_change(const struct side *before, const struct side *after, struct doubts doubts);

/* @beside_busy is the part of the victim's running time in the second run. */
bool sibling_got_busy(const struct diff *diff, const struct side *before, double beside_busy);

/* Whether IBRS had drifted on in the core of @cpu, and the second run did not read the register. */
bool drift_unread(const struct diff *diff, int cpu);

#endif
