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
