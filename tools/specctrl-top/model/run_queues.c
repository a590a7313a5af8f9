// SPDX-License-Identifier: GPL-2.0-only
#include "model/run_queues.h"

struct run_queues find_run_queues(const struct report *report)
{
	const struct account *account = &report->account;
	struct run_queues found = { .cpu = -1 };
	struct cpuset unjudged = report->machine->online;

	for_each_cpu(cpu, &report->victims) {
		double ns = account->cpus[cpu].run_delay_ns;

		if (!ns || ns < NOISY * account->ns)
			continue;
		found.count++;
		if (ns > found.ns)
			found = (struct run_queues){ found.count, cpu, ns };
	}
	cpuset_remove(&unjudged, &report->victims);
	if (cpuset_empty(&unjudged) && account->pressure_ns &&
	    account->pressure_ns >= NOISY * account->ns)
		return (struct run_queues){ 1, -1, account->pressure_ns };
	return found;
}
