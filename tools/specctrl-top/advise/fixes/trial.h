/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one test that every fix for a neighbour must pass. Its steps are taken on a copy of the
 * layout. There the worst victim must be rid of its trouble, and nobody else may be worse off.
 */
#ifndef ADVISE_FIXES_TRIAL_H
#define ADVISE_FIXES_TRIAL_H

#include "advise/fixes/layout.h"

/* The layout as a fix would leave it. */
struct trial {
	const struct layout *before;
	const struct fix *fix;
	struct load loads[MAX_LOADS]; /* in the order of the layout's */
	int nr_loads;
	unsigned int moved;    /* a mask of the loads that may now run elsewhere */
	unsigned int reranked; /* of those with another policy, nice value or weight */
	unsigned int freed;    /* of those that their budget no longer holds back */
	double *busy;	       /* by CPU; it passes 1 where more is wanted than there is */
};

static inline const struct load *load_before(const struct trial *trial, const struct load *load)
{
	return &trial->before->loads[load - trial->loads];
}

static inline bool load_is_among(const struct trial *trial, const struct load *load,
				 unsigned int mask)
{
	return mask & BIT(load - trial->loads);
}

enum outcome {
	OUTCOME_HARMS,	     /* somebody else */
	OUTCOME_FALLS_SHORT, /* it harms nobody, but the worst victim's trouble stays */
	OUTCOME_PASSES,
};

/* Fills in the fix's forecast too. */
enum outcome try_fix(const struct layout *layout, struct fix *fix);

/* These are its parts: gain.c, harm.c and starving.c. */
bool victim_gains(const struct trial *trial, const struct load *victim);
bool harms_anybody(const struct trial *trial);
bool starves_anybody(const struct trial *trial);

/* The parts of its running time for which @load would wait, and share its core. */
double forecast_waiting(const struct trial *trial, const struct load *load);
double forecast_sharing(const struct trial *trial, const struct load *load);

#endif
