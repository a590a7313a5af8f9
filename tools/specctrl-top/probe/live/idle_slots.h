/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the tracer's slots while their CPUs write them. */
#ifndef PROBE_LIVE_IDLE_SLOTS_H
#define PROBE_LIVE_IDLE_SLOTS_H

#include "model/sample.h"

/*
 * Fills in @cpu's counters as of now, the open sleep included. @now is the clock that the tracer
 * uses. Returns false if the CPU never held still for long enough.
 */
bool slots_read(const struct idle_slot *slots, int cpu, uint64_t (*now)(void),
		struct cpu_sample *counts);

#endif
