// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/cores.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "lib/utf8.h"
#include "view/screen/marks.h"

static const struct sort sorts[] = {
	{ "exposed", "exposed", true },
	{ "cpu", "CPU", false },
	{ "busy", "busy", true },
	{ "kernel", "kernel time", true },
	{ "idle_ibrs_on", "idle with IBRS on", true },
	{ "idle_rate", "idle entries", true },
	{ "thread", "thread", false },
};

const int nr_sorts = ARRAY_SIZE(sorts);

const struct sort *cores_sort(const struct cores *cores)
{
	static const struct sort by_sharing = { "shared", "shared", true };

	return !cores->sort && cores->by_sharing ? &by_sharing : &sorts[cores->sort];
}

/* Shares are compared as they are shown, or rows that look alike would keep changing places. */
static struct span magnitude(const struct value *value)
{
	struct span span = value->type == VALUE_BOUNDS ? value->bounds :
							 span_exactly(value->number);

	return (struct span){ round(1000 * span.min), round(1000 * span.max) };
}

static bool is_known(const struct value *value)
{
	return value->type != VALUE_UNKNOWN && value->type != VALUE_ABSENT;
}

/* Negative if @a goes first. What has no value goes last, whichever way the rest run. */
static int compare_values(const struct value *a, const struct value *b, bool falling)
{
	struct span x = magnitude(a), y = magnitude(b);
	int order = (x.min > y.min) - (x.min < y.min) ?: (x.max > y.max) - (x.max < y.max);

	if (!is_known(a) || !is_known(b))
		return is_known(b) - is_known(a);
	if (a->type == VALUE_TEXT)
		order = strcasecmp(a->text, b->text);
	return falling ? -order : order;
}

static int compare_cores(const void *first, const void *second, void *cores)
{
	const struct core *a = first, *b = second;

	return compare_values(&a->key, &b->key, cores_falling(cores)) ?: a->cpus[0] - b->cpus[0];
}

static int compare_cpus(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static struct span harm_to(const struct report *report, int cpu)
{
	const struct cpu_time *time = &report->account.cpus[cpu];

	return ibrs_is_in_play(report) ? time->exposed : time->shared;
}

static bool is_worse(const struct report *report, int cpu, int than)
{
	struct span a = harm_to(report, cpu), b = harm_to(report, than);

	if (!cpuset_has(&report->victims, cpu) || !cpuset_has(&report->victims, than))
		return cpuset_has(&report->victims, cpu);
	return a.min > b.min || (a.min == b.min && a.max > b.max);
}

static struct core gather(const struct report *report, int first, int *cpus)
{
	struct core core = { .cpus = cpus, .nr_cpus = 1, .worst = first };

	cpus[0] = first;
	for_each_sibling(sibling, report->machine, first)
		cpus[core.nr_cpus++] = sibling;
	qsort(cpus, core.nr_cpus, sizeof(*cpus), compare_cpus);
	for (int i = 1; i < core.nr_cpus; i++)
		if (is_worse(report, cpus[i], core.worst))
			core.worst = cpus[i];
	return core;
}

static void count_in(struct cores *cores, const struct report *report, const struct core *core)
{
	enum answer harmed = cores->by_sharing ?
				     cpu_is_shared(report, core->worst) :
				     over_threshold(report, harm_to(report, core->worst));
	struct tally *tally = &cores->tally;

	tally->total++;
	if (cpuset_has(&report->victims, core->worst)) {
		tally->harmed += harmed == YES;
		tally->maybe_harmed += harmed == UNKNOWN;
	}
	tally->most_threads = MAX(tally->most_threads, core->nr_cpus);
	for (int i = 0; i < core->nr_cpus; i++) {
		unsigned int mask = marks_of(report, core->cpus[i]);
		const char *name = report->account.cpus[core->cpus[i]].thread.comm;

		cores->longest_name = MAX(cores->longest_name, utf8_width(name));
		tally->marks |= mask;
		tally->most_marks = MAX(tally->most_marks, __builtin_popcount(mask));
	}
}

/* A list of CPUs, the name of a mark or its first word, or else any part of a thread's name. */
static bool matches(const struct report *report, int cpu, const char *filter)
{
	struct value thread = column_find("thread")->get(report, cpu);
	struct cpuset cpus;

	if (!cpuset_parse_list(&cpus, filter))
		return cpuset_has(&cpus, cpu);
	for (int i = 0; i < nr_marks; i++)
		if (!strncasecmp(marks[i].name, filter,
				 MAX(strlen(filter), strcspn(marks[i].name, " "))) &&
		    marks[i].applies(report, cpu))
			return true;
	return thread.type == VALUE_TEXT && strcasestr(thread.text, filter);
}

static bool passes(const struct report *report, const struct core *core, const char *filter)
{
	for (int i = 0; *filter && i < core->nr_cpus; i++)
		if (matches(report, core->cpus[i], filter))
			return true;
	return !*filter;
}

/* Inverting a sort turns the list over; it does not change which thread speaks for a core. */
static struct value key_of(const struct report *report, const struct core *core,
			   const struct sort *sort)
{
	const struct column *column = column_find(sort->column);
	struct value key = column->get(report, core->worst);

	for (int i = 0; i < core->nr_cpus && !text_is(sort->column, "exposed"); i++) {
		struct value value = column->get(report, core->cpus[i]);

		if (compare_values(&value, &key, sort->falling) < 0)
			key = value;
	}
	return key;
}

static bool has_cpu(const struct core *core, int cpu)
{
	return bsearch(&cpu, core->cpus, core->nr_cpus, sizeof(cpu), compare_cpus);
}

static void find_selection(struct cores *cores)
{
	cores->selected = 0;
	for (int i = 1; i < cores->count; i++)
		if (cores->chosen_cpu < 0 ?
			    compare_cores(&cores->list[i], &cores->list[cores->selected], cores) <
				    0 :
			    has_cpu(&cores->list[i], cores->chosen_cpu))
			cores->selected = i;
}

void cores_list(struct cores *cores, const struct report *report, bool by_number)
{
	int nr_cpus = report->machine->nr_cpus, used = 0;
	struct cpuset done = {};

	cores_free(cores);
	cores->list = must_calloc(nr_cpus, sizeof(*cores->list));
	cores->cpus = must_calloc(nr_cpus, sizeof(*cores->cpus));
	cores->count = 0;
	cores->by_sharing = !ibrs_is_in_play(report);
	cores->tally = (struct tally){};

	for_each_cpu(cpu, &report->shown) {
		struct core core;

		if (cpuset_has(&done, cpu))
			continue;
		core = gather(report, cpu, cores->cpus + used);
		used += core.nr_cpus;
		for (int i = 0; i < core.nr_cpus; i++)
			cpuset_add(&done, core.cpus[i]);
		count_in(cores, report, &core);
		core.key = key_of(report, &core, cores_sort(cores));
		if (passes(report, &core, cores->filter))
			cores->list[cores->count++] = core;
	}
	if (!by_number)
		qsort_r(cores->list, cores->count, sizeof(*cores->list), compare_cores, cores);
	find_selection(cores);
}

void cores_free(struct cores *cores)
{
	free(cores->list);
	free(cores->cpus);
}

void cores_move(struct cores *cores, int by)
{
	if (!cores->count)
		return;
	cores->selected = MAX(MIN(cores->selected + by, cores->count - 1), 0);
	cores->chosen_cpu = cores->list[cores->selected].cpus[0];
}
