// SPDX-License-Identifier: GPL-2.0-only
#include "advise/causes.h"

#include "advise/compose.h"
#include "lib/text.h"

/* Less than this share of an interval, spent in some states, is not worth a cause. */
#define NOTABLE_SHARE 0.01

bool max_cstate_bars(const struct machine *machine)
{
	const struct boot_param *max_cstate = &machine->boot[BOOT_MAX_CSTATE];
	const struct clearing_state *first = first_clearing_state(machine);

	return max_cstate->given &&
	       (!max_cstate->number || (first && max_cstate->number < first->index));
}

/* A saved tree may not name the driver, but its command line can still rule intel_idle out. */
static bool runs_intel_idle(const struct machine *machine)
{
	const struct boot_param *boot = machine->boot;

	if (*machine->driver)
		return machine_driver_is(machine, "intel_idle");
	return !boot[BOOT_IDLE].given &&
	       !(boot[BOOT_MAX_CSTATE].given && !boot[BOOT_MAX_CSTATE].number);
}

static unsigned int missing_state_causes(const struct machine *machine)
{
	const struct boot_param *boot = machine->boot;
	bool polls = text_is(boot[BOOT_IDLE].word, "poll");
	unsigned int causes = 0;

	if (polls)
		causes |= BIT(CAUSE_IDLE_POLL);
	if (max_cstate_bars(machine) ||
	    (boot[BOOT_PROCESSOR_MAX_CSTATE].given && !runs_intel_idle(machine)))
		causes |= BIT(CAUSE_MAX_CSTATE);
	if (!runs_intel_idle(machine) && (!polls || boot[BOOT_CPUIDLE_OFF].number))
		causes |= BIT(CAUSE_NO_DRIVER);
	if (!first_clearing_state(machine) || (!causes && !states_are_missing(machine)))
		causes |= BIT(CAUSE_NO_CLEARING_STATE);
	return causes;
}

/* Limits count even behind another cause, or they would come to light one reboot at a time. */
static void add_limits(struct obstacles *obstacles, const struct account *interval, int cpu)
{
	const struct machine *machine = &interval->machine;
	const struct cpu *limits = &machine->cpus[cpu];
	long disabled = obstacles->target_exists ? limits->disabled :
						   machine->boot[BOOT_STATES_OFF].number;

	if (disabled & BIT(obstacles->target))
		obstacles->causes |= BIT(CAUSE_STATE_DISABLED);
	if (interval->dma.most_us < obstacles->target_latency_us)
		obstacles->causes |= BIT(CAUSE_DMA_LATENCY);
	if (limits->resume_latency_us != LATENCY_UNKNOWN &&
	    limits->resume_latency_us < obstacles->target_latency_us) {
		obstacles->causes |= BIT(CAUSE_RESUME_LATENCY);
		obstacles->resume_latency_us = limits->resume_latency_us;
	}
}

/* The share for which the governor chose to poll, though it was allowed to sleep. */
static double polled_by_choice(const struct account *interval, int cpu, struct allowed allowed)
{
	if (!text_is(interval->machine.states[0].name, "POLL") || !(allowed.surely & ~BIT(0)))
		return 0;
	return interval->cpus[cpu].states[0].share.min;
}

struct obstacles obstacles_of(const struct account *interval, int cpu)
{
	const struct machine *machine = &interval->machine;
	const struct clearing_state *first = first_clearing_state(machine);
	struct allowed allowed = states_allowed(machine, cpu, interval->dma);
	unsigned int clearing = interval_states_where(interval, cpu, NO);
	unsigned int doubtful = interval_states_where(interval, cpu, UNKNOWN);
	double polled = polled_by_choice(interval, cpu, allowed);
	struct obstacles obstacles = {
		.can_clear = clearing & allowed.surely		      ? YES :
			     (clearing | doubtful) & allowed.possibly ? UNKNOWN :
									NO,
		.causes = polled >= NOTABLE_SHARE ? BIT(CAUSE_POLL_STATE) : 0,
		.target_exists = clearing,
		.deepest = deepest_state(allowed.possibly),
		.resume_latency_us = LATENCY_ANY,
		.covered = ibrs_off_covers(&machine->ibrs_off_module, cpu),
	};

