/* SPDX-License-Identifier: GPL-2.0-only */
/* How one CPU spent the time between two samples: exactly if it was traced, else within bounds. */
#ifndef ACCOUNT_RESIDENCY_H
#define ACCOUNT_RESIDENCY_H

#include "account/interval.h"

/* All times are nanoseconds of the interval. */
struct residency {
	bool measured; /* it was online and watched throughout */
	bool traced;
	double idle;
	double entries[NR_STATES];	    /* NAN if unknown */
	double booked[NR_STATES];	    /* what the counters credit to each state */
	double unbooked;		    /* the most that they may have left out, */
	unsigned int unbooked_states;	    /* and where that may belong */
	int partner;			    /* -1 if unknown */
	double partner_ran[NR_STATES];	    /* while this CPU was in the state */
	unsigned int states_where[YES + 1]; /* by whether IBRS was on in them */
};

void residency_between(struct residency *residency, const struct interval *interval, int cpu);

/* The time spent in a mask of states. */
struct span residency_in(const struct residency *residency, unsigned int states);

/* The time that the partner ran while this CPU was in a mask of states. */
double residency_partner_ran(const struct residency *residency, unsigned int states);

#endif
