/* SPDX-License-Identifier: GPL-2.0-only */
/* The probe on the cpu_idle tracepoint: what each CPU is doing, and how often it has idled. */
#ifndef SPECCTRL_WATCH_H
#define SPECCTRL_WATCH_H

#include "clearing.h"

/* Where a CPU is: in one of these, or in the cpuidle state with that index. */
enum {
	IN_DEFAULT_IDLE = CPUIDLE_STATE_MAX,
	RUNNING
};

/* Written by its own CPU alone. */
struct watch {
	u8 place;
	u8 effect;	    /* of that place, as it was on entry */
	u16 unsure;	    /* a bit for each place ever entered with MAY_CLEAR_IBRS */
	idle_enter_t enter; /* of that place, if it is a state */
	u64 entries;
	u64 entries_ibrs;
	const void *driver; /* whose states are counted below */
	u64 state_entries[CPUIDLE_STATE_MAX];
};

int watch_start(void);
void watch_stop(void);
u64 watch_get(unsigned int cpu, struct watch *copy);

#endif
