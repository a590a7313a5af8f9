/* SPDX-License-Identifier: GPL-2.0-only */
/* Judges a long recording on two CPUs: one thread reads and sums it, and the other judges it. */
#ifndef RUN_READ_AHEAD_H
#define RUN_READ_AHEAD_H

#include "run/feed.h"

/* Gives @whole all the intervals and gaps that are left of @recorded. Returns the former's time. */
double read_ahead_into(struct whole_run *whole, struct recorded_feed *recorded);

#endif
