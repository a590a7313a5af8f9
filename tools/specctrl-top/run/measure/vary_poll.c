// SPDX-License-Identifier: GPL-2.0-only
/* Has the siblings poll or sleep, by disabling their idle states. Every governor obeys that. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "model/idle_states.h"
#include "run/measure/guardian.h"
#include "run/measure/loop.h"
#include "run/measure/setting.h"
#include "run/measure/vary.h"

/* Where there is a POLL state, it is the first. */
#define POLL BIT(0)

static struct machine found;
static struct cpuset siblings;

static const char *disable_file(int cpu, int state)
{
	static char path[80];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/cpuidle/state%d/disable", cpu,
		 state);
	return path;
}

/* It enables before it disables, so that the CPU always has a state to choose. */
static bool apply(int cpu, unsigned int disabled)
{
	unsigned int all = machine_states(&found, cpu);
	int error = 0;

	for_each_state(state, all & ~disabled)
		if (!setting_write(disable_file(cpu, state), "0"))
			error = errno;
	for_each_state(state, all & disabled)
		if (!setting_write(disable_file(cpu, state), "1"))
			error = errno;

	/* A sleeping CPU chooses its state anew only once it has been woken. */
	loop_stop(loop_start(LOOP_ARITHMETIC, cpu), NULL);
	errno = error;
	return !error;
}

static void put_back(void)
{
	for_each_cpu(cpu, &siblings)
		if (!apply(cpu, found.cpus[cpu].disabled))
			warning("cannot put CPU %d's idle states back as they were: %m", cpu);
}

static void prepare(const struct measurement *measurement, const struct machine *machine,
		    const struct options *options)
{
	siblings = measurement->siblings;
	for_each_cpu(cpu, &siblings) {
		if (!machine->cpus[cpu].has_cpuidle || machine->nr_states < 2 ||
		    !idle_state_polls(machine, 0))
			fail(EX_OSERR,
			     "cannot switch CPU %d between polling and sleep: that takes a cpuidle "
			     "driver with a POLL state, which idle=poll and idle=halt rule out",
			     cpu);
		setting_lock(disable_file(cpu, 0), "the sibling's idle states");
	}
	setting_read_locked(&found);
	for_each_cpu(cpu, &siblings)
		if (!cpuset_has(&found.online, cpu) || found.cpus[cpu].unreadable)
			fail(EX_OSERR,
			     "cannot read which of CPU %d's idle states are disabled, so they "
			     "could not be put back",
			     cpu);
	guardian_start("cpuidle-guard", put_back);
}

/* Asleep, a sibling keeps to the states that the user allows, or else to the shallowest. */
static void set(const struct measurement *measurement, enum arm arm)
{
	for_each_cpu(cpu, &siblings) {
		unsigned int asleep = found.cpus[cpu].disabled | POLL;

		if (!(machine_states(&found, cpu) & ~asleep))
			asleep &= ~BIT(1);
		if (!apply(cpu, arm == HELD ? ~POLL : asleep))
			fail(EX_OSERR, "cannot switch CPU %d's idle states: %m", cpu);
	}
}

static void refuse(const struct measurement *measurement, enum arm arm)
{
	if (arm == HELD)
		fail(EX_OSERR,
		     "CPU %s did not poll, though POLL was its only idle state; see whether "
		     "tuned or another program writes its cpuidle/state*/disable",
		     cpuset_format(&siblings));
	fail(EX_OSERR,
	     "CPU %s polls even with POLL disabled, as some governors do at a latency limit of 0; "
	     "raise that limit, or measure on another machine",
	     cpuset_format(&siblings));
}

const struct variation vary_poll = { prepare, set, refuse };
