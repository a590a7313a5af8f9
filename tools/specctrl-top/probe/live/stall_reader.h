/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a stall, with its parts in order, of the turns that the thread tracer has copied for it. */
#ifndef PROBE_LIVE_STALL_READER_H
#define PROBE_LIVE_STALL_READER_H

#include "probe/live/thread_keys.h"

/* Adds it to the keys' table. Its wall_ns is left for the caller. */
void read_stall(struct thread_keys *keys, const struct traced_stall *traced, bool goes_on);

#endif
