// SPDX-License-Identifier: GPL-2.0-only
#include "record/parse.h"

#include "lib/fail.h"
#include "record/qos_owners.h"
#include "record/sleeps.h"
#include "record/workload.h"

static bool read_cpus(const struct field *fields, struct rows rows, struct json_object *parent,
		      struct damage *damage)
{
	struct json_object *cpus = json_object_object_get(parent, "cpus");

	if (!cpus)
		damaged(damage, "is missing");
	return (cpus && fields_read(fields, rows, cpus, damage)) || damaged_in(damage, "cpus");
}

static bool check_present(const struct machine *machine, struct cpuset cpus, const char *as,
			  struct damage *damage)
{
	cpuset_remove(&cpus, &machine->present);
	return cpuset_empty(&cpus) ||
	       damaged(damage, "has CPU %d %s but not present", cpuset_first(&cpus), as);
}

/* If no CPU is led to twice, then every ring leads back to where it began. */
static bool check_rings(const struct machine *machine, struct damage *damage)
{
	struct cpuset led_to = {};

	for (int cpu = 0; cpu < machine->nr_cpus; cpu++) {
		int next = machine->cpus[cpu].next_sibling;

		if (next >= machine->nr_cpus || cpuset_has(&led_to, next) ||
		    (next != cpu && !cpuset_has(&machine->present, next)))
			return damaged(damage, "has an impossible sibling, %d, for CPU %d", next,
				       cpu);
		cpuset_add(&led_to, next);
	}
	return true;
}

static bool check_states(const struct machine *machine, struct damage *damage)
{
	for (int state = 0; state < machine->nr_states; state++)
		if (!*machine->states[state].name)
			return damaged(damage, "has no name for idle state %d", state);
	for (int cpu = 0; cpu < machine->nr_cpus; cpu++)
		if (machine->cpus[cpu].has_cpuidle && !machine->nr_states)
			return damaged(damage, "has cpuidle on CPU %d, but no idle state", cpu);
	return true;
}

/* Release 0.1.0 left its rings in any order, and had only the name to tell an ACPI state by. */
static void migrate(struct machine *machine)
{
	struct cpuset sorted = {};

	for (int cpu = 0; cpu < machine->nr_cpus; cpu++) {
		if (cpuset_has(&sorted, cpu))
			continue;
		machine_sort_siblings(machine, cpu);
		for_each_sibling(sibling, machine, cpu)
			cpuset_add(&sorted, sibling);
	}
	for (int state = 0; state < machine->nr_states; state++)
		machine->states[state].from_acpi |= state_name_is_acpi(machine->states[state].name);
}

bool parse_machine(struct machine *machine, struct json_object *object, struct damage *damage)
{
	machine_free(machine);
	if (!fields_read(machine_fields, ROWS(machine, 1), object, damage))
		return false;
	machine->nr_cpus = cpuset_last(&machine->present) + 1;
	machine->cpus = must_calloc(machine->nr_cpus, sizeof(*machine->cpus));

	if (!read_cpus(cpu_fields, ROWS(machine->cpus, machine->nr_cpus), object, damage) ||
	    !check_present(machine, machine->online, "online", damage) ||
	    !check_present(machine, machine->isolated, "isolated", damage) ||
	    !check_rings(machine, damage) || !check_states(machine, damage))
		return false;
	migrate(machine);
	return qos_owners_read_text(&machine->dma, object, damage);
}

static bool check_order(const struct sample *sample, const struct sample *earlier,
			struct damage *damage)
{
	if (sample->time_ns <= earlier->time_ns)
		return damaged(damage, "is no later than the one before it");

	for (int cpu = 0; cpu < MIN(sample->machine.nr_cpus, earlier->machine.nr_cpus); cpu++) {
		const struct cpu_sample *now = &sample->cpus[cpu], *was = &earlier->cpus[cpu];

		if (!now->traced || !was->traced)
			continue;
		if (now->time_ns <= was->time_ns)
			return damaged(damage, "is no later on CPU %d than the one before it", cpu);
		/* The tracer's counts outlive hotplug and a change of driver. */
		for_each_state(state, ALL_STATES)
			if ((int64_t)(now->states[state].entries - was->states[state].entries) < 0)
				return damaged(damage,
					       "has fewer idle entries on CPU %d than before", cpu);
	}
	return true;
}

bool parse_stamp(struct stamp *stamp, struct json_object *object, struct damage *damage)
{
	struct sample sample = {};
	bool good = fields_read(sample_fields, ROWS(&sample, 1), object, damage);

	*stamp = stamp_of(&sample);
	return good;
}

bool parse_rest_of_sample(struct sample *sample, const struct sample *earlier,
			  struct json_object *object, struct damage *damage)
{
	int nr_cpus = sample->machine.nr_cpus;

	if (!fields_read(sample_fields, ROWS(sample, 1), object, damage))
		return false;
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		if (sample->cpus[cpu].partner >= nr_cpus)
			return damaged(damage, "has an impossible partner, %d, for CPU %d",
				       sample->cpus[cpu].partner, cpu);
	return (!earlier || earlier->run != sample->run || check_order(sample, earlier, damage)) &&
	       workload_read(sample, json_object_object_get(object, "workload"), damage) &&
	       sleeps_read(sample, json_object_object_get(object, "sleeps"), damage);
}

bool parse_sample(struct sample *sample, const struct sample *earlier, struct json_object *object,
		  struct damage *damage)
{
	/* What is wrong with the sample as a whole is told first. */
	return fields_read(sample_fields, ROWS(sample, 1), object, damage) &&
	       read_cpus(cpu_sample_fields, ROWS(sample->cpus, sample->machine.nr_cpus), object,
			 damage) &&
	       parse_rest_of_sample(sample, earlier, object, damage);
}
