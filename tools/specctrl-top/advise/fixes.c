// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes.h"

#include "advise/compose.h"
#include "lib/text.h"

void add_mitigation_fix(struct report *report, struct finding *finding)
{
	const struct machine *machine = &report->account.machine;
	const struct boot_param *spectre_v2 = &machine->boot[BOOT_SPECTRE_V2];

	if (first_clearing_state(machine) && machine->kernel.has_retbleed_stuff == YES)
		add_fix(finding,
			(struct fix){
				.id = "retbleed-stuff",
				.needs_reboot = true,
				.text = "Replace IBRS with retpolines and call depth tracking.",
				.boot_add = "retbleed=stuff",
				.boot_remove = say_joined(report, spectre_v2->typed, " ",
							  machine->boot[BOOT_RETBLEED].typed),
				.price = "security: it makes Retbleed far harder, where IBRS rules "
					 "it out",
				.undo = UNDO_BOOT,
			});
	/* Skylake's default is IBRS; so is that of the few others that Retbleed affects. */
	if (!first_clearing_state(machine) && !strcmp(spectre_v2->word, "ibrs"))
		add_fix(finding,
			(struct fix){
				.id = "default-mitigation",
				.needs_reboot = true,
				.text = "Let the kernel choose the mitigation for this processor.",
				.boot_remove = spectre_v2->typed,
				.price = "security: the kernel's default stands in for the IBRS "
					 "that was asked for",
				.undo = UNDO_BOOT,
			});
}

void add_move_fix(struct report *report, struct finding *finding, int victim,
		  const struct thread *thread)
{
	const struct machine *machine = &report->account.machine;
	struct cpuset elsewhere = machine->online, core = {};

	cpuset_add(&core, victim);
	machine_add_siblings(machine, &core);
	cpuset_remove(&elsewhere, &core);
	cpuset_remove(&elsewhere, &machine->isolated);
	if (cpuset_empty(&elsewhere))
		return;

	/* A per-CPU kernel thread, such as ksoftirqd/3, stays where it is: its work has to move. */
	if (!thread->tid || text_after(thread->comm, "ksoftirqd/") ||
	    text_after(thread->comm, "kworker/"))
		add_fix(finding, (struct fix){
					 .id = "move-work",
					 .text = say(report,
						     "Steer the sibling's interrupts and kernel "
						     "work to %s (/proc/irq/N/smp_affinity_list).",
						     say_cpus(report, &elsewhere)),
					 .price = "those CPUs take the load",
					 .undo = "steer them back",
				 });
	else
		add_fix(finding,
			(struct fix){
				.id = "move-work",
				.text = say(report, "Move %s to another core.", thread->comm),
				.command = say(report, "taskset -pc %s %d",
					       say_list(report, &elsewhere), thread->tid),
				.price = "it slows its new sibling instead, unless that is idle",
				.undo = say(report,
					    "taskset -pc LIST %d, with the list that the command "
					    "printed first",
					    thread->tid),
			});
}
