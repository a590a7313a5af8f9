// SPDX-License-Identifier: GPL-2.0-only
/* Each kind of finding in a sentence, with who suffers and who holds IBRS. */
#include <inttypes.h>

#include "model/spec_ctrl.h"
#include "view/findings/neighbour_text.h"
#include "view/findings/finding_text.h"

static const char *say_where(const struct report *report, const struct finding *finding)
{
	const char *states = say_states(finding->states_of, finding->states);

	if (states_are_missing(report->machine) || !finding->states)
		return "";
	return say(finding->states == BIT(STATE_DEFAULT) ? " in the kernel's %s loop" : " in %s",
		   states);
}

static const char *say_over(const struct finding *finding)
{
	return finding->over ? " That has since stopped." : "";
}

static struct finding_text idle_ibrs_text(const struct report *report, const struct finding *f)
{
	const char *victims = say_cpus(&f->cpus), *siblings = say_cpus(&f->siblings);

	if (f->verdict != VERDICT_AFFECTED)
		return (struct finding_text){
			say("%s can reach no idle state that clears IBRS.", siblings),
			say("%s, whenever busy beside an idle sibling", victims),
			say("%s, able to idle only%s with IBRS on", siblings, say_where(report, f)),
		};
	return (struct finding_text){
		say("%s ran beside an idle sibling that held IBRS, %sfor %s of the time.%s",
		    say_who(report, victims),
		    cpuset_count(&f->cpus) == 1 ? "" : say("CPU %d ", f->victim),
		    say_share(report, f->ns), say_over(f)),
		say_victims(report, f),
		say("%s, idle%s with IBRS on", siblings, say_where(report, f)),
	};
}

static struct finding_text offline_ibrs_text(const struct report *report, const struct finding *f)
{
	const char *sibling = say("%s, offline with IBRS on%s", say_cpus(&f->siblings),
				  cpuset_has(&report->idle->short_of_threads, f->victim) ?
					  " (sysfs does not say which core an offline CPU is on)" :
					  "");

	if (f->verdict != VERDICT_AFFECTED)
		return (struct finding_text){
			say("%s went offline with IBRS on.", say_cpus(&f->siblings)),
			say("%s, whenever busy", say_cpus(&f->cpus)),
			sibling,
		};
	return (struct finding_text){
		say("%s ran beside an offline sibling that held IBRS, for %s of the time.%s",
		    say_who(report, say("CPU %d", f->victim)), say_share(report, f->ns),
		    say_over(f)),
		say_victims(report, f),
		sibling,
	};
}

static const char *say_bits(uint64_t bits, const char *how)
{
	char names[96];

	spec_ctrl_names(names, sizeof(names), bits);
	return bits ? say("%s %s", names, how) : NULL;
}

static struct finding_text drift_text(const struct report *report, const struct finding *f)
{
	const struct reading *reading = &f->reading;
	uint64_t set = reading->drifted & reading->value, lost = reading->drifted & ~reading->value;
	const char *what = say_joined(say_bits(set, "set"), " and ", say_bits(lost, "clear"));
	const char *siblings = say_cpus(&f->siblings);
	const char *victim = f->victim < 0 ? NULL : say_victims(report, f);

	if (f->over)
		return (struct finding_text){
			say("%s: the register had %s against the kernel's will, %s. The last "
			    "reading does not show that, but whatever caused it is still there.",
			    siblings, what,
			    set ? "which slowed the core" : "so a mitigation was lost"),
			victim,
			say("%s, which read %#" PRIx64, siblings, reading->value),
		};
	return (struct finding_text){
		say("%s: the register has %s against the kernel's will, %s.", siblings, what,
		    set ? "which slows the core" : "so a mitigation is lost"),
		victim,
		say("%s, reading %#" PRIx64 " as of %.1f s ago", siblings, reading->value,
		    (double)reading->age_ns / NSEC_PER_SEC),
	};
}

static struct finding_text guest_ibrs_text(const struct report *report, const struct finding *f)
{
	const struct guest_time *guest = &report->account.cpus[f->sibling].guest;

	return (struct finding_text){
		say("CPU %d's sibling %s %s. Going by those samples, CPU %d ran beside the guest's "
		    "IBRS for %s of the time.",
		    f->victim, guest->vcpu_gone ? "ran" : "runs", say_vcpu(&guest->vcpu), f->victim,
		    say_share(report, f->ns)),
		say_victims(report, f),
		say("%s, %s in guest mode", say_running(report, &f->siblings, f->sibling),
		    say_share(report, guest->ns)),
	};
}

static struct finding_text kernel_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		say("CPU %d ran beside a sibling that was in the kernel, with IBRS on, for %s of "
		    "the time.",
		    f->victim, say_share(report, f->ns)),
		say_victims(report, f),
		say("%s, %s in the kernel", say_running(report, &f->siblings, f->sibling),
		    say_share(report, report->account.cpus[f->sibling].kernel)),
	};
}

static struct finding_text self_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		"This kernel keeps legacy IBRS on in user space, so every busy thread slows "
		"itself.",
		"every thread",
	};
}

static struct finding_text forced_ibrs_text(const struct report *report, const struct finding *f)
{
	return (struct finding_text){
		say("The kernel switches IBRS on at each entry, which %s does not need. Whether "
		    "that slows a sibling here is not known.",
		    report->machine->amd ? "an AMD processor" : "a processor with eIBRS"),
	};
}

static struct finding_text control_text(const struct report *report, const struct finding *f)
{
	const struct thread_report *thread = f->contention.worst;
	const char *comm = thread ? thread->actor->thread.comm :
				    report_victim(report, f->victim)->comm;

	return (struct finding_text){
		say(f->id == FINDING_TASK_SSBD ?
			    "SSBD is on for %s, and makes loads wait for earlier stores." :
			    "STIBP is on for %s, and limits indirect branch prediction.",
		    comm),
		thread ? say_crowded(f) : say_victims(report, f),
	};
}

static const struct {
	const char *id;
	struct finding_text (*write)(const struct report *report, const struct finding *finding);
} findings[NR_FINDINGS] = {
	[FINDING_IDLE_IBRS] = { "idle-ibrs", idle_ibrs_text },
	[FINDING_OFFLINE_IBRS] = { "offline-ibrs", offline_ibrs_text },
	[FINDING_MSR_DRIFT] = { "msr-drift", drift_text },
	[FINDING_GUEST_IBRS] = { "guest-ibrs", guest_ibrs_text },
	[FINDING_KERNEL_IBRS] = { "kernel-ibrs", kernel_ibrs_text },
	[FINDING_SELF_IBRS] = { "self-ibrs", self_ibrs_text },
	[FINDING_FORCED_IBRS] = { "forced-ibrs", forced_ibrs_text },
	[FINDING_TASK_SSBD] = { "task-ssbd", control_text },
	[FINDING_TASK_STIBP] = { "task-stibp", control_text },
	[FINDING_BUSY_SIBLING] = { "busy-sibling", neighbour_finding_text },
	[FINDING_POLLING_SIBLING] = { "polling-sibling", neighbour_finding_text },
	[FINDING_SIBLING_IRQ] = { "sibling-irq", neighbour_finding_text },
	[FINDING_RUN_QUEUE] = { "run-queue", neighbour_finding_text },
	[FINDING_THROTTLED] = { "throttled", neighbour_finding_text },
};

const char *finding_id(enum finding_id id)
{
	return findings[id].id;
}

struct finding_text finding_text(const struct report *report, const struct finding *finding)
{
	return findings[finding->id].write(report, finding);
}
