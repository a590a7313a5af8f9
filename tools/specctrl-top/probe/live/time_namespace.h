/* SPDX-License-Identifier: GPL-2.0-only */
/* A container's clocks may be set apart from the kernel's, which BPF programs read. */
#ifndef PROBE_LIVE_TIME_NAMESPACE_H
#define PROBE_LIVE_TIME_NAMESPACE_H

#include "probe/root.h"

/* How far our CLOCK_MONOTONIC is ahead of the kernel's. */
int64_t monotonic_offset_ns(void);

/* The start time that /proc gives us for a thread that began at the kernel's @boottime_ns. */
uint64_t start_ticks(struct root *root, uint64_t boottime_ns);

/* The same for a thread that begins now. */
uint64_t start_ticks_now(struct root *root);

#endif
