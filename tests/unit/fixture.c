// SPDX-License-Identifier: GPL-2.0-only
#include "fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void fixture_machine(struct machine *machine, int nr_cpus, int threads)
{
	*machine = (struct machine){
		.live = true,
		.mode = MODE_IBRS,
		.model = MODEL_SKYLAKE_X,
		.guest = NO,
		.kernel = { .release = "6.12.0", .has_ibrs_off = YES, .ibrs_off = NO },
		.smt_control = "on",
		.nr_cpus = nr_cpus,
		.cpus = calloc(nr_cpus, sizeof(struct cpu)),
		.driver = "intel_idle",
		.nr_states = NR_SKYLAKE_STATES,
		.states = {
			[POLL] = { .name = "POLL" },
			[C1] = { .name = "C1", .latency_us = 2, .mwait = true },
			[C1E] = { .name = "C1E", .latency_us = 10, .mwait = true },
			[C6] = { .name = "C6", .latency_us = 133, .mwait = true },
			[STATE_DEFAULT] = { .name = "default", .mwait = true },
		},
		.dma = { .limit_us = LATENCY_ANY, .tuned_limit_us = LATENCY_ANY },
	};
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		cpuset_add(&machine->present, cpu);
		cpuset_add(&machine->online, cpu);
		machine->cpus[cpu] = (struct cpu){
			.next_sibling = cpu - cpu % threads + (cpu + 1) % threads,
			.paired = true,
			.booted = YES,
			.has_cpuidle = true,
			.resume_latency_us = LATENCY_ANY,
		};
	}
}

struct sample *fixture_sample(const struct machine *machine, uint64_t ns, bool traced)
{
	struct sample *sample = sample_new(machine);

	sample->time_ns = ns;
	sample->sources[SOURCE_BPF].on = traced;
	for_each_cpu(cpu, &machine->present) {
		struct cpu_sample *counts = &sample->cpus[cpu];
		int sibling = machine->cpus[cpu].next_sibling;

		counts->watched = true;
		counts->has_ticks = true;
		counts->traced = traced;
		counts->time_ns = ns;
		if (traced && sibling != cpu && machine->cpus[sibling].next_sibling == cpu)
			counts->partner = sibling;
	}
	return sample;
}

struct report *fixture_report(const struct sample *before, const struct sample *after)
{
	static const struct scope scope = { .all_cpus = true, .threshold = 0.05 };
	struct account interval;

	account_between(&interval, before, after);
	return report_new(&interval, &scope);
}

const struct finding *fixture_finding(const struct report *report, enum finding_id id)
{
	for (size_t i = 0; i < report->nr_findings; i++)
		if (report->findings[i]->id == id)
			return report->findings[i];
	return NULL;
}

int fixture_make_folder(void **state)
{
	*state = mkdtemp(strdup("/tmp/specctrl-unit-XXXXXX"));
	return !*state;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return remove(path);
}

int fixture_remove_folder(void **state)
{
	int err = nftw(*state, remove_one, 8, FTW_DEPTH | FTW_PHYS);

	free(*state);
	return err;
}

void fixture_write(const char *folder, const char *path, const char *text)
{
	char whole[512];
	FILE *file;

	snprintf(whole, sizeof(whole), "%s/%s", folder, path);
	for (char *slash = whole; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(whole, 0700);
		*slash = '/';
	}
	file = fopen(whole, "w");
	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}
