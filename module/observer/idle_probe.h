/* SPDX-License-Identifier: GPL-2.0-only */
/* A probe on the cpu_idle tracepoint records what each CPU is doing, and how often it idles. */
#ifndef SPECCTRL_IDLE_PROBE_H
#define SPECCTRL_IDLE_PROBE_H

#include "idle_effect.h"

/* A CPU's state is one of these, or the index of a cpuidle state. */
enum {
	IN_DEFAULT_IDLE = CPUIDLE_STATE_MAX,
	RUNNING
};

/* Only its own CPU writes a record. */
struct idle_record {
	u8 state;
	u8 effect;	    /* of that state, as it was on entry */
	u16 unknown_states; /* a bit for each state entered with MAY_CLEAR_IBRS */
	idle_enter_t enter; /* of that state, if it is one of cpuidle's */
	u64 entries;
	u64 entries_ibrs;
	const void *driver; /* whose states are counted below */
	u64 state_entries[CPUIDLE_STATE_MAX];
};

int idle_probe_attach(void);
void idle_probe_detach(void);
u64 idle_record_get(unsigned int cpu, struct idle_record *copy);

#endif
