/* SPDX-License-Identifier: GPL-2.0-only */
/* A row is all that is known about one CPU at one moment, gathered without disturbing it. */
#ifndef SPECCTRL_ROW_H
#define SPECCTRL_ROW_H

#include "driver_copy.h"
#include "idle_probe.h"
#include "msr_reading.h"

enum evidence {
	NO_EVIDENCE,
	INFERRED,
	OBSERVED,
	HARDWARE
};

struct row {
	unsigned int cpu;
	bool online;
	bool booted;
	u32 core;
	char siblings[48];
	u64 cached;
	bool ibrs; /* unknown with NO_EVIDENCE */
	enum evidence evidence;
	bool entries_ibrs_known;
	unsigned long age; /* of the reading, in jiffies */
	struct reading reading;
	struct idle_record idle;
	const struct idle_driver *driver;
};

void row_get(struct row *row, unsigned int cpu, const struct idle_driver *driver);

#endif
