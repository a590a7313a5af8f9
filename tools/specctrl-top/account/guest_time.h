/* SPDX-License-Identifier: GPL-2.0-only */
/* How long CPUs ran KVM guests, with IBRS or without, and how long their siblings ran meanwhile. */
#ifndef ACCOUNT_GUEST_TIME_H
#define ACCOUNT_GUEST_TIME_H

#include "model/sample.h"
#include "model/span.h"

/* All times are shares of the interval. */
struct guest_time {
	double share;	    /* in guest mode; NAN if unknown */
	struct span ibrs;   /* the part of that with the guest's IBRS set */
	struct span beside; /* running while a sibling's guest had it set */
	bool unsampled;	    /* a guest ran here that only the ticks tell of */
	struct vcpu vcpu;
};

#define GUEST_TIME_UNKNOWN ((struct guest_time){ .share = NAN, .ibrs = SPAN_ANY })

struct account;

/* Needs each CPU's busy time, and how that overlaps with its siblings'. */
void guest_time_add(struct account *interval, const struct sample *before,
		    const struct sample *after);

/* Joins the vCPUs of two intervals, of which @earlier is @weight of the whole. */
void guest_time_merge_vcpus(struct guest_time *time, const struct guest_time *earlier,
			    double weight);

#endif
