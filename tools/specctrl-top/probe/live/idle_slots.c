// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/idle_slots.h"

#include <stdatomic.h>

#include "probe/live/program.h"

static bool try_read(const struct idle_slot *slots, int cpu, uint64_t (*now)(void),
		     struct cpu_sample *counts)
{
	uint32_t seq = READ_ONCE(slots[cpu].seq);
	struct idle_slot slot;
	uint64_t partner_clock, time;
	bool asleep;

	atomic_thread_fence(memory_order_acquire);
	slot = slots[cpu];
	asleep = clock_is_asleep(slot.clock);
	/* Every clock word is read before the time, so that none is from the future. */
	partner_clock = READ_ONCE(slots[slot.partner].clock);
	time = now();
	atomic_thread_fence(memory_order_acquire);
	if (seq & 1 || seq != READ_ONCE(slots[cpu].seq) ||
	    partner_clock != READ_ONCE(slots[slot.partner].clock))
		return false;

	counts->open_ns = asleep ? time - slot.since : 0;
	if (asleep)
		slot_exit(&slot, slot.state, time, partner_clock);
	for (int state = 0; state < NR_STATES; state++)
		counts->states[state] = (struct state_counts){
			.entries = slot.sums[state].entries,
			.asleep_ns = slot.sums[state].asleep_ns,
			.partner_ran_ns = slot.sums[state].partner_ran_ns,
		};
	counts->traced = true;
	counts->time_ns = time;
	counts->state = asleep ? (int)slot.state : STATE_RUNNING;
	counts->partner = (int)(asleep ? slot.partner : slot.sibling);
	if (counts->partner == cpu)
		counts->partner = -1;
	return true;
}

bool slots_read(const struct idle_slot *slots, int cpu, uint64_t (*now)(void),
		struct cpu_sample *counts)
{
	for (int tries = 0; program_retry_read(tries); tries++)
		if (try_read(slots, cpu, now, counts))
			return true;
	return false;
}
