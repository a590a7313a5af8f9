/* SPDX-License-Identifier: GPL-2.0-only */
/* An amount that is known only to lie between two bounds: nanoseconds, or a share of them. */
#ifndef MODEL_SPAN_H
#define MODEL_SPAN_H

#include <math.h>

#include "lib/base.h"

struct span {
	double min, max;
};

#define SPAN_NONE ((struct span){ 0, 0 })

/* These are one instruction each, where fmin() and fmax() are calls. @b must not be NAN. */
static inline double lesser(double a, double b)
{
	return a < b ? a : b;
}

static inline double greater(double a, double b)
{
	return a > b ? a : b;
}

static inline struct span span_exactly(double amount)
{
	return (struct span){ amount, amount };
}

static inline void span_add(struct span *sum, struct span more)
{
	sum->min += more.min;
	sum->max += more.max;
}

/* As much of @span as counts, if it counts only where something is @so. */
static inline struct span span_if(enum answer so, struct span span)
{
	return (struct span){ so == YES ? span.min : 0, so == NO ? 0 : span.max };
}

static inline double clamp_to(double amount, double whole)
{
	return lesser(greater(amount, 0), whole);
}

/* The same to the nearest whole number, which round() would take a call for. */
static inline double round_within(double amount, double whole)
{
	return lesser((double)(int64_t)(clamp_to(amount, whole) + 0.5), whole);
}

static inline struct span span_widen(struct span span, double slack, double whole)
{
	return (struct span){ clamp_to(span.min - slack, whole),
			      clamp_to(span.max + slack, whole) };
}

/* What @part leaves of @span. */
static inline struct span span_less(struct span span, struct span part)
{
	return (struct span){ greater(span.min - part.max, 0), greater(span.max - part.min, 0) };
}

/* How long two things overlapped within @whole, from nothing but how long each lasted. */
static inline struct span span_overlap(struct span a, struct span b, double whole)
{
	return (struct span){ greater(a.min + b.min - whole, 0), lesser(a.max, b.max) };
}

/* How much of @span fell within @share, where both are parts of a @whole that has bounds too. */
static inline struct span span_part(struct span share, struct span span, struct span whole)
{
	double most = lesser(share.max, span.max);

	if (span.min && span.min >= whole.max)
		return share;
	return (struct span){ clamp_to(share.min + span.min - whole.max, most), most };
}

/* How long at least one of two things lasted, if both lay within @whole. */
static inline struct span span_either(struct span a, struct span b, double whole)
{
	return (struct span){ lesser(greater(a.min, b.min), whole), lesser(a.max + b.max, whole) };
}

#endif
