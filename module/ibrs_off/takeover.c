// SPDX-License-Identifier: GPL-2.0-only
/* Only a state whose enter function is known to be a bare MWAIT is taken over. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/smp.h>

#include "../idle_model.h"
#include "acpi_states.h"
#include "enter.h"
#include "params.h"
#include "takeover.h"

#define INTEL_IDLE_HINT_SHIFT 24

/* This is set once a state is ours. Both drivers that we know stay in memory while we do. */
static struct cpuidle_driver *patched_driver;
static int hotplug_state;

/* Finds the state's MWAIT hint, or returns why the state must be left alone. */
static const char *find_hint(const struct cpuidle_driver *drv, int index, u32 *hint)
{
	const struct cpuidle_state *state = &drv->states[index];
	enum enter_kind kind = enter_kind_of(drv->name, state->enter);

	if (state->flags & CPUIDLE_FLAG_POLLING)
		return "it polls with interrupts on";
	if (kind == ENTER_UNKNOWN)
		return "its enter function is not one that this module knows";
	/* intel_idle_ibrs() is left alone even while SMT is off, as SMT may come back. */
	if (kind == ENTER_MWAIT_NO_IBRS || kernel_effect(kind, state) == CLEARS_IBRS)
		return "it clears IBRS already";
	if (kind == ENTER_ACPI)
		return acpi_state_hint(drv, index, hint);
	*hint = state->flags >> INTEL_IDLE_HINT_SHIFT;
	return NULL;
}

static unsigned long take_states(struct cpuidle_driver *drv)
{
	unsigned long states = 0;
	int i;

	for (i = 0; i < drv->state_count; i++) {
		struct cpuidle_state *state = &drv->states[i];
		const char *reason = find_hint(drv, i, &mwait_states[i].hint);

		if (reason) {
			pr_info("leaving %s's %s alone: %s\n", drv->name, state->name, reason);
			continue;
		}
		pr_info("covering %s's %s\n", drv->name, state->name);
		mwait_states[i].original = state->enter;
		WRITE_ONCE(state->enter, ibrs_off_enter);
		patched_driver = drv;
		states |= BIT(i);
	}
	if (!states)
		pr_notice("no idle state can be covered, so this module has no effect\n");
	return states;
}

/* acpi_idle may have rewritten some states since, and left others beyond its new count. */
static void restore_states(void)
{
	int i;

	for (i = 0; patched_driver && i < CPUIDLE_STATE_MAX; i++) {
		if (patched_driver->states[i].enter == ibrs_off_enter)
			WRITE_ONCE(patched_driver->states[i].enter, mwait_states[i].original);
	}
}

static void set_states(bool take)
{
	struct cpuidle_driver *drv;
	unsigned long states = 0;

	cpus_read_lock();
	cpuidle_pause_and_lock();
	restore_states();
	/* The module of a driver that we do not know may be on its way out. */
	rcu_read_lock();
	drv = cpuidle_get_driver();
	if (take && drv)
		states = take_states(drv);
	rcu_read_unlock();
	cpuidle_resume_and_unlock();
	cpus_read_unlock();

	/* The pause sent every CPU to default idle, with IBRS held. */
	wake_up_all_idle_cpus();
	params_set_states(states);
}

static void retake_states(void)
{
	set_states(true);
}

/* acpi_idle pauses cpuidle whenever a CPU comes online, and wakes nobody afterwards. */
static int cpu_came_online(unsigned int cpu)
{
	reenter_idle(&coverage.cpus);
	return 0;
}

int __init takeover_start(void)
{
	int err;

	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "idle/ibrs_off:online",
						  cpu_came_online, NULL);
	if (hotplug_state < 0) {
		pr_err("cannot follow CPU hotplug: error %d\n", hotplug_state);
		return hotplug_state;
	}
	err = acpi_states_follow(retake_states);
	if (err) {
		cpuhp_remove_state_nocalls(hotplug_state);
		return err;
	}
	set_states(true);
	return 0;
}

void takeover_stop(void)
{
	acpi_states_unfollow();
	cpuhp_remove_state_nocalls(hotplug_state);
	set_states(false);
}
