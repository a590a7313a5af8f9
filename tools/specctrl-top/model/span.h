/* SPDX-License-Identifier: GPL-2.0-only */
/* A share of an interval that is known only to lie between two bounds. */
#ifndef MODEL_SPAN_H
#define MODEL_SPAN_H

#include <math.h>

struct span {
	double min, max;
};

#define SPAN_NONE ((struct span){ 0, 0 })
#define SPAN_ANY  ((struct span){ 0, 1 })

static inline double share_clamp(double share)
{
	return fmin(fmax(share, 0), 1);
}

static inline struct span span_exactly(double share)
{
	return (struct span){ share, share };
}

static inline struct span span_widen(struct span span, double slack)
{
	return (struct span){ share_clamp(span.min - slack), share_clamp(span.max + slack) };
}

/* How much two things overlap in time, from nothing but how long each lasted. */
static inline struct span span_overlap(struct span a, struct span b)
{
	return (struct span){ fmax(a.min + b.min - 1, 0), fmin(a.max, b.max) };
}

/* How long at least one of two things lasted. */
static inline struct span span_either(struct span a, struct span b)
{
	return (struct span){ fmax(a.min, b.min), fmin(a.max + b.max, 1) };
}

#endif
