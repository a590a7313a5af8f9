/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the register itself, to find drift: bits in which it differs from the kernel's cache. */
#ifndef SPECCTRL_MSR_READING_H
#define SPECCTRL_MSR_READING_H

#include <linux/jiffies.h>
#include <linux/percpu.h>
#include <linux/seqlock.h>

struct drift {
	u64 set;   /* in the register, and not in the cache */
	u64 clear; /* the reverse */
};

struct reading {
	bool taken;
	unsigned long when; /* jiffies */
	u64 hardware;
	struct drift drift;
	u64 mismatches;		 /* readings that showed drift */
	struct drift last_drift; /* from the latest of those */
};

/* Only its own CPU writes a slot, with interrupts off. */
struct reading_slot {
	unsigned long due; /* jiffies */
	u64 drifted;	   /* both halves of reading.drift */
	seqcount_t seq;
	struct reading reading;
};

DECLARE_PER_CPU(struct reading_slot, reading_slots);

static __always_inline bool reading_due(void)
{
	return time_is_before_eq_jiffies(__this_cpu_read(reading_slots.due));
}

static __always_inline u64 reading_drifted_bits(void)
{
	return __this_cpu_read(reading_slots.drifted);
}

void reading_take(void);
void reading_take_all(void);
void reading_get(unsigned int cpu, struct reading *reading);

#endif
