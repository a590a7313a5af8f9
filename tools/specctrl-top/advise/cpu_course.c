// SPDX-License-Identifier: GPL-2.0-only
/* Follows each CPU's exposure through a run, since an episode tells only of the worst CPU. */
#include <stdlib.h>

#include "advise/course.h"
#include "advise/workload.h"
#include "lib/fail.h"

static void make_room(struct history *history, int nr_cpus)
{
	if (nr_cpus <= history->nr_cpus)
		return;
	history->cpus = must(reallocarray(history->cpus, nr_cpus, sizeof(*history->cpus)));
	while (history->nr_cpus < nr_cpus)
		history->cpus[history->nr_cpus++] = (struct cpu_course){};
}

void course_add_step(struct history *history, const struct report *step, struct moment from)
{
	make_room(history, step->account.nr_cpus);
	for_each_cpu(cpu, &step->victims) {
		struct cpu_course *of = &history->cpus[cpu];

		if (victim_suffers(step, cpu, FIGURE_EXPOSED) != YES)
			continue;
		if (!of->burst_exposed_ns || from.ns - of->burst_to.ns > LONGEST_PAUSE_NS) {
			of->burst_from = from;
			of->burst_exposed_ns = 0;
		}
		of->burst_to = history_end(history);
		of->burst_exposed_ns += victim_time(step, cpu, FIGURE_EXPOSED).min;
		if (of->burst_exposed_ns < step->threshold * MINUTE_NS)
			continue;
		course_add_episode(&of->course, of->burst_from, of->burst_to);
		of->course.cpu = cpu;
		if (report_victim(step, cpu)->tid)
			of->course.thread = *report_victim(step, cpu);
	}
}
