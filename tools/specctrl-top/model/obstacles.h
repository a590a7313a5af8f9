/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings that keep one CPU out of the idle states that clear IBRS, by the idle model. */
#ifndef MODEL_OBSTACLES_H
#define MODEL_OBSTACLES_H

#include "model/idle.h"

/* The causes of every kind of finding, in the order in which they are told. */
enum cause {
	CAUSE_IDLE_POLL,
	CAUSE_MAX_CSTATE,
	CAUSE_NO_DRIVER,
	CAUSE_FIRMWARE,
	CAUSE_NO_CLEARING_STATE,
	CAUSE_STATE_DISABLED,
	CAUSE_DMA_LATENCY,
	CAUSE_RESUME_LATENCY,
	CAUSE_SHORT_SLEEPS,
	CAUSE_POLL_STATE,

	CAUSE_OFFLINE_KEEPS_IBRS,
	CAUSE_DRIFTED_ON,
	CAUSE_DRIFTED_OFF,
	CAUSE_KERNEL_TIME,
	CAUSE_GUEST_MITIGATION,
	CAUSE_SAME_GUEST,
	CAUSE_IBRS_MODE,
	CAUSE_BOOT_PARAMETER,
	CAUSE_SECCOMP,
	CAUSE_PRCTL,

	CAUSE_OWN_THREAD,
	CAUSE_IMMOVABLE,
	CAUSE_SMALL_CPUSET,
	CAUSE_UNBALANCED,
	CAUSE_LOW_PRIORITY,
	CAUSE_RPS,
	CAUSE_WORKQUEUES,
	CAUSE_CPU_MAX,
	CAUSE_RT_BUDGET,
	CAUSE_FAIR_SERVER,
	CAUSE_NO_FREE_CORE,
	CAUSE_NO_SAFE_FIX,
	NR_CAUSES
};

_Static_assert(NR_CAUSES <= 32, "a mask of causes is an unsigned int");

/* CPUs with equal obstacles need the same fixes, and make one finding. */
struct obstacles {
	enum answer can_clear;
	unsigned int causes;

	/*
	 * The first allowed state that clears IBRS. With none allowed, it is the first that clears
	 * IBRS, or that would if the kernel had registered it.
	 */
	int target;
	const char *target_name; /* NULL if there is no such state */
	long target_latency_us;

	unsigned int holding;	/* the allowed states that hold IBRS */
	bool disabled;		/* the target is, through sysfs */
	long resume_latency_us; /* LATENCY_ANY unless it is a cause */
};

struct obstacles obstacles_of(const struct idle_model *model, int cpu);
bool obstacles_equal(const struct obstacles *a, const struct obstacles *b);

/* The boot parameters that keep intel_idle from registering state @target, as a mask. */
unsigned int params_against_state(const struct machine *machine, int target);

#endif
