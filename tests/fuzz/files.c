// SPDX-License-Identifier: GPL-2.0-only
/* The targets for single files of a running machine. A form feed parts one file from the next. */
#include "fuzz.h"
#include "lib/text.h"
#include "probe/live/counters.h"
#include "probe/live/task.h"
#include "probe/module.h"
#include "probe/read.h"

static void write_next(const char *path, char **rest)
{
	const char *text = strsep(rest, "\f") ?: "";

	fuzz_write(path, text, strlen(text));
}

/* Two cores, with CPU 3 offline and its core not known. */
static struct sample *blank_sample(void)
{
	struct cpu cpus[] = {
		{ .next_sibling = 1, .paired = true, .has_cpuidle = true },
		{ .next_sibling = 0, .paired = true, .has_cpuidle = true },
		{ .next_sibling = 2, .paired = true, .has_cpuidle = true },
		{ .next_sibling = 3 },
	};
	const struct machine machine = {
		.live = true,
		.mode = MODE_IBRS,
		.present = { { 0xf } },
		.online = { { 0x7 } },
		.nr_cpus = ARRAY_SIZE(cpus),
		.cpus = cpus,
		.driver = "intel_idle",
		.nr_states = 3,
		.states = { { "POLL" }, { "C1" }, { "C6" } },
	};
	struct sample *sample = sample_new(&machine);

	for_each_cpu(cpu, &machine.present)
		sample->cpus[cpu].watched = true;
	return sample;
}

/* Reads @path for each end of an interval of a second, and shows that. */
static void show_between(const char *path, char **rest,
			 void (*take)(struct sample *sample, struct root *root))
{
	struct sample *ends[] = { blank_sample(), blank_sample() };
	struct root *root = root_open(".");
	struct account account;

	for (int i = 0; i < ARRAY_SIZE(ends); i++) {
		write_next(path, rest);
		take(ends[i], root);
		ends[i]->time_ns = ends[i]->wall_ns = (i + 1) * NSEC_PER_SEC;
	}
	account_between(&account, ends[0], ends[1]);
	fuzz_show(&account);
	for_each_entry(end, ends)
		sample_free(*end);
	root_close(root);
}

static void take_table(struct sample *sample, struct root *root)
{
	module_sample(sample, root, false);
}

void fuzz_table(char *input, size_t size)
{
	show_between("sys/kernel/debug/x86/spec_ctrl_msrs", &input, take_table);
}

/* An empty /proc/stat is the system's failure, and no input to refuse. */
static void take_ticks(struct sample *sample, struct root *root)
{
	if (root_read(root, "proc/stat"))
		counters_sample_ticks(sample, root);
}

void fuzz_stat(char *input, size_t size)
{
	struct root *root = root_open(".");
	struct cpuset allowed;
	struct task task;

	write_next("proc/1/task/1/stat", &input);
	write_next("proc/1/task/1/status", &input);
	if (task_read(&task, root, 1, 1)) {
		assert(task.cpu >= 0 && task.cpu < CPU_LIMIT);
		fuzz_assert_printable(task.thread.comm);
		task_read_status(&task.thread, root, &allowed);
	}
	root_close(root);
	if (input)
		show_between("proc/stat", &input, take_ticks);
}

void fuzz_tuned(char *input, size_t size)
{
	struct sample *sample = blank_sample();
	struct machine *machine = &sample->machine;
	struct root *root = root_open(".");

	write_next("etc/tuned/active_profile", &input);
	write_next("etc/tuned/a/tuned.conf", &input);
	write_next("usr/lib/tuned/a/tuned.conf", &input);
	write_next("usr/lib/tuned/profiles/b/tuned.conf", &input);
	write_next("sos_commands/tuned/tuned-adm_active", &input);
	write_next("etc/tuned/tuned-main.conf", &input);
	write_next("etc/tuned/variables.conf", &input);
	write_next("etc/tuned/bootcmdline", &input);
	machine->live = false;
	machine->model = MODEL_SKYLAKE_X;
	read_tuned(machine, root);
	assert(machine->dma.tuned_limit_us >= LATENCY_UNKNOWN);
	for_each_cpu(cpu, &machine->online)
		assert(machine->cpus[cpu].resume_latency_us >= LATENCY_UNKNOWN);
	fuzz_assert_printable(machine->dma.tuned_profile);
	fuzz_assert_printable(machine->tuned.section);
	root_close(root);
	sample_free(sample);
}
