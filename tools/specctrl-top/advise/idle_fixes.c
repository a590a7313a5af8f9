// SPDX-License-Identifier: GPL-2.0-only
#include "advise/idle_fixes.h"

#include <ctype.h>

#include "advise/compose.h"
#include "advise/fixes.h"
#include "lib/text.h"

#define CPU_PATH       "/sys/devices/system/cpu/cpu%%d"
#define PARAMETER_PATH "/sys/module/ibrs_off/parameters"
#define IBRS_OFF       "intel_idle.ibrs_off=1"
#define C1_LATENCY_US  2

#define PRICE_OF_CLEARING "each wake-up is a little slower, as IBRS is set again"

/* The causes that last until the next boot. */
#define BOOT_CAUSES (BIT(CAUSE_IDLE_POLL) | BIT(CAUSE_MAX_CSTATE) | BIT(CAUSE_NO_DRIVER))

struct situation {
	struct report *report;
	const struct machine *machine;
	struct finding *finding;
	const struct obstacles *obstacles;
};

static void add_step(const struct situation *s, struct fix *fix, const char *command,
		     const char *undo)
{
	fix->command = say_joined(s->report, fix->command, "; ", command);
	fix->undo = say_joined(s->report, fix->undo, "; ", undo);
}

/* Writes to a file of each holder. A CPU heeds that at its next sleep, so it is woken too. */
static const char *write_each(const struct situation *s, const char *value, const char *file)
{
	return say_for_each(s->report, &s->finding->holders,
			    say(s->report, "echo %s > " CPU_PATH "/%s; taskset -c %%d true", value,
				file));
}

/* A saved tree or a recording may come from anyone, and people paste our commands as root. */
static const char *plain_or(const char *names, const char *otherwise)
{
	for (const char *c = names; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr(" ._-,()", *c))
			return otherwise;
	return names;
}

static void lift_dma_limit(const struct situation *s, struct fix *fix, long latency_us)
{
	const struct dma_latency *dma = &s->machine->dma;
	bool tuned = dma->tuned_limit_us < latency_us, others = false;

	if (tuned)
		add_step(s, fix, "tuned-adm profile throughput-performance",
			 say(s->report, "tuned-adm profile %s",
			     plain_or(dma->tuned_profile, "PREVIOUS_PROFILE")));
	for (int i = 0; i < dma->nr_holders; i++) {
		const struct latency_holder *holder = &dma->holders[i];
		const char *who = say(s->report, "%s (pid %d)", holder->comm, holder->pid);

		if (holder->pid <= 1 || text_is(holder->comm, "tuned"))
			continue;
		others = true;
		add_step(s, fix, say(s->report, "kill %d", holder->pid),
			 say(s->report, "start %s again", plain_or(who, "the holder")));
	}

	fix->price =
		say_joined(s->report, fix->price, "; ",
			   others ? "it stops the holder, so prefer that program's own setting" :
			   tuned  ? "the profile's other tunings go too, so prefer "
				    "force_latency=None in a profile of your own" :
				    "find and stop the holder first: fuser -v /dev/cpu_dma_latency");
	fix->undo = fix->undo ?: "start the holder again";
}

/* Adds the commands that let the holders into a state of that latency. */
static void lift_limits(const struct situation *s, struct fix *fix, long latency_us)
{
	const struct obstacles *obstacles = s->obstacles;
	static const char resume[] = "power/pm_qos_resume_latency_us";

	if (has_cause(obstacles, CAUSE_STATE_DISABLED) && obstacles->target_exists) {
		const char *file = say(s->report, "cpuidle/state%d/disable", obstacles->target);

		add_step(s, fix, write_each(s, "0", file), write_each(s, "1", file));
	}
	if (obstacles->resume_latency_us < latency_us)
		add_step(s, fix, write_each(s, "0", resume),
			 write_each(s,
				    obstacles->resume_latency_us ?
					    say(s->report, "%ld", obstacles->resume_latency_us) :
					    "n/a",
				    resume));
	if (s->report->account.dma.most_us < latency_us)
		lift_dma_limit(s, fix, latency_us);
}

static const char *typed(const struct situation *s, const char *list, enum boot_param_id id,
			 bool wanted)
{
	return say_joined(s->report, list, " ", wanted ? s->machine->boot[id].typed : NULL);
}

/* The boot parameters that stand between intel_idle and its first clearing state. */
static const char *boot_obstacles(const struct situation *s)
{
	const struct boot_param *boot = s->machine->boot;
	const char *list = typed(s, NULL, BOOT_IDLE, true);

	list = typed(s, list, BOOT_CPUIDLE_OFF, boot[BOOT_CPUIDLE_OFF].number);
	list = typed(s, list, BOOT_MAX_CSTATE, max_cstate_bars(s->machine));
	return typed(s, list, BOOT_STATES_OFF,
		     boot[BOOT_STATES_OFF].number & (BIT(1) | BIT(s->obstacles->target)));
}

