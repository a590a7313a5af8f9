/* SPDX-License-Identifier: GPL-2.0-only */
/* The built-in loops, each in a thread that is pinned to one CPU. */
#ifndef RUN_MEASURE_LOOP_H
#define RUN_MEASURE_LOOP_H

#include "lib/base.h"

enum loop_kind {
	LOOP_CALLS,	 /* indirect calls, whose prediction IBRS restricts */
	LOOP_UPDATES,	 /* loads behind stores, which SSBD holds back */
	LOOP_ARITHMETIC, /* keeps a core's execution units busy, and touches no memory */
};

struct loop_result {
	double rate; /* in millions of steps a second; NAN if it could not run on its CPU */
	enum answer ssbd;
};

struct loop *loop_start(enum loop_kind kind, int cpu);

/* Frees @loop, which has then run on its CPU at least once. @result may be NULL. */
void loop_stop(struct loop *loop, struct loop_result *result);

#endif