	if (clearing) {
		obstacles.target = __builtin_ctz(clearing);
		obstacles.target_latency_us = machine->states[obstacles.target].latency_us;
	} else if (first) {
		obstacles.target = first->index;
		obstacles.target_latency_us = first->latency_us;
	}

	if (obstacles.can_clear == YES) {
		if (!obstacles.causes || interval->cpus[cpu].held.max - polled >= NOTABLE_SHARE)
			obstacles.causes |= BIT(CAUSE_SHORT_SLEEPS);
		return obstacles;
	}
	if (!clearing)
		obstacles.causes |= missing_state_causes(machine);
	if (clearing || first)
		add_limits(&obstacles, interval, cpu);
	return obstacles;
}

bool obstacles_equal(const struct obstacles *a, const struct obstacles *b)
{
	return a->can_clear == b->can_clear && a->causes == b->causes &&
	       a->target_exists == b->target_exists && a->target == b->target &&
	       a->deepest == b->deepest && a->resume_latency_us == b->resume_latency_us &&
	       a->covered == b->covered;
}

const char *target_name(const struct machine *machine, const struct obstacles *obstacles)
{
	return obstacles->target_exists ? machine->states[obstacles->target].name : "C6";
}

/* What each explanation is given. */
struct facts {
	struct report *report;
	const struct machine *machine;
	const struct finding *finding;
	const struct obstacles *obstacles;
	const char *target;
};

static const char *explain_idle_poll(const struct facts *f)
{
	return "idle=poll makes an idle CPU spin in the kernel, where IBRS is on, and keeps "
	       "intel_idle from loading.";
}

static const char *explain_max_cstate(const struct facts *f)
{
	const struct boot_param *intel = &f->machine->boot[BOOT_MAX_CSTATE];
	const struct boot_param *acpi = &f->machine->boot[BOOT_PROCESSOR_MAX_CSTATE];
	const char *text = NULL;

	if (max_cstate_bars(f->machine))
		text = say(f->report, "intel_idle.max_cstate=%ld %s.", intel->number,
			   intel->number ? "leaves out C6, the first state that clears IBRS" :
					   "turns intel_idle off");
	if (acpi->given && !runs_intel_idle(f->machine))
		text = say_joined(f->report, text, " ",
				  say(f->report,
				      "processor.max_cstate=%ld limits acpi_idle, which stands in "
				      "for intel_idle.",
				      acpi->number));
	return text;
}

static const char *explain_no_driver(const struct facts *f)
{
	const struct machine *machine = f->machine;
	const char *culprits = say_joined(f->report, machine->boot[BOOT_IDLE].typed, " ",
					  machine->boot[BOOT_CPUIDLE_OFF].number ?
						  machine->boot[BOOT_CPUIDLE_OFF].typed :
						  NULL);
	const char *running = "no idle driver is running";

	if (!machine_driver_is(machine, "none"))
		running = *machine->driver ?
				  say(f->report, "the idle driver is %s", machine->driver) :
				  "it is not running";
	if (culprits)
		running = say(f->report, "%s, because of %s", running, culprits);
	else if (machine->has_mwait == NO)
		running = say(f->report, "%s, because the %s hides MWAIT", running,
			      machine->guest == YES ? "hypervisor" : "firmware");
	return say(f->report, "Only intel_idle clears IBRS, and %s.", running);
}

static const char *explain_no_clearing_state(const struct facts *f)
{
	return "By default Linux clears IBRS in none of this processor's idle states.";
}

static const char *explain_state_disabled(const struct facts *f)
{
	const struct boot_param *states_off = &f->machine->boot[BOOT_STATES_OFF];

	if (states_off->number & BIT(f->obstacles->target))
		return say(f->report, "%s disables %s, which clears IBRS.", states_off->typed,
			   f->target);
	return say(f->report, "%s, which clears IBRS, is disabled on %s (cpuidle/state%d/disable).",
		   f->target, say_cpus(f->report, &f->finding->holders), f->obstacles->target);
}

