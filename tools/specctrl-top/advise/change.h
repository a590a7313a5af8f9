/* SPDX-License-Identifier: GPL-2.0-only */
/* What became of one victim between two runs, whether that is a CPU or the threads of one name. */
#ifndef ADVISE_CHANGE_H
#define ADVISE_CHANGE_H

#include "advise/variation.h"

/* Two shares are alike unless one is less than this part of the other. */
#define ALIKE 0.5

/* What the victim did in one run, in shares of that run. */
struct side {
	enum answer suffers;
	bool measured; /* throughout */
	double ns;     /* the length of the run */
	double ran, waited;
	struct span share; /* that was harmed */
	struct span
		part; /* the same of the time that it wanted a CPU, so a lighter load is no fix */
	bool would_suffer; /* if it were busy all the time */
	struct variation variation;
	struct span longest_stall_ns; /* 0 unless stalls are a part of the harm, and it had one */
};

/* What else may be why the harm has gone. */
struct doubts {
	bool sibling_busy;
	bool drift_unread;
};

/* Leaves it to the caller to say whether the victim suffers. */
struct side side_from(const struct report *report, struct span ran_ns, struct span wanted_ns,
		      struct span harmed_ns, double threshold);

enum change judge_change(const struct side *before, const struct side *after, struct doubts doubts);

/* Whether a hypervisor may hide from the second run what the first could see. */
static inline bool became_a_guest(const struct diff *diff)
{
	return diff->before->machine->guest != YES && diff->after->machine->guest == YES;
}

/* Whether exposure that was measured to be gone may be called fixed, given that verdict. */
bool verdict_allows_fixed(const struct diff *diff, enum verdict after);

/* @beside_busy is the part of the victim's running time in the second run. */
bool sibling_got_busy(const struct diff *diff, const struct side *before, double beside_busy);

/* Whether IBRS had drifted on in the core of @cpu, and the second run did not read the register. */
bool drift_unread(const struct diff *diff, int cpu);

#endif
