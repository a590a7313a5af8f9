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
	u32 core = core_of(row->cpu);
	unsigned int cpu;
	int len = 0;

	for_each_present_cpu(cpu) {
		if (core_of(cpu) == core && cpu != row->cpu && was_booted(cpu))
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

static enum evidence judge_ibrs(struct row *row)
{
	const struct watch *watch = &row->watch;

	if (!row->booted)
		return NO_EVIDENCE;
	/* Only legacy IBRS comes and goes, so in other modes a reading stays true. */
	if (!legacy_ibrs())
		return row->reading.taken ? from_reading(row) : from_cache(row);
	if (!row->online)
		return from_cache(row);
	/* On in the kernel and off in user mode, and the cache says on for both. */
	if (watch->place == RUNNING)
		return NO_EVIDENCE;

	if (!(row->cached & SPEC_CTRL_IBRS)) {
		if (watch->place != IN_DEFAULT_IDLE && watch->effect != CLEARS_IBRS)
			clearing_observed(watch->place, watch->enter);
		return from_cache(row);
	}
	/* Before Linux 6.7 the idle code writes the register behind the cache's back. */
	if (watch->effect == CLEARS_IBRS) {
		row->ibrs = false;
		return INFERRED;
	}
	if (watch->effect == MAY_CLEAR_IBRS)
		return NO_EVIDENCE;
	return row->reading.drift.clear & SPEC_CTRL_IBRS ? from_reading(row) : from_cache(row);
}

/* Entries of unknown effect were not counted, which is right if the state has proved to clear. */
static bool entries_ibrs_known(const struct watch *watch)
{
	unsigned long unsure = watch->unsure;
	unsigned int place;

	for_each_set_bit(place, &unsure, RUNNING) {
		if (place == IN_DEFAULT_IDLE || !READ_ONCE(clearing.known[place]))
			return false;
	}
	return true;
}

void row_get(struct row *row, unsigned int cpu, const struct idle_driver *driver)
{
	*row = (struct row){ .cpu = cpu, .driver = driver };
	row->online = cpu_online(cpu);
	row->booted = was_booted(cpu);
	row->cached = watch_get(cpu, &row->watch);
	reading_get(cpu, &row->reading);
	row->age = jiffies - row->reading.when;
	row->evidence = judge_ibrs(row);
	row->entries_ibrs_known = entries_ibrs_known(&row->watch);
	list_siblings(row);
}
