/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the emulator's ledger, through any CPU's /dev/cpu/N/msr. */
#ifndef RIG_LEDGER_H
#define RIG_LEDGER_H

#include <err.h>
#include <stdint.h>
#include <sysexits.h>
#include <unistd.h>

/* These, and the order of the fields, are those of qemu/spec_ctrl_model.c.inc. */
#define LEDGER_BASE 0x5c000000
#define LEDGER_CPUS 256

enum {
	NOW, /* reading it latches the totals below */
	SPEC_CTRL,
	SLEEPS,
	ASLEEP_ON,
	ASLEEP_OFF,
	EXPOSED,
	IBRS_ON,
	READS,
	WRITES,
	FIELDS
};

static inline uint64_t ledger_read(int msr, long cpu, int field)
{
	uint64_t value;

	if (pread(msr, &value, sizeof(value), LEDGER_BASE | cpu << 8 | field) < 0)
		err(EX_UNAVAILABLE, "no ledger here; it exists only in the rig's guests");
	return value;
}

#endif
