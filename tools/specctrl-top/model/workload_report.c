// SPDX-License-Identifier: GPL-2.0-only
#include "model/workload_report.h"

#include <stdlib.h>

static void thread_report_free(struct thread_report *thread)
{
	free(thread->beside.list);
	free(thread->interrupts.list);
	free(thread->cpus);
}

void workload_report_free(struct workload_report *workload)
{
	if (!workload)
		return;
	for (size_t i = 0; i < workload->nr_summed; i++)
		thread_report_free(&workload->threads[i]);
	thread_report_free(&workload->all);
	free(workload->threads);
	free(workload->cpus);
	free(workload);
}

void sums_add(struct sums *sums, enum figure figure, struct span ns)
{
	if (figure != FIGURE_LONGEST_WAIT)
		span_add(&sums->ns[figure], ns);
	else if (ns.max > sums->ns[figure].max)
		sums->ns[figure] = ns;
}

void sums_add_all(struct sums *sums, const struct sums *more)
{
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		sums_add(sums, figure, more->ns[figure]);
}
