// SPDX-License-Identifier: GPL-2.0-only
/* Each cause in a sentence: in the past tense if it has gone, and of the machine as it was then. */
#include "view/fixes/dma_text.h"
#include "view/findings/neighbour_text.h"
#include "view/words/sleeps_text.h"
#include "view/findings/finding_text.h"

struct context {
	const struct report *report;
	const struct finding *finding;
	const struct idle_model *idle;
	const struct machine *machine;
	const struct obstacles *obstacles;
	bool gone;
};

static const char *tense(const struct context *c, const char *present, const char *past)
{
	return c->gone ? past : present;
}

static const char *and_the_target_takes(const struct context *c)
{
	bool polls = c->obstacles->holding & c->machine->cpus[c->finding->sibling].disabled &
		     BIT(0);

	return say("%s, which clears IBRS, takes %ld us.%s", c->obstacles->target_name,
		   c->obstacles->target_latency_us,
		   polls ? " At this limit the governor can use POLL even when it is disabled." :
			   "");
}

static const char *max_cstate(const struct context *c)
{
	const struct boot_param *intel = &c->machine->boot[BOOT_MAX_CSTATE];
	const struct boot_param *acpi = &c->machine->boot[BOOT_PROCESSOR_MAX_CSTATE];
	const char *text = NULL;

	if (params_against_state(c->machine, c->obstacles->target) & BIT(BOOT_MAX_CSTATE))
		text = intel->number ? say("intel_idle.max_cstate=%ld %s out %s, the first state "
					   "that clears IBRS.",
					   intel->number, tense(c, "leaves", "left"),
					   c->obstacles->target_name) :
				       "intel_idle.max_cstate=0 turns intel_idle off.";
	if (acpi->given && !machine_driver_is(c->machine, "intel_idle"))
		text = say_joined(
			text, " ",
			say("processor.max_cstate=%ld limits acpi_idle, which stands in for "
			    "intel_idle.",
			    acpi->number));
	return text;
}

static const char *no_driver(const struct context *c)
{
	const struct machine *machine = c->machine;
	const char *params = say_params(machine,
					params_against_intel_idle(machine) & ~BIT(BOOT_MAX_CSTATE));
	const char *is = tense(c, "is", "was"), *driver = say("no idle driver %s running", is);

	if (!machine_driver_is(machine, "none"))
		driver = *machine->driver ? say("the idle driver %s %s", is, machine->driver) :
					    say("it %s not running", is);
	if (params)
		driver = say("%s, because of %s", driver, params);
	else if (machine->has_mwait == NO)
		driver = say("%s, for want of MWAIT", driver);
	return say("Clearing IBRS takes intel_idle, and %s.", driver);
}

static const char *firmware(const struct context *c)
{
	if (c->machine->has_mwait == NO)
		return "The firmware hides MWAIT from the kernel. In its setup, look for "
		       "MONITOR/MWAIT.";
	return say(
		"The firmware %s C6, which clears IBRS. In its setup, look for \"C-States\" or "
		"\"CPU C6 Report\", and for a performance or low-latency profile that turns them "
		"off.",
		c->obstacles->disabled ? tense(c, "has Linux disable", "had Linux disable") :
					 "hides");
}

static const char *no_clearing_state(const struct context *c)
{
	if (!c->idle->family->clears)
		return "This kernel clears IBRS in no idle state.";
	return "By default Linux clears IBRS in none of this processor's idle states.";
}

static const char *state_disabled(const struct context *c)
{
	const struct boot_param *states_off = &c->machine->boot[BOOT_STATES_OFF];

	if (states_off->number & BIT(c->obstacles->target))
		return say("%s %s %s, which clears IBRS.", states_off->typed,
			   tense(c, "disables", "disabled"), c->obstacles->target_name);
	return say("%s, which clears IBRS, %s disabled on %s (cpuidle/state%d/disable).",
		   c->obstacles->target_name, tense(c, "is", "was"),
		   say_cpus(&c->finding->siblings), c->obstacles->target);
}

static const char *dma_latency(const struct context *c)
{
	return say("Wake-up latency %s limited to %ld us %s; %s", tense(c, "is", "was"),
		   c->idle->dma_most_us,
		   dma_qos_owners_text(c->idle, c->obstacles->target_latency_us),
		   and_the_target_takes(c));
}

static const char *resume_latency(const struct context *c)
{
	long limit = c->obstacles->resume_latency_us;

	return say("power/pm_qos_resume_latency_us of %s %s %s; %s",
		   say_cpus(&c->finding->siblings), tense(c, "is", "was"),
		   limit ? say("%ld", limit) : "n/a (poll only)", and_the_target_takes(c));
}

static const char *say_wakers(const struct context *c)
{
	const struct cpu_sleeps *sleeps = sleeps_of_cpu(c->report->sleeps, c->finding->sibling);

	if (!c->report->sleeps)
		return "--sleeps shows how long its sleeps are, and what wakes it.";
	return sleeps ? sleeps_waker_text(sleeps) : NULL;
}

static const char *passed_over(const struct context *c)
{
	const struct account *account = &c->report->account;
	double rate = account_entries(account, c->finding->sibling) / account_seconds(account);
	long residency = c->machine->states[c->obstacles->target].residency_us;

	return say("%s %s allowed and clears IBRS, but the %s governor %s it for sleeps that it "
		   "%s to last %s%s.",
		   c->obstacles->target_name, tense(c, "is", "was"),
		   *c->machine->governor ? c->machine->governor : "idle", tense(c, "keeps", "kept"),
		   tense(c, "expects", "expected"),
		   residency > 0 ? say("%ld us", residency) : "long",
		   isnan(rate) ?
			   "" :
			   say("; CPU %d woke %.0f times a second", c->finding->sibling, rate));
}

