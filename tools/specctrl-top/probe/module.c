// SPDX-License-Identifier: GPL-2.0-only
#include "probe/module.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/text.h"
#include "model/kernel_family.h"
#include "model/spec_ctrl.h"

#define TABLE	    "sys/kernel/debug/x86/spec_ctrl_msrs"
#define MAX_COLUMNS 32

static void parse_cached(struct sample *sample, int cpu, char *text)
{
	struct cpu_sample *counts = &sample->cpus[cpu];

	counts->has_cache |= text_to_u64(text, 16, &counts->cache);
}

static void parse_siblings(struct sample *sample, int cpu, char *text)
{
	struct machine *machine = &sample->machine;
	struct cpuset siblings;

	if (cpuset_has(&machine->online, cpu))
		return;
	machine->cpus[cpu].booted = answer(!text_is(text, "?"));
	machine->cpus[cpu].paired |= text_is(text, "-");
	cpuset_parse_list(&siblings, text);
	cpuset_and(&siblings, &machine->present);
	for_each_cpu(sibling, &siblings)
		machine_pair(machine, cpu, sibling);
}

static bool is_same_but_for_spaces(const char *cell, const char *name)
{
	for (; *name; cell++, name++)
		if (*cell != (*name == ' ' ? '_' : *name))
			return false;
	return !*cell;
}

static void parse_now(struct sample *sample, int cpu, char *text)
{
	struct cpu_sample *counts = &sample->cpus[cpu];

	if (counts->traced)
		return;
	if (text_is(text, "running"))
		counts->state = STATE_RUNNING;
	if (text_is(text, "default"))
		counts->state = STATE_DEFAULT;
	/* The table has "_" for the space in a name such as "haltpoll idle". */
	for (int state = 0; state < sample->machine.nr_states; state++)
		if (is_same_but_for_spaces(text, sample->machine.states[state].name))
			counts->state = state;
}

static void parse_hardware(struct sample *sample, int cpu, char *text)
{
	struct reading *reading = &sample->cpus[cpu].hardware;

	reading->taken = text_to_u64(text, 16, &reading->value);
}

static void parse_age(struct sample *sample, int cpu, char *text)
{
	double seconds = strtod(text, NULL);

	if (seconds >= 0 && seconds < UINT32_MAX)
		sample->cpus[cpu].hardware.age_ns = (uint64_t)(seconds * NSEC_PER_SEC);
}

/* The module reports this too, but it is the kernel's own doing, and slows nothing. */
static bool is_left_clear_by_kernel(const struct machine *machine, const char *bit)
{
	return text_is(bit, "-IBRS") && machine->mode == MODE_IBRS &&
	       kernel_family(machine)->irq_entry_skips_ibrs;
}

static void parse_drift(struct sample *sample, int cpu, char *text)
{
	char *bit;

	while ((bit = strsep(&text, ",")))
		if ((*bit == '+' || *bit == '-') && !is_left_clear_by_kernel(&sample->machine, bit))
			sample->cpus[cpu].hardware.drifted |= spec_ctrl_bit(bit + 1);
}

static void parse_entries(struct sample *sample, int cpu, char *text)
{
	sample->cpus[cpu].has_entries = text_to_u64(text, 10, &sample->cpus[cpu].entries);
}

/* Each is a column of the table, and a file in each CPU's sysfs folder. */
static const struct cell {
	const char *name;
	void (*parse)(struct sample *sample, int cpu, char *text);
} cells[] = {
	{ "cached", parse_cached },	   { "siblings", parse_siblings }, { "now", parse_now },
	{ "hardware", parse_hardware },	   { "age", parse_age },	   { "drift", parse_drift },
	{ "idle_entries", parse_entries },
};

static char *next_word(char **rest)
{
	return strtok_r(NULL, " \t", rest);
}

static void parse_header(struct sample *sample, char *line, const struct cell *columns[MAX_COLUMNS])
{
	const char *enter = text_after(line, "# enter functions:");
	char *word;

	if (enter) {
		line += enter - line;
		for (int state = 0; state < sample->machine.nr_states && (word = next_word(&line));
		     state++)
			machine_name_enter(&sample->machine, state, word);
	} else if (text_after(line, "# cpu ")) {
		line += strlen("# cpu ");
		for (int i = 0; i < MAX_COLUMNS; i++) {
			word = next_word(&line);
			columns[i] = NULL;
			for_each_entry(cell, cells)
				if (word && text_is(word, cell->name))
					columns[i] = cell;
		}
	}
}

/* "CPU  3: 0x1 ...", or RHEL's "CPUs 0-3: 0x1", which also lists CPUs that are not present. */
static void parse_row(struct sample *sample, char *line,
		      const struct cell *const columns[MAX_COLUMNS])
{
	char *label = strsep(&line, ":"), *word;
	struct cpuset cpus;

	if (!line || cpuset_parse_list(&cpus, label + strspn(label, "CPUs ")))
		return;
	cpuset_and(&cpus, &sample->machine.present);
	for (int i = 0; i < MAX_COLUMNS && (word = next_word(&line)); i++)
		if (columns[i])
			for_each_cpu(cpu, &cpus)
				columns[i]->parse(sample, cpu, word);
}

static void parse_table(struct sample *sample, char *text)
{
	/* RHEL's has no header, and no column but the first. */
	const struct cell *columns[MAX_COLUMNS] = { &cells[0] };

	for_each_line(line, text) {
		if (*line == '#')
			parse_header(sample, line, columns);
		else if (text_after(line, "CPU"))
			parse_row(sample, line, columns);
	}
}

static bool read_sysfs(struct sample *sample, struct root *root)
{
	bool found = false;

	for_each_cpu(cpu, &sample->machine.present) {
		for_each_entry(cell, cells) {
			char *text = root_read(root, CPU_DIR "/cpu%d/spec_ctrl/%s", cpu,
					       cell->name);

			if (!text && !found)
				return false;
			found = true;
			if (text)
				cell->parse(sample, cpu, text);
		}
	}
	return found;
}

static bool read_table(struct sample *sample, struct root *root, const char *path)
{
	char *text = root_read(root, "%s", path);

	if (text)
		parse_table(sample, text);
	return text;
}

static bool is_loaded(struct root *root)
{
	return root_type(root, "sys/module/spec_ctrl_msrs");
}

/* A saved machine may have our table and no sys/module. */
static bool has_our_columns(const struct sample *sample)
{
	for_each_cpu(cpu, &sample->machine.present)
		if (sample->cpus[cpu].has_entries)
			return true;
	return false;
}

bool module_sample(struct sample *sample, struct root *root, bool hardware)
{
	struct source_status *status = &sample->sources[SOURCE_MODULE];

	hardware = hardware && read_table(sample, root, TABLE "_ipi");
	status->on = hardware || read_table(sample, root, TABLE "_idle") ||
		     read_table(sample, root, TABLE) || read_sysfs(sample, root);

	if (status->on && !is_loaded(root) && !has_our_columns(sample))
		text_set(status->hint, "The kernel's own spec_ctrl_msrs has only cached values, so "
				       "drift is not looked for: modprobe spec_ctrl_msrs, or use "
				       "--hardware.");
	else if (!status->on && !is_loaded(root))
		text_set(status->hint, "No module, so drift is not looked for: modprobe "
				       "spec_ctrl_msrs, or use --hardware.");
	else if (!status->on)
		text_set(status->hint, "The module is loaded, but only root may read it, so drift "
				       "is not looked for: run as root.");
	return hardware;
}
