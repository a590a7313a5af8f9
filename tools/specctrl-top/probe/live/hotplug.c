// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/hotplug.h"

#include <unistd.h>

#include "lib/text.h"
#include "probe/describe.h"

#define CPUHP_OFFLINE 0

/* Under a storm of hotplug we go on with what we have, and the next sample reads it again. */
#define MAX_TRIES 50
#define PAUSE_US  10000

static uint64_t count_uevents(struct root *root)
{
	uint64_t count = 0;

	text_to_u64(root_read(root, "sys/kernel/uevent_seqnum"), 10, &count);
	return count;
}

void hotplug_start(struct hotplug *hotplug, struct root *root)
{
	hotplug->uevents = count_uevents(root);
}

static bool cpus_are_as_read(const struct machine *machine, struct root *root)
{
	struct cpuset online;

	cpuset_parse_list(&online, root_read(root, CPU_DIR "/online") ?: "");
	return cpuset_equal(&online, &machine->online);
}

/* Hotplug and loading a module send a uevent; a new idle driver need not. */
static bool may_have_changed(const struct hotplug *hotplug, const struct machine *machine,
			     struct root *root)
{
	return !text_is(root_read(root, CPU_DIR "/cpuidle/current_driver") ?: "none",
			machine->driver) ||
	       count_uevents(root) != hotplug->uevents || !cpus_are_as_read(machine, root);
}

/* Returns -1 on a kernel without CPU hotplug. */
static long read_state(struct root *root, int cpu)
{
	long state = -1;

	text_to_long(root_read(root, CPU_DIR "/cpu%d/hotplug/state", cpu), 10, &state);
	return state;
}

bool hotplug_cpu_is_dead(struct root *root, int cpu)
{
	return read_state(root, cpu) <= CPUHP_OFFLINE;
}

/* The number of CPUHP_ONLINE differs between kernels, but all CPUs that are there agree on it. */
static bool is_at_rest(const struct machine *machine, struct root *root)
{
	long online = -1;

	for_each_cpu(cpu, &machine->present) {
		long state = read_state(root, cpu);

		if (state <= CPUHP_OFFLINE)
			continue;
		if (online >= 0 && state != online)
			return false;
		online = state;
	}
	return true;
}

void hotplug_remember_cores(struct machine *machine, const struct machine *old)
{
	for (int cpu = 0; cpu < MIN(machine->nr_cpus, old->nr_cpus); cpu++) {
		if (cpuset_has(&machine->online, cpu) || !cpuset_has(&machine->present, cpu))
			continue;
		machine->cpus[cpu].booted = old->cpus[cpu].booted;
		machine->cpus[cpu].paired |= old->cpus[cpu].paired;
		for_each_sibling(sibling, old, cpu)
			if (cpuset_has(&machine->present, sibling))
				machine_pair(machine, cpu, sibling);
	}
}

bool hotplug_follow(struct hotplug *hotplug, struct machine *machine, struct root *root)
{
	if (!may_have_changed(hotplug, machine, root))
		return false;

	for (int try = 1; try <= MAX_TRIES; try++) {
		struct machine old = *machine;

		if (try < MAX_TRIES && !is_at_rest(machine, root)) {
			usleep(PAUSE_US);
			continue;
		}
		hotplug->uevents = count_uevents(root);
		machine_read_again(machine, root, &old);
		hotplug_remember_cores(machine, &old);
		machine_free(&old);
		if (is_at_rest(machine, root) && cpus_are_as_read(machine, root))
			return true;
	}
	hotplug->uevents = 0;
	return true;
}
