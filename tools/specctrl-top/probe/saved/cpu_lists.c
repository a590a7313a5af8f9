// SPDX-License-Identifier: GPL-2.0-only
#include "probe/saved/cpu_lists.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/saved/report.h"

#define MAX_COLUMNS 16

/* Where a CPU is. Any of these may be -1, for not known. */
struct place {
	long cpu, socket, core;
};

struct places {
	struct place *all;
	size_t count;
};

static struct place *add_place(struct places *places)
{
	places->all = must_grow(places->all, places->count, sizeof(*places->all));
	places->all[places->count] = (struct place){ -1, -1, -1 };
	return &places->all[places->count++];
}

static void parse_cpuinfo(struct places *places, char *text)
{
	struct place *place = NULL;

	for_each_line(value, text) {
		const char *key = text_trim(strsep(&value, ":"));

		if (value && text_is(key, "processor") && places->count < CPU_LIMIT) {
			place = add_place(places);
			text_to_long(text_trim(value), 10, &place->cpu);
		}
		if (value && place && text_is(key, "physical id"))
			text_to_long(text_trim(value), 10, &place->socket);
		if (value && place && text_is(key, "core id"))
			text_to_long(text_trim(value), 10, &place->core);
	}
}

/* "CPU NODE SOCKET CORE ...", and then a row for each CPU. */
static void parse_lscpu_table(struct places *places, char *text)
{
	char *header = strsep(&text, "\n"), *names[MAX_COLUMNS], *word;
	int count = 0;

	while (header && count < MAX_COLUMNS && (word = strtok_r(NULL, " ", &header)))
		names[count++] = word;
	for_each_line(line, text) {
		struct place *place;

		if (places->count == CPU_LIMIT)
			return;
		place = add_place(places);
		for (int i = 0; i < count && (word = strtok_r(NULL, " ", &line)); i++) {
			if (text_is(names[i], "CPU"))
				text_to_long(word, 10, &place->cpu);
			if (text_is(names[i], "SOCKET"))
				text_to_long(word, 10, &place->socket);
			if (text_is(names[i], "CORE"))
				text_to_long(word, 10, &place->core);
		}
	}
}

static bool lscpu_list(const char *lscpu, const char *key, struct cpuset *cpus)
{
	char list[4096];

	return text_field(lscpu, key, list, sizeof(list)) && strlen(list) < sizeof(list) - 1 &&
	       !cpuset_parse_list(cpus, list) && !cpuset_empty(cpus);
}

bool read_lscpu_cpus(struct machine *machine, struct root *root)
{
	const char *lscpu = read_saved_output(root, SAVED_LSCPU);
	struct cpuset online, offline;
	char text[16];
	long count;

	if (!lscpu_list(lscpu, "On-line CPU(s) list", &online))
		return false;
	machine->online = online;
	cpuset_or(&machine->present, &online);
	if (lscpu_list(lscpu, "Off-line CPU(s) list", &offline))
		cpuset_or(&machine->present, &offline);

	/* The offline CPUs are in this count, though a paste may have lost their line. */
	if (text_field(lscpu, "CPU(s)", text, sizeof(text)) && text_to_long(text, 10, &count))
		for (int cpu = 0; cpu < MIN(count, CPU_LIMIT); cpu++)
			cpuset_add(&machine->present, cpu);
	return true;
}

void read_cpuinfo_cpus(struct machine *machine, struct root *root)
{
	struct places places = {};

	parse_cpuinfo(&places, root_read(root, "proc/cpuinfo"));
	for (size_t i = 0; i < places.count; i++)
		if (places.all[i].cpu >= 0 && places.all[i].cpu < CPU_LIMIT)
			cpuset_add(&machine->present, (int)places.all[i].cpu);
	free(places.all);
}

static int compare_places(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	return (a->socket > b->socket) - (a->socket < b->socket) ?:
		       (a->core > b->core) - (a->core < b->core);
}

static bool is_placed(const struct machine *machine, const struct place *place)
{
	return place->socket >= 0 && place->core >= 0 && place->cpu >= 0 &&
	       place->cpu < machine->nr_cpus && cpuset_has(&machine->online, (int)place->cpu);
}

/* A CPU that is alone in a list stays unpaired, as the list may have been cut. */
static void pair_places(struct machine *machine, struct places *places)
{
	if (places->count)
		qsort(places->all, places->count, sizeof(*places->all), compare_places);
	for (size_t i = 1; i < places->count; i++) {
		const struct place *a = &places->all[i - 1], *b = &places->all[i];

		if (is_placed(machine, a) && is_placed(machine, b) && a->cpu != b->cpu &&
		    !compare_places(a, b) &&
		    !(machine->cpus[a->cpu].paired && machine->cpus[b->cpu].paired))
			machine_pair(machine, (int)a->cpu, (int)b->cpu);
	}
}

void read_listed_cores(struct machine *machine, struct root *root)
{
	struct places cpuinfo = {}, table = {};
	char text[16];
	long threads;

	parse_cpuinfo(&cpuinfo, root_read(root, "proc/cpuinfo"));
	pair_places(machine, &cpuinfo);
	parse_lscpu_table(&table, read_saved_output(root, SAVED_LSCPU_TABLE));
	pair_places(machine, &table);
	free(cpuinfo.all);
	free(table.all);

	if (text_field(read_saved_output(root, SAVED_LSCPU), "Thread(s) per core", text,
		       sizeof(text)) &&
	    text_to_long(text, 10, &threads) && threads < CPU_LIMIT)
		machine->threads_per_core = (int)threads;
	/* Older releases of lscpu round down, so that one offline CPU makes it 1. */
	if (machine->threads_per_core == 1 && cpuset_equal(&machine->online, &machine->present))
		for_each_cpu(cpu, &machine->online)
			machine->cpus[cpu].paired = true;
}
