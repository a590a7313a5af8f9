// SPDX-License-Identifier: GPL-2.0-only
/* Reads SPEC_CTRL beside its cache, on the CPU that owns both. */
#include <linux/smp.h>

#include "mode.h"
#include "msr_reading.h"

/* In a guest each reading may cost a VM exit. */
#define READING_INTERVAL (HZ / 10)

DEFINE_PER_CPU(struct reading_slot, reading_slots);

/* Under legacy IBRS a context switch leaves these to the next return to user mode. */
static u64 lagging_bits(void)
{
	return legacy_ibrs() ? SPEC_CTRL_STIBP | SPEC_CTRL_SSBD : 0;
}

/* The bits of @may_be_clear count as drift only where the register has them set. */
static void take(u64 may_be_clear)
{
	struct reading_slot *slot = this_cpu_ptr(&reading_slots);
	struct reading *reading = &slot->reading;
	u64 cached = __this_cpu_read(x86_spec_ctrl_current);
	u64 hardware;

	slot->due = jiffies + READING_INTERVAL;
	/* A read that faults returns 0, which would pass for "off". */
	if (!has_spec_ctrl())
		return;
	rdmsrq(MSR_IA32_SPEC_CTRL, hardware);
	slot->drifted = (hardware ^ cached) & ~lagging_bits() & ~(may_be_clear & ~hardware);
	/* Follow drift at every idle entry, or its end could go unseen for a whole sleep. */
	if (slot->drifted)
		slot->due = jiffies;

	raw_write_seqcount_begin(&slot->seq);
	reading->taken = true;
	reading->when = jiffies;
	reading->hardware = hardware;
	reading->drift.set = slot->drifted & hardware;
	reading->drift.clear = slot->drifted & cached;
	if (slot->drifted) {
		reading->mismatches++;
		reading->last_drift = reading->drift;
	}
	raw_write_seqcount_end(&slot->seq);
}

/* Reads this CPU's register. Interrupts must be off. */
void reading_take(void)
{
	take(0);
}

/* RHEL 8 handles an interrupt from user mode without setting legacy IBRS. */
static void take_on_ipi(void *unused)
{
	take(legacy_ibrs() ? SPEC_CTRL_IBRS : 0);
}

/* Interrupts every online CPU. */
void reading_take_all(void)
{
	if (has_spec_ctrl())
		on_each_cpu(take_on_ipi, NULL, true);
}

void reading_get(unsigned int cpu, struct reading *reading)
{
	struct reading_slot *slot = per_cpu_ptr(&reading_slots, cpu);
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&slot->seq);
		*reading = slot->reading;
	} while (read_seqcount_retry(&slot->seq, seq));
}
