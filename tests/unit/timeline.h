/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A seeded random timeline of a machine that changes: limits come and go, states are disabled,
 * CPUs are unplugged and ibrs_off.ko is switched. It is stepped a millisecond at a time, and a
 * count of the steps is its truth.
 */
#ifndef TIMELINE_H
#define TIMELINE_H

#include "fixture.h"

#define TIMELINE_CPUS	   4
#define TIMELINE_INTERVALS 8

/* What the tool may have to do without. */
enum loss {
	LOSS_TRACER,
	LOSS_ENTER_NAMES,
	LOSS_DMA_LIMIT,
	LOSS_RESUME_LATENCY,
	LOSS_DISABLE_FILES,
	LOSS_MODULE_PARAMETERS,
	LOSS_RELEASE,
	LOSS_MODE,
	LOSS_TOPOLOGY,
	NR_LOSSES
};

struct timeline {
	struct sample *samples[TIMELINE_INTERVALS + 1];

	/* The truth from the first sample until each of them. */
	double exposed_ns[TIMELINE_INTERVALS + 1][TIMELINE_CPUS];
	double shared_ns[TIMELINE_INTERVALS + 1][TIMELINE_CPUS];
};

/* One @seed gives one timeline, whatever is in the mask of @losses. */
void timeline_make(struct timeline *timeline, unsigned int seed, unsigned int losses, bool changes);
void timeline_free(struct timeline *timeline);

/* Adds up the intervals from sample @from until sample @to. */
void timeline_sum(const struct timeline *timeline, int from, int to, struct account *sum);

#endif