static struct fix deep_state_fix(const struct situation *s, const char *id, bool needs_reboot)
{
	const struct obstacles *obstacles = s->obstacles;
	bool everywhere = needs_reboot || has_cause(obstacles, CAUSE_DMA_LATENCY);
	const char *who = everywhere ? "every CPU" : say_cpus(s->report, &s->finding->holders);
	struct fix fix = {
		.id = id,
		.needs_reboot = needs_reboot,
		.text = say(s->report, "Let %s into %s.", who, target_name(s->machine, obstacles)),
		.boot_remove = needs_reboot ? boot_obstacles(s) : NULL,
		.price = say(s->report, "%s may take %ld us to wake", who,
			     obstacles->target_latency_us),
		.undo = needs_reboot ? UNDO_BOOT : NULL,
	};

	lift_limits(s, &fix, obstacles->target_latency_us);
	return fix;
}

static bool needs_intel_idle(const struct situation *s)
{
	return s->obstacles->causes & (BIT(CAUSE_IDLE_POLL) | BIT(CAUSE_NO_DRIVER));
}

static bool only_limits_bar(const struct obstacles *obstacles)
{
	return obstacles->target_exists && obstacles->causes & ~BIT(CAUSE_POLL_STATE) &&
	       obstacles->can_clear != YES;
}

static void offer_cpu_limits(const struct situation *s)
{
	if (only_limits_bar(s->obstacles) && !has_cause(s->obstacles, CAUSE_DMA_LATENCY))
		add_fix(s->finding, deep_state_fix(s, "allow-deep-state", false));
}

static void offer_global_limit(const struct situation *s)
{
	if (only_limits_bar(s->obstacles) && has_cause(s->obstacles, CAUSE_DMA_LATENCY))
		add_fix(s->finding, deep_state_fix(s, "allow-deep-state", false));
}

static bool module_would_work(const struct situation *s)
{
	static const char *const drivers[] = { "intel_idle", "acpi_idle", "none", "ibrs_off" };
	const struct machine *machine = s->machine;
	int deepest = s->obstacles->deepest;

	if (machine->kernel.loads_modules == NO || machine->has_mwait == NO ||
	    s->obstacles->covered || machine->boot[BOOT_IDLE].given ||
	    machine->boot[BOOT_CPUIDLE_OFF].number || !machine->states[deepest].mwait)
		return false;
	if (machine->ibrs_off_module.states && !(machine->ibrs_off_module.states & BIT(deepest)))
		return false;
	for_each_entry(driver, drivers)
		if (machine_driver_is(machine, *driver))
			return true;
	return false;
}

static void offer_module(const struct situation *s)
{
	const struct ibrs_off_module *module = &s->machine->ibrs_off_module;
	struct cpuset cpus = s->finding->holders;
	struct report *report = s->report;
	struct fix fix = {
		.id = "ibrs-off-module",
		.text = say(report,
			    "Have specctrl's ibrs_off module clear IBRS in the shallow states%s.",
			    s->machine->kernel.wants_signed_modules && !module->loaded ?
				    " (this kernel wants it signed)" :
				    ""),
		.price = PRICE_OF_CLEARING
		"; an NMI during the sleep runs without IBRS, as on Linux 6.7",
	};

	if (!module_would_work(s))
		return;
	if (module->enabled)
		cpuset_or(&cpus, &module->cpus);
	if (!module->loaded)
		add_step(s, &fix, say(report, "modprobe ibrs_off cpus=%s", say_list(report, &cpus)),
			 "rmmod ibrs_off");
	if (module->loaded && !module->enabled)
		fix.undo = "echo N > " PARAMETER_PATH "/enabled";
	if (module->loaded)
		add_step(s, &fix,
			 say(report, "echo %s > " PARAMETER_PATH "/cpus", say_list(report, &cpus)),
			 say(report, "echo %s > " PARAMETER_PATH "/cpus",
			     say_list(report, &module->cpus)));
	if (module->loaded && !module->enabled)
		add_step(s, &fix, "echo Y > " PARAMETER_PATH "/enabled", NULL);
	add_fix(s->finding, fix);
}

