/* SPDX-License-Identifier: GPL-2.0-only */
/* What kernel_state.bpf.c reports about each CPU, and about the idle driver. */
#ifndef CPU_STATE_H
#define CPU_STATE_H

#include <linux/types.h>

struct cpu_state {
	__u64 cache;
	__u64 idle_state_field;
	__u32 apic_id;
	__u32 booted;
	__u32 kernel_tid; /* of the thread running there; 0 for the idle thread */
	__u32 pid;	  /* these two are 0 outside the reader's pid namespace */
	__u32 tid;
	char comm[16];
};

struct enter_name {
	char text[48];
};

#endif