static const char *explain_dma_latency(const struct facts *f)
{
	const struct dma_latency *dma = &f->machine->dma;
	const char *who = NULL;

	for (int i = 0; i < dma->nr_holders; i++)
		who = say_joined(f->report, who, ", ",
				 say(f->report, "%s (pid %d)", dma->holders[i].comm,
				     dma->holders[i].pid));
	if (dma->tuned_limit_us < f->obstacles->target_latency_us)
		who = say_joined(f->report, who, ", for ",
				 say(f->report, "the tuned profile %s", dma->tuned_profile));
	return say(f->report,
		   "Wake-up latency is limited to %ld us through /dev/cpu_dma_latency, by %s; %s, "
		   "which clears IBRS, takes %ld us.",
		   f->report->account.dma.most_us,
		   who ?: "a driver or a process that cannot be seen from here", f->target,
		   f->obstacles->target_latency_us);
}

static const char *explain_resume_latency(const struct facts *f)
{
	long limit = f->obstacles->resume_latency_us;

	return say(
		f->report,
		"power/pm_qos_resume_latency_us of %s is %s; %s, which clears IBRS, takes %ld us.",
		say_cpus(f->report, &f->finding->holders),
		limit ? say(f->report, "%ld", limit) : "n/a (poll only)", f->target,
		f->obstacles->target_latency_us);
}

static const char *explain_short_sleeps(const struct facts *f)
{
	const struct account *interval = &f->report->account;
	int cpu = cpuset_first(&f->finding->holders);
	double rate = interval_entries(&interval->cpus[cpu]) / interval->seconds;
	long residency = f->machine->states[f->obstacles->target].residency_us;

	return say(f->report,
		   "%s is allowed and clears IBRS, but the %s governor keeps it for sleeps that it "
		   "expects to last %s%s.",
		   f->target, *f->machine->governor ? f->machine->governor : "idle",
		   residency > 0 ? say(f->report, "%ld us", residency) : "long",
		   isnan(rate) ? "" :
				 say(f->report, "; CPU %d woke %.0f times a second", cpu, rate));
}

static const char *explain_poll_state(const struct facts *f)
{
	int cpu = cpuset_first(&f->finding->holders);

	return say(f->report,
		   "CPU %d spent %s of the time in POLL, which the governor picks for the shortest "
		   "sleeps, and where nothing can clear IBRS.",
		   cpu, say_share(f->report, f->report->account.cpus[cpu].states[0].share));
}

static const struct {
	const char *id;
	const char *(*explain)(const struct facts *facts);
} causes[NR_CAUSES] = {
	[CAUSE_IDLE_POLL] = { "idle-poll", explain_idle_poll },
	[CAUSE_MAX_CSTATE] = { "max-cstate", explain_max_cstate },
	[CAUSE_NO_DRIVER] = { "no-driver", explain_no_driver },
	[CAUSE_NO_CLEARING_STATE] = { "no-clearing-state", explain_no_clearing_state },
	[CAUSE_STATE_DISABLED] = { "state-disabled", explain_state_disabled },
	[CAUSE_DMA_LATENCY] = { "dma-latency", explain_dma_latency },
	[CAUSE_RESUME_LATENCY] = { "resume-latency", explain_resume_latency },
	[CAUSE_SHORT_SLEEPS] = { "short-sleeps", explain_short_sleeps },
	[CAUSE_POLL_STATE] = { "poll-state", explain_poll_state },
};

void add_causes(struct report *report, struct finding *finding, const struct obstacles *obstacles)
{
	const struct machine *machine = &report->account.machine;
	const struct facts facts = { report, machine, finding, obstacles,
				     target_name(machine, obstacles) };

	for (enum cause cause = 0; cause < NR_CAUSES; cause++)
		if (has_cause(obstacles, cause))
			add_remark(&finding->causes, causes[cause].id,
				   causes[cause].explain(&facts));
}
