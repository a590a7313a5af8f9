// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the siblings busy or leaves them idle. The load is a loop of ours, or the user's command.
 */
#include <stdlib.h>

#include "lib/fail.h"
#include "run/measure/loop.h"
#include "run/measure/neighbour.h"
#include "run/measure/vary.h"

struct load {
	int cpu;
	struct loop *loop;
	struct child neighbour;
};

static struct load *loads;
static int nr_loads;
static bool has_neighbours;

#define for_each_load(load) for (struct load *load = loads; load < loads + nr_loads; load++)

static void end_neighbours(void)
{
	for_each_load(load)
		neighbour_end(&load->neighbour);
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
		neighbour_prepare(&load->neighbour, options->neighbour, load->cpu);
	has_neighbours = true;
	atexit(end_neighbours);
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
	for_each_load(load)
		(arm == HELD ? neighbour_run : neighbour_stop)(&load->neighbour);
}

static void set(const struct measurement *measurement, enum arm arm)
{
	if (has_neighbours) {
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

	if (!has_neighbours)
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