/* intel_idle.ibrs_off=1, with whatever else it takes for that to work. */
static bool shallow_state_fix(const struct situation *s, struct fix *fix)
{
	const struct machine *machine = s->machine;

	fix->needs_reboot = true;
	fix->boot_add = IBRS_OFF;
	fix->boot_remove = typed(s, NULL, BOOT_IBRS_OFF, !machine->boot[BOOT_IBRS_OFF].number);
	fix->price = PRICE_OF_CLEARING;
	fix->undo = UNDO_BOOT;
	if (!needs_intel_idle(s))
		return state_is_native(machine, s->obstacles->deepest) ||
		       states_are_missing(machine);

	/* Whoever turned intel_idle off wanted quick wake-ups, so keep to C1. */
	fix->boot_add = "intel_idle.max_cstate=1";
	if (!machine->boot[BOOT_IBRS_OFF].number)
		fix->boot_add = "intel_idle.max_cstate=1 " IBRS_OFF;
	fix->boot_remove = say_joined(s->report, boot_obstacles(s), " ", fix->boot_remove);
	fix->price = "an idle CPU sleeps in C1, and takes about 2 us to wake";
	lift_limits(s, fix, C1_LATENCY_US);
	return boot_obstacles(s);
}

static void offer_ibrs_off(const struct situation *s)
{
	struct fix fix = { .id = "ibrs-off",
			   .text = "Have intel_idle clear IBRS in its shallow states too." };

	if (needs_intel_idle(s))
		fix = (struct fix){
			.id = "use-intel-idle",
			.text = "Let intel_idle run, held to C1 and clearing IBRS there."
		};
	else if (s->machine->kernel.ibrs_off == YES)
		return;
	if (s->machine->kernel.has_ibrs_off == YES && shallow_state_fix(s, &fix))
		add_fix(s->finding, fix);
}

static void offer_deep_boot(const struct situation *s)
{
	const struct machine *machine = s->machine;
	const struct obstacles *obstacles = s->obstacles;
	bool by_states_off = has_cause(obstacles, CAUSE_STATE_DISABLED) &&
			     machine->boot[BOOT_STATES_OFF].number & BIT(obstacles->target);
	bool offered = machine->kernel.has_ibrs_off == YES;

	if (has_cause(obstacles, CAUSE_NO_CLEARING_STATE))
		return;
	if (boot_obstacles(s) && (obstacles->causes & BOOT_CAUSES || by_states_off)) {
		struct obstacles after_boot = *obstacles;
		struct situation then = { s->report, machine, s->finding, &after_boot };

		if (by_states_off)
			after_boot.causes &= ~BIT(CAUSE_STATE_DISABLED);
		add_fix(s->finding,
			deep_state_fix(&then,
				       needs_intel_idle(s) && !offered ? "use-intel-idle" :
									 "allow-deep-state",
				       true));
	} else if (needs_intel_idle(s) && machine->has_mwait == NO && machine->guest != YES) {
		struct fix fix = deep_state_fix(s, "use-intel-idle", true);

		fix.text = "Turn MONITOR/MWAIT on in the firmware's setup, so that intel_idle can "
			   "run.";
		fix.undo = "turn it off again";
		add_fix(s->finding, fix);
	} else if (states_are_missing(machine) && has_cause(obstacles, CAUSE_DMA_LATENCY)) {
		add_fix(s->finding, deep_state_fix(s, "allow-deep-state", false));
	}
}

static void offer_upgrade(const struct situation *s)
{
	struct fix fix = { .id = "upgrade-kernel",
			   .text = "Move to Linux 6.7, RHEL 9.4 or later, whose intel_idle can "
				   "clear IBRS in shallow states." };

	if (s->machine->kernel.has_ibrs_off == YES || !shallow_state_fix(s, &fix))
		return;
	fix.price = say(s->report, "a new kernel to qualify; %s", fix.price);
	fix.undo = "boot the present kernel";
	add_fix(s->finding, fix);
}

/* No other fix reaches the time in POLL, so each of them takes this step too. */
static void stop_polling(const struct situation *s, struct fix *fix)
{
	static const char file[] = "cpuidle/state0/disable";

	add_step(s, fix, write_each(s, "1", file), write_each(s, "0", file));
	fix->price = say_joined(s->report, fix->price, "; ",
				"without POLL, the shortest sleeps take about 2 us longer to end");
}

void add_idle_fixes(struct report *report, struct finding *finding,
		    const struct obstacles *obstacles)
{
	/* The cheapest first. */
	static void (*const offers[])(const struct situation *) = {
		offer_cpu_limits, offer_module,	   offer_global_limit,
		offer_ibrs_off,	  offer_deep_boot, offer_upgrade,
	};
	const struct situation situation = { report, &report->account.machine, finding, obstacles };

	if (obstacles->causes == BIT(CAUSE_POLL_STATE))
		add_fix(finding,
			(struct fix){ .id = "disable-poll",
				      .text = "Have the sibling sleep instead of polling." });
	else
		for_each_entry(offer, offers)
			(*offer)(&situation);

	if (has_cause(obstacles, CAUSE_POLL_STATE))
		for (size_t i = 0; i < finding->nr_fixes; i++)
			stop_polling(&situation, &finding->fixes[i]);
	add_mitigation_fix(report, finding);
}
