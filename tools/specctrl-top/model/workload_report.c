// SPDX-License-Identifier: GPL-2.0-only
#include "model/workload_report.h"

#include <stdlib.h>

int workload_stalls(const struct workload_report *workload,
		    const struct stall *stalls[MAX_STALLS_REPORTED])
{
	int count = 0;

	for_each_stall(stall, &workload->time->times.stalls)
		if (count < MAX_STALLS_REPORTED && cpuset_has(&workload->scope, stall->cpu))
			stalls[count++] = stall;
	return count;
}

void workload_report_free(struct workload_report *workload)
{
	if (!workload)
		return;
	thread_groups_free(&workload->whole);
	thread_groups_free(&workload->threads);
	thread_groups_free(&workload->processes);
	thread_groups_free(&workload->tenants);
	free(workload->cpus);
	free(workload);
}
