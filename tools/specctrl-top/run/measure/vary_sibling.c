// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the siblings busy or leaves them idle. The load is a loop of ours, or the user's command.
 */
#include <signal.h>
#include <unistd.h>

#include "lib/fail.h"
#include "run/affinity.h"
#include "run/child.h"
#include "run/measure/guardian.h"
#include "run/measure/loop.h"
#include "run/measure/vary.h"

/* The command starts again whenever it ends well. */
#define REPEAT "while :; do /bin/sh -c \"$0\" </dev/null >/dev/null || exit; done"

struct load {
	int cpu;
	struct loop *loop;
	struct child neighbour;
};

static struct load *loads;
static int nr_loads;
static pid_t group; /* of all the neighbours, or 0 */
static bool released;

#define for_each_load(load) for (struct load *load = loads; load < loads + nr_loads; load++)

static void end_neighbours(void)
{
	kill(-group, SIGKILL);
}

static void fork_neighbour(struct load *load, char *command)
{
	char *argv[] = { "/bin/sh", "-c", REPEAT, command, NULL };

	child_fork(&load->neighbour, argv, -1);
	group = group ?: load->neighbour.pid;
	if (setpgid(load->neighbour.pid, group))
		fail(EX_OSERR, "cannot give the neighbour a process group: %m");
	affinity_pin(load->neighbour.pid, load->cpu);
}

static void prepare(const struct measurement *measurement, const struct machine *machine,
		    const struct options *options)
{
	loads = must_calloc(cpuset_count(&measurement->siblings), sizeof(*loads));
	for_each_cpu(cpu, &measurement->siblings)
		loads[nr_loads++].cpu = cpu;
	if (!options->neighbour)
		return;
	for_each_load(load)
		fork_neighbour(load, options->neighbour);
	guardian_start("neighbour-guard", end_neighbours);
}

static void check_neighbours(void)
{
	for_each_load(load) {
		int status = child_poll(&load->neighbour);

		if (status >= 0)
			fail(EX_OSERR, "the command of --neighbour ended with status %d", status);
	}
}

/* They are stopped and not ended between rounds, so that they need to warm up only once. */
static void set_neighbours(enum arm arm)
{
	check_neighbours();
	if (arm == HELD && !released) {
		for_each_load(load)
			child_release(&load->neighbour);
		released = true;
	}
	if (released)
		kill(-group, arm == HELD ? SIGCONT : SIGSTOP);
}

static void set(const struct measurement *measurement, enum arm arm)
{
	if (group) {
		set_neighbours(arm);
		return;
	}
	for_each_load(load) {
		if (load->loop)
			loop_stop(load->loop, NULL);
		load->loop = arm == HELD ? loop_start(LOOP_ARITHMETIC, load->cpu) : NULL;
	}
}

static void refuse(const struct measurement *measurement, enum arm arm)
{
	const char *siblings = cpuset_format(&measurement->siblings);

	if (!group)
		fail(EX_OSERR,
		     "our load could not keep CPU %s busy: is it outside our cpuset, or is our CPU "
		     "time limited?",
		     siblings);
	check_neighbours();
	fail(EX_OSERR,
	     "the command of --neighbour left CPU %s idle for most of the time; it must be busy, "
	     "and keep to the CPU that it is given",
	     siblings);
}

const struct variation vary_sibling = { prepare, set, refuse };
