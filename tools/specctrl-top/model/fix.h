/* SPDX-License-Identifier: GPL-2.0-only */
/* A fix, as the settings that it changes. Each step keeps the old value, which is its undo. */
#ifndef MODEL_FIX_H
#define MODEL_FIX_H

#include "model/idle.h"

enum fix_id {
	FIX_ALLOW_DEEP_STATE,
	FIX_IBRS_OFF_MODULE,
	FIX_DISABLE_POLL,
	FIX_IBRS_OFF,
	FIX_USE_INTEL_IDLE,
	FIX_FIRMWARE_C6,
	FIX_UPGRADE_KERNEL,
	FIX_RETBLEED_STUFF,
	FIX_DEFAULT_MITIGATION,
	FIX_ONLINE_SIBLING,
	FIX_FIRMWARE_SMT_OFF,
	FIX_REWRITE_MSR,
	FIX_MOVE_WORK,
	FIX_WHOLE_CORES,
	FIX_GUEST_IDLE,
	FIX_GUEST_MITIGATION,

	/* These are for a workload's neighbours. */
	FIX_MOVE_NEIGHBOUR,
	FIX_MOVE_UNIT,
	FIX_MOVE_INTERRUPT,
	FIX_MOVE_WORKLOAD,
	FIX_OWN_CPUSET,
	FIX_FULL_PCPUS,
	FIX_STOP_POLLING,
	FIX_RAISE_CPU_MAX,
	FIX_STEER_PACKETS,
	FIX_MOVE_WORKQUEUES,
	FIX_WIDEN_CPUSET,
	FIX_ALLOW_BURST,
	FIX_FEWER_THREADS,
	FIX_LEAVE_REALTIME,
	FIX_RAISE_RT_BUDGET,
	FIX_RAISE_WEIGHT,
	FIX_RAISE_PRIORITY,
	FIX_MAKE_REALTIME,
	FIX_LOWER_PRIORITY,
	NR_FIXES
};

enum setting {
	/* These are set on each of the fix's CPUs. */
	SETTING_STATE_DISABLED, /* of state @which */
	SETTING_RESUME_LATENCY,
	SETTING_ONLINE, /* as a sibling of CPU @which */
	SETTING_IBRS_OFF_MODULE,
	SETTING_REGISTER,

	SETTING_DMA_LATENCY, /* its owners must ask for @value or more */
	SETTING_AFFINITY,    /* of thread @which; it was not tried, and so has no command */

	/* These are for a workload's neighbours. Here @which is an index in its placements. */
	SETTING_PLACEMENT, /* to CPU @value, or with ANY_CPU to those of the fix's that it has */
	SETTING_CPUSET,	   /* of its group, to the fix's CPUs */
	SETTING_POLICY,
	SETTING_NICE,

	/* Here it is an index in the quotas. */
	SETTING_CPU_MAX,
	SETTING_CPU_BURST,
	SETTING_CPU_WEIGHT,
	SETTING_THREADS, /* that work at once; only the program's owner can set it */

	/* These three go to the fix's CPUs. */
	SETTING_RPS, /* of the survey's queue @which */
	SETTING_WORKQUEUES,
	SETTING_WORKLOAD_CPUS, /* when it is next started */
	SETTING_RT_RUNTIME,

	SETTING_BOOT_REMOVE, /* the boot parameters in the mask @which */
	SETTING_BOOT_ADD,    /* boot parameter @which */
	SETTING_FIRMWARE_MWAIT,
	SETTING_FIRMWARE_C6,
	SETTING_KERNEL, /* to the upgrade of this kernel's family */
};

#define BOOT_SETTINGS                                                                     \
	(BIT(SETTING_BOOT_REMOVE) | BIT(SETTING_BOOT_ADD) | BIT(SETTING_FIRMWARE_MWAIT) | \
	 BIT(SETTING_FIRMWARE_C6) | BIT(SETTING_KERNEL))

struct step {
	enum setting setting;
	int which;
	long value, was;
};

#define MAX_STEPS 12

/* A CPU that was busy for less than this ran hardly anything, and so is nobody's. */
#define UNTOUCHED 0.02

/* What the trial of a fix for a neighbour showed. */
struct forecast {
	unsigned int cured;	   /* a mask of the finding's victims */
	bool shares_core;	   /* one of those trades its waiting for a busy sibling */
	struct cpuset destination; /* where it sends work */
	int busiest_cpu;	   /* of those cores, */
	double others_busy;	   /* and the share of it that others took */
};

/* One with no steps is advice that we cannot spell out. */
struct fix {
	enum fix_id id;
	bool needs_reboot;
	struct cpuset cpus;
	struct step steps[MAX_STEPS];
	int nr_steps;
	long wake_us;	   /* the longest that its CPUs then take to wake */
	int ibrs_sibling;  /* 1 + a CPU that it may leave idle with IBRS on beside the workload */
	bool dropped_harm; /* a step was tried, and left out for what it would do to others */
	struct forecast forecast;
};

#define for_each_step(step, fix) \
	for (const struct step *step = (fix)->steps; step < (fix)->steps + (fix)->nr_steps; step++)

static inline void fix_add_step(struct fix *fix, enum setting setting, int which, long value,
				long was)
{
	fix->steps[fix->nr_steps++] = (struct step){ setting, which, value, was };
	fix->needs_reboot |= !!(BIT(setting) & BOOT_SETTINGS);
}

static inline const struct step *fix_step(const struct fix *fix, enum setting setting)
{
	for (int i = 0; i < fix->nr_steps; i++)
		if (fix->steps[i].setting == setting)
			return &fix->steps[i];
	return NULL;
}

/* The CPUs that a SETTING_PLACEMENT gives to what now has @affinity. */
struct cpuset step_cpus(const struct fix *fix, const struct step *step,
			const struct cpuset *affinity);

/*
 * Asks the idle model about the machine as @fix would leave it. Returns whether @cpu would then
 * clear IBRS in its long sleeps, and be kept out of the states in @avoid unless they clear it too.
 * Sets the fix's wake_us.
 */
bool fix_works(struct fix *fix, const struct idle_model *model, int cpu, unsigned int avoid);

/* Asks it whether @cpu would then be kept out of the states that poll. Sets the fix's wake_us. */
bool fix_stops_polling(struct fix *fix, const struct idle_model *model, int cpu);

#endif
