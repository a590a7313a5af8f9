// SPDX-License-Identifier: GPL-2.0-only
#include "model/boot_params.h"

const char boot_param_names[NR_BOOT_PARAMS][BOOT_PARAM_NAME_SIZE] = {
	[BOOT_IDLE] = "idle",
	[BOOT_MAX_CSTATE] = "intel_idle.max_cstate",
	[BOOT_PROCESSOR_MAX_CSTATE] = "processor.max_cstate",
	[BOOT_STATES_OFF] = "intel_idle.states_off",
	[BOOT_IBRS_OFF] = "intel_idle.ibrs_off",
	[BOOT_CPUIDLE_OFF] = "cpuidle.off",
	[BOOT_SPECTRE_V2] = "spectre_v2",
	[BOOT_RETBLEED] = "retbleed",
	[BOOT_NOSMT] = "nosmt",
	[BOOT_MAXCPUS] = "maxcpus",
};