static const char *short_sleeps(const struct context *c)
{
	return say_joined(passed_over(c), " ", say_wakers(c));
}

static const char *poll_state(const struct context *c)
{
	return say("CPU %d spent %s of the time in POLL, which the governor picks for the shortest "
		   "sleeps, and where nothing can clear IBRS.",
		   c->finding->sibling,
		   say_share(c->report, c->report->account.cpus[c->finding->sibling].states[0].ns));
}

static const char *offline_keeps_ibrs(const struct context *c)
{
	return say("This kernel %s IBRS set on a CPU that %s offline%s.",
		   tense(c, "leaves", "left"), tense(c, "goes", "went"),
		   strstr(c->machine->smt_control, "off") ?
			   ", as the siblings do when Linux turns SMT off (nosmt)" :
			   "");
}

static const char *ibrs_mode(const struct context *c)
{
	return say("The mode is %s, which an old distribution's ibrs_enabled switch or spectre_v2= "
		   "chose.",
		   mode_id(c->machine->mode));
}

static const char *boot_parameter(const struct context *c)
{
	if (c->finding->id == FINDING_FORCED_IBRS)
		return "spectre_v2=ibrs asks for it.";
	return say("%s= has it on for every thread.", c->finding->id == FINDING_TASK_SSBD ?
							      "spec_store_bypass_disable" :
							      "spectre_v2_user");
}

static const struct {
	const char *id;
	const char *(*write)(const struct context *context);
	const char *text; /* where it is always the same */
} causes[NR_CAUSES] = {
	[CAUSE_IDLE_POLL] = { "idle-poll", NULL,
			      "idle=poll makes an idle CPU spin in the kernel, where IBRS is on, "
			      "and keeps intel_idle from loading." },
	[CAUSE_MAX_CSTATE] = { "max-cstate", max_cstate },
	[CAUSE_NO_DRIVER] = { "no-driver", no_driver },
	[CAUSE_FIRMWARE] = { "firmware", firmware },
	[CAUSE_NO_CLEARING_STATE] = { "no-clearing-state", no_clearing_state },
	[CAUSE_STATE_DISABLED] = { "state-disabled", state_disabled },
	[CAUSE_DMA_LATENCY] = { "dma-latency", dma_latency },
	[CAUSE_RESUME_LATENCY] = { "resume-latency", resume_latency },
	[CAUSE_SHORT_SLEEPS] = { "short-sleeps", short_sleeps },
	[CAUSE_POLL_STATE] = { "poll-state", poll_state },
	[CAUSE_OFFLINE_KEEPS_IBRS] = { "offline-keeps-ibrs", offline_keeps_ibrs },
	[CAUSE_DRIFTED_ON] = { "drifted-on", NULL,
			       "Something set it behind the kernel's back, as a guest's value "
			       "leaking into the host does. The kernel skips a write that would "
			       "not change its own value, so such a bit can stay." },
	[CAUSE_DRIFTED_OFF] = { "drifted-off", NULL,
				"Something cleared it behind the kernel's back: a hypervisor, the "
				"firmware, or a write to /dev/cpu/N/msr." },
	[CAUSE_KERNEL_TIME] = { "kernel-time", NULL,
				"Legacy IBRS is on whenever a CPU is in the kernel: in system "
				"calls, interrupts, io_uring or network polling, and KVM's halt "
				"polling." },
	[CAUSE_GUEST_MITIGATION] = { "guest-mitigation", NULL,
				     "The guest uses IBRS, which on this processor slows the whole "
				     "core whatever the host uses; with eIBRS it would be "
				     "harmless. It is sampled at exits, not traced." },
	[CAUSE_SAME_GUEST] = { "same-guest", NULL,
			       "Both threads of the core run this guest, so it is slowing "
			       "itself." },
	[CAUSE_IBRS_MODE] = { "ibrs-mode", ibrs_mode },
	[CAUSE_BOOT_PARAMETER] = { "boot-parameter", boot_parameter },
	[CAUSE_SECCOMP] = { "seccomp", NULL,
			    "It was forced on, by a seccomp filter or PR_SPEC_FORCE_DISABLE." },
	[CAUSE_PRCTL] = { "prctl", NULL,
			  "The program, or one that started it, asked for it with prctl(2)." },
	[CAUSE_OWN_THREAD] = { "own-thread" },
	[CAUSE_IMMOVABLE] = { "immovable" },
	[CAUSE_SMALL_CPUSET] = { "small-cpuset" },
	[CAUSE_UNBALANCED] = { "unbalanced" },
	[CAUSE_LOW_PRIORITY] = { "low-priority" },
	[CAUSE_RPS] = { "rps" },
	[CAUSE_WORKQUEUES] = { "workqueues" },
	[CAUSE_CPU_MAX] = { "cpu-max" },
	[CAUSE_RT_BUDGET] = { "rt-budget" },
	[CAUSE_FAIR_SERVER] = { "fair-server" },
	[CAUSE_NO_FREE_CORE] = { "no-free-core" },
	[CAUSE_NO_SAFE_FIX] = { "no-safe-fix" },
};

const char *cause_id(enum cause cause)
{
	return causes[cause].id;
}

const char *cause_text(const struct report *report, const struct finding *finding, enum cause cause)
{
	bool gone = finding->gone.mask & BIT(cause);
	const struct causes *when = gone ? &finding->gone : &finding->present;
	const struct context context = {
		report, finding, when->idle, when->idle->machine, &when->obstacles, gone,
	};

	if (finding_is_of_neighbours(finding))
		return neighbour_cause_text(report, finding, cause);
	return ssbd_origin_text(report, finding) ?:
		       causes[cause].text	 ?:
						   causes[cause].write(&context);
}
