/* SPDX-License-Identifier: GPL-2.0-only */
/* What the peek programs report about each CPU, and about the idle driver. */
#ifndef PEEK_H
#define PEEK_H

#include <linux/types.h>

struct cpu_peek {
	__u64 cache;
	__u64 idle_state_field;
	__u32 apic_id;
	__u32 booted;
	__u32 pid; /* of the thread running there; 0 for the idle thread */
	__u32 tid;
	char comm[16];
};

struct enter_name {
	char text[48];
};

#endif
