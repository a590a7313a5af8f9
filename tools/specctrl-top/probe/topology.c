// SPDX-License-Identifier: GPL-2.0-only
/* Which CPUs there are, and which of them share a core. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/read.h"
#include "probe/saved/cpu_lists.h"

static __noreturn void beyond_limit(struct root *root)
{
	fail(EX_DATAERR, "/%s names a CPU beyond %d, which is the limit", root_last_path(root),
	     CPU_LIMIT - 1);
}

/* Parses @text, the file that was last read. */
static bool parse_set(struct machine *machine, struct root *root, struct cpuset *set,
		      const char *text, int (*parse)(struct cpuset *set, const char *text))
{
	int err = parse(set, text ?: "");

	if (err == -ERANGE)
		beyond_limit(root);
	if (err)
		note_gap(machine, root, text);
	return text && !err;
}

static bool read_list(struct machine *machine, struct root *root, struct cpuset *set,
		      const char *name)
{
	const char *text = root_read(root, CPU_DIR "/%s", name);

	/* Older kernels print this for an empty nohz_full. */
	if (text && text_is(text, "(null)"))
		text = NULL;
	return parse_set(machine, root, set, text, cpuset_parse_list);
}

struct folder_search {
	struct root *root;
	struct cpuset *found;
};

static void add_cpu_folder(const char *name, void *arg)
{
	struct folder_search *search = arg;
	long cpu;

	if (!text_to_long(text_after(name, "cpu"), 10, &cpu))
		return;
	if (cpu >= CPU_LIMIT)
		beyond_limit(search->root);
	cpuset_add(search->found, (int)cpu);
}

static void read_sets(struct machine *machine, struct root *root)
{
	struct folder_search search = { root, &machine->present };
	bool have_online = read_list(machine, root, &machine->online, "online");
	bool have_present = read_list(machine, root, &machine->present, "present");
	struct cpuset nohz_full;

	if (!have_present)
		root_list(root, CPU_DIR, add_cpu_folder, &search);
	if (!machine->live && !(have_online && have_present)) {
		if (read_lscpu_cpus(machine, root)) {
			have_online = true;
			have_present = true;
		} else if (!have_online) {
			read_cpuinfo_cpus(machine, root);
		}
	}
	cpuset_or(&machine->present, &machine->online);
	machine->cpus_unlisted = !have_present;
	if (!have_present)
		note_gap(machine, root, root_read(root, CPU_DIR "/present"));

	if (!have_online)
		for_each_cpu(cpu, &machine->present)
			if (text_to_answer(root_read(root, CPU_DIR "/cpu%d/online", cpu)) != NO)
				cpuset_add(&machine->online, cpu);

	read_list(machine, root, &machine->isolated, "isolated");
	read_list(machine, root, &nohz_full, "nohz_full");
	cpuset_or(&machine->isolated, &nohz_full);
	cpuset_and(&machine->isolated, &machine->present);
}

static bool read_siblings(struct machine *machine, struct root *root, int cpu, struct cpuset *core)
{
	static const struct {
		const char *name;
		int (*parse)(struct cpuset *set, const char *text);
	} files[] = {
		{ "thread_siblings_list", cpuset_parse_list },
		{ "core_cpus_list", cpuset_parse_list },
		{ "thread_siblings", cpuset_parse_mask },
		{ "core_cpus", cpuset_parse_mask },
	};

	for_each_entry(file, files) {
		const char *text = root_read(root, CPU_DIR "/cpu%d/topology/%s", cpu, file->name);

		if (parse_set(machine, root, core, text, file->parse) && cpuset_has(core, cpu))
			return true;
	}
	return false;
}

/* The kernel makes the topology folder anew, with a new inode, each time a CPU comes online. */
static uint64_t read_plug_id(struct root *root, int cpu)
{
	int fd = root_open_file(root, CPU_DIR "/cpu%d/topology", cpu);
	struct stat status;
	uint64_t id;

	if (fd < 0)
		return 0;
	id = fstat(fd, &status) ? 0 : status.st_ino;
	close(fd);
	return id;
}

/* sos keeps only so many cpuN folders. Where there are none at all, none was left out. */
static void mark_unsaved(struct machine *machine, struct root *root)
{
	struct cpuset saved = {};
	struct folder_search search = { root, &saved };

	root_list(root, CPU_DIR, add_cpu_folder, &search);
	if (cpuset_empty(&saved))
		return;
	for_each_cpu(cpu, &machine->online)
		machine->cpus[cpu].unsaved = !cpuset_has(&saved, cpu);
}

void read_topology(struct machine *machine, struct root *root)
{
	int unpaired = -1;
	struct cpuset core;

	read_sets(machine, root);
	text_set(machine->smt_control, root_read(root, CPU_DIR "/smt/control"));

	machine->nr_cpus = cpuset_last(&machine->present) + 1;
	machine->cpus = must_calloc(machine->nr_cpus, sizeof(*machine->cpus));
	for (int cpu = 0; cpu < machine->nr_cpus; cpu++)
		machine->cpus[cpu] = (struct cpu){ .next_sibling = cpu,
						   .resume_latency_us = LATENCY_ANY };

	for_each_cpu(cpu, &machine->online) {
		machine->cpus[cpu].booted = YES;
		if (machine->live)
			machine->cpus[cpu].plug_id = read_plug_id(root, cpu);
		if (machine->cpus[cpu].paired || !read_siblings(machine, root, cpu, &core))
			continue;
		cpuset_and(&core, &machine->present);
		for_each_cpu(sibling, &core)
			machine_pair(machine, sibling, cpu);
	}

	if (!machine->live) {
		mark_unsaved(machine, root);
		read_listed_cores(machine, root);
	}

	for_each_cpu(cpu, &machine->online)
		if (unpaired < 0 && !machine->cpus[cpu].paired)
			unpaired = cpu;
	if (unpaired >= 0 && !machine->cpus[unpaired].unsaved)
		note_gap(machine, root,
			 root_read(root, CPU_DIR "/cpu%d/topology/thread_siblings_list", unpaired));
}
