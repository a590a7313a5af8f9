// SPDX-License-Identifier: GPL-2.0-only
/* Weighs the cache, the latest reading and the idle state to say whether IBRS is really on. */
#include <linux/bitops.h>

#include "mode.h"
#include "row.h"

static bool was_booted(unsigned int cpu)
{
	return cpu_online(cpu) || cpu_data(cpu).initialized;
}

/* Going offline empties a CPU's sibling map and zeroes its core ID. Its APIC ID stays. */
static u32 core_of(unsigned int cpu)
{
	return cpu_physical_id(cpu) >> get_count_order(__max_threads_per_core);
}

static void list_siblings(struct row *row)
{
	unsigned int cpu;
	int len = 0;

	for_each_present_cpu(cpu) {
		if (core_of(cpu) == row->core && cpu != row->cpu && was_booted(cpu))
			len += scnprintf(row->siblings + len, sizeof(row->siblings) - len, "%s%u",
					 len ? "," : "", cpu);
	}
}

static enum evidence from_cache(struct row *row)
{
	row->ibrs = row->cached & SPEC_CTRL_IBRS;
	return OBSERVED;
}

static enum evidence from_reading(struct row *row)
{
	row->ibrs = row->reading.hardware & SPEC_CTRL_IBRS;
	return HARDWARE;
}

/* A kernel that clears IBRS when a CPU goes offline clears the cache too, unless it is patched. */
static enum evidence offline_evidence(struct row *row)
{
	if (row->cached & SPEC_CTRL_IBRS && default_effect() == MAY_CLEAR_IBRS)
		return NO_EVIDENCE;
	return from_cache(row);
}

static enum evidence judge_ibrs(struct row *row)
{
	const struct idle_record *idle = &row->idle;

	if (!row->booted)
		return NO_EVIDENCE;
	/* Only legacy IBRS comes and goes, so in other modes a reading stays true. */
	if (!legacy_ibrs())
		return row->reading.taken ? from_reading(row) : from_cache(row);
	if (!row->online)
		return offline_evidence(row);
	/* IBRS is on in the kernel and off in user mode, but the cache says on for both. */
	if (idle->state == RUNNING)
		return NO_EVIDENCE;

	if (!(row->cached & SPEC_CTRL_IBRS)) {
		if (idle->state != IN_DEFAULT_IDLE && idle->effect != CLEARS_IBRS)
			state_was_seen_to_clear(idle->state, idle->enter);
		return from_cache(row);
	}
	/* Before Linux 6.7 the idle code writes the register behind the cache's back. */
	if (idle->effect == CLEARS_IBRS) {
		row->ibrs = false;
		return INFERRED;
	}
	if (idle->effect == MAY_CLEAR_IBRS)
		return NO_EVIDENCE;
	return row->reading.drift.clear & SPEC_CTRL_IBRS ? from_reading(row) : from_cache(row);
}

/* Entries of unknown effect were not counted, which is right if the state has proved to clear. */
static bool entries_ibrs_known(const struct idle_record *idle)
{
	unsigned long unknown_states = idle->unknown_states;
	unsigned int state;

	for_each_set_bit(state, &unknown_states, RUNNING) {
		if (state == IN_DEFAULT_IDLE || !state_has_cleared(state))
			return false;
	}
	return true;
}

void row_get(struct row *row, unsigned int cpu, const struct idle_driver *driver)
{
	*row = (struct row){ .cpu = cpu, .driver = driver };
	row->online = cpu_online(cpu);
	row->booted = was_booted(cpu);
	row->core = core_of(cpu);
	row->cached = idle_record_get(cpu, &row->idle);
	reading_get(cpu, &row->reading);
	row->age = jiffies - row->reading.when;
	row->evidence = judge_ibrs(row);
	row->entries_ibrs_known = entries_ibrs_known(&row->idle);
	list_siblings(row);
}
