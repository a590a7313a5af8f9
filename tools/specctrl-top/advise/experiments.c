// SPDX-License-Identifier: GPL-2.0-only
/* Finds which findings measure can put a cost on, and a core on which that would disturb nobody. */
#include "advise/findings.h"
#include "advise/fixes/cores.h"

static bool can_switch_ibrs(const struct report *report, const struct finding *finding)
{
	const struct kernel *kernel = &report->machine->kernel;
	unsigned int covered = idle_module_states(report->idle);

	return kernel->loads_modules != NO && kernel->runs_modules != NO && covered &&
	       finding->states & covered;
}

static enum vary vary_for(const struct report *report, const struct finding *finding)
{
	const struct machine *machine = report->machine;

	if (finding->id == FINDING_IDLE_IBRS && !finding->over && can_switch_ibrs(report, finding))
		return VARY_IBRS;
	if (finding->id == FINDING_BUSY_SIBLING)
		return VARY_SIBLING;
	if (finding->id == FINDING_POLLING_SIBLING && machine->nr_states > 1 &&
	    idle_state_polls(machine, 0))
		return VARY_POLL;
	if (finding->id == FINDING_TASK_SSBD &&
	    !(finding->present.mask & BIT(CAUSE_BOOT_PARAMETER)))
		return VARY_SSBD;
	return NR_VARIES;
}

static bool suits(const struct report *report, enum vary vary, int cpu)
{
	bool has_sibling = false;

	if (!core_is_free(report, cpu))
		return false;
	for_each_sibling(sibling, report->machine, cpu) {
		if (!report_is_online(report, sibling))
			continue;
		if (vary == VARY_IBRS && idle_can_clear(report->idle, sibling) != NO)
			return false;
		has_sibling = true;
	}
	return has_sibling || vary == VARY_SSBD;
}

/* The last CPUs are tried first, as much of the kernel's own work lands on the first. */
static int find_cpu(const struct report *report, enum vary vary)
{
	int cpu = report->account.ns ? report->machine->nr_cpus - 1 : -1;

	while (cpu >= 0 && !(report_is_online(report, cpu) && suits(report, vary, cpu)))
		cpu--;
	return cpu;
}

void find_experiments(struct report *report)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		struct finding *finding = report->findings[i];
		enum vary vary = vary_for(report, finding);

		if (vary != NR_VARIES)
			finding->experiment = (struct experiment_plan){ true, vary,
									find_cpu(report, vary) };
	}
}
