/* SPDX-License-Identifier: GPL-2.0-only */
/* The boot parameters that bear on IBRS and idle. */
#ifndef MODEL_BOOT_PARAMS_H
#define MODEL_BOOT_PARAMS_H

#include "lib/base.h"

enum boot_param_id {
	BOOT_IDLE,
	BOOT_MAX_CSTATE,
	BOOT_PROCESSOR_MAX_CSTATE,
	BOOT_STATES_OFF,
	BOOT_IBRS_OFF,
	BOOT_CPUIDLE_OFF,
	BOOT_SPECTRE_V2,
	BOOT_RETBLEED,
	BOOT_NOSMT,
	BOOT_MAXCPUS,
	NR_BOOT_PARAMS
};

#define BOOT_PARAM_NAME_SIZE 24

/* These are the kernel's names for them, which recordings use too. */
extern const char boot_param_names[NR_BOOT_PARAMS][BOOT_PARAM_NAME_SIZE];

struct boot_param {
	bool given;	/* at least once, with a value that the kernel accepts */
	long number;	/* the value of a number or a boolean */
	char word[24];	/* the value of any other */
	char typed[96]; /* every use of it, as typed: what to take off the command line */
};

#endif
