// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes.h"

#include "lib/text.h"

void add_mitigation_fix(const struct report *report, struct finding *finding)
{
	const struct machine *machine = report->machine;
	const struct kernel_family *family = report->idle->family;
	/* spectre_v2=on leaves the choice to the kernel, and so can stay. */
	int forced = text_is(machine->boot[BOOT_SPECTRE_V2].word, "ibrs") ? BIT(BOOT_SPECTRE_V2) :
									    0;
	int remove = forced | (*machine->boot[BOOT_RETBLEED].typed ? BIT(BOOT_RETBLEED) : 0);
	struct fix fix = { FIX_RETBLEED_STUFF };

	/* Skylake's default is IBRS; so is that of the few others that Retbleed affects. */
	if (!skylake_states(machine) || kernel_ibrs_slows(machine) != YES ||
	    family->ibrs_only_on_request) {
		fix.id = FIX_DEFAULT_MITIGATION;
		fix_add_step(&fix, SETTING_BOOT_REMOVE, forced, 0, 0);
		if (forced)
			finding_add_fix(finding, &fix);
	} else if ((machine->kernel.has_retbleed_stuff ?: family->has_retbleed_stuff) == YES) {
		if (remove)
			fix_add_step(&fix, SETTING_BOOT_REMOVE, remove, 0, 0);
		fix_add_step(&fix, SETTING_BOOT_ADD, BOOT_RETBLEED, 0, 0);
		finding_add_fix(finding, &fix);
	}
}

void add_move_fix(const struct report *report, struct finding *finding, int tid)
{
	struct fix fix = { FIX_MOVE_WORK, .cpus = report->machine->online };
	struct cpuset cores = finding->cpus;

	machine_add_siblings(report->machine, &cores);
	cpuset_remove(&fix.cpus, &cores);
	cpuset_remove(&fix.cpus, &report->machine->isolated);
	if (tid)
		fix_add_step(&fix, SETTING_AFFINITY, tid, 0, 0);
	if (!cpuset_empty(&fix.cpus))
		finding_add_fix(finding, &fix);
}

void add_advice(struct finding *finding, enum fix_id id, bool needs_reboot)
{
	finding_add_fix(finding, &(struct fix){ id, needs_reboot });
}
