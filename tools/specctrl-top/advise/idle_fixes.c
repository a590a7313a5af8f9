// SPDX-License-Identifier: GPL-2.0-only
/* Each candidate only lists its steps. The idle model says which of them work. */
#include "advise/idle_fixes.h"

#include "advise/fixes.h"

struct situation {
	const struct idle_model *idle;
	const struct machine *machine;
	struct finding *finding;
	const struct obstacles *obstacles;
};

static bool has_cause(const struct situation *s, enum cause cause)
{
	return s->finding->present.mask & BIT(cause);
}

static bool works(const struct situation *s, struct fix *fix)
{
	/* Where the governor passes a clearing state over, the states that it takes must clear. */
	unsigned int avoid = (has_cause(s, CAUSE_SHORT_SLEEPS) ? ALL_STATES & ~BIT(0) : 0) |
			     (has_cause(s, CAUSE_POLL_STATE) ? BIT(0) : 0);

	return fix_works(fix, s->idle, s->finding->sibling, avoid);
}

static bool may_poll(const struct situation *s)
{
	return s->machine->nr_states && idle_state_polls(s->machine, 0) &&
	       s->obstacles->holding & BIT(0) &&
	       !(s->machine->cpus[s->finding->sibling].disabled & BIT(0));
}

/* Nothing can clear IBRS in POLL, so a fix disables that state too where it has to. */
static bool offer(const struct situation *s, enum fix_id id, struct fix *fix)
{
	fix->id = id;
	fix->cpus = s->finding->siblings;
	if (!fix->nr_steps || !works(s, fix)) {
		if (!may_poll(s))
			return false;
		fix_add_step(fix, SETTING_STATE_DISABLED, 0, true, false);
		if (!works(s, fix))
			return false;
	}
	finding_add_fix(s->finding, fix);
	return true;
}

/* Adds the steps that let the siblings into a state of that latency. */
static void lift_limits(const struct situation *s, struct fix *fix, long latency_us)
{
	if (s->obstacles->resume_latency_us < latency_us)
		fix_add_step(fix, SETTING_RESUME_LATENCY, 0, LATENCY_ANY,
			     s->obstacles->resume_latency_us);
	if (s->idle->dma_most_us < latency_us)
		fix_add_step(fix, SETTING_DMA_LATENCY, 0, latency_us, s->idle->dma_most_us);
}

/* The boot parameters that stand between intel_idle and its first clearing state. */
static unsigned int boot_obstacles(const struct situation *s)
{
	long states_off = s->machine->boot[BOOT_STATES_OFF].number;

	return params_against_state(s->machine, s->obstacles->target) |
	       (states_off & (BIT(1) | BIT(s->obstacles->target)) ? BIT(BOOT_STATES_OFF) : 0);
}

static void remove_params(struct fix *fix, unsigned int params)
{
	if (params)
		fix_add_step(fix, SETTING_BOOT_REMOVE, (int)params, 0, 0);
}

static void enable_target(const struct situation *s, struct fix *fix)
{
	if (s->obstacles->disabled)
		fix_add_step(fix, SETTING_STATE_DISABLED, s->obstacles->target, false, true);
}

static void offer_deep_state(const struct situation *s)
{
	struct fix fix = {};

	enable_target(s, &fix);
	lift_limits(s, &fix, s->obstacles->target_latency_us);
	if (fix.nr_steps)
		offer(s, FIX_ALLOW_DEEP_STATE, &fix);
}

static void offer_module(const struct situation *s)
{
	struct fix fix = {};

	fix_add_step(&fix, SETTING_IBRS_OFF_MODULE, 0, true, false);
	if (!ibrs_off_covers(&s->machine->ibrs_off_module, s->finding->sibling))
		offer(s, FIX_IBRS_OFF_MODULE, &fix);
}

/* intel_idle.ibrs_off=1, with whatever else it takes for that to work. */
static void offer_ibrs_off(const struct situation *s, bool upgrade)
{
	const struct boot_param *ibrs_off = &s->machine->boot[BOOT_IBRS_OFF];
	bool blocked = params_against_intel_idle(s->machine);
	struct fix fix = {};

	if (upgrade)
		fix_add_step(&fix, SETTING_KERNEL, 0, 0, 0);
	remove_params(&fix,
		      (blocked ? boot_obstacles(s) : 0) |
			      (*ibrs_off->typed && !ibrs_off->number ? BIT(BOOT_IBRS_OFF) : 0));
	/* Whoever turned intel_idle off wanted quick wake-ups, so keep to C1. */
	if (blocked) {
		fix_add_step(&fix, SETTING_BOOT_ADD, BOOT_MAX_CSTATE, 1, 0);
		lift_limits(s, &fix, C1_LATENCY_US);
	}
	if (!ibrs_off->number)
		fix_add_step(&fix, SETTING_BOOT_ADD, BOOT_IBRS_OFF, 1, 0);
	if (fix.needs_reboot)
		offer(s,
		      upgrade ? FIX_UPGRADE_KERNEL :
		      blocked ? FIX_USE_INTEL_IDLE :
				FIX_IBRS_OFF,
		      &fix);
}

static void offer_deep_state_at_boot(const struct situation *s)
{
	unsigned int params = boot_obstacles(s);
	enum fix_id id = FIX_ALLOW_DEEP_STATE;
	struct fix fix = {};

	if (params_against_intel_idle(s->machine) && idle_has_ibrs_off(s->idle) != YES)
		id = FIX_USE_INTEL_IDLE;
	remove_params(&fix, params);
	if (has_cause(s, CAUSE_FIRMWARE)) {
		id = s->machine->has_mwait == NO ? FIX_USE_INTEL_IDLE : FIX_FIRMWARE_C6;
		fix_add_step(&fix,
			     id == FIX_FIRMWARE_C6 ? SETTING_FIRMWARE_C6 : SETTING_FIRMWARE_MWAIT,
			     s->obstacles->target, 0, 0);
	} else if (!(params & BIT(BOOT_STATES_OFF))) {
		enable_target(s, &fix);
	}
	lift_limits(s, &fix, s->obstacles->target_latency_us);
	if (fix.needs_reboot && s->obstacles->can_clear != YES)
		offer(s, id, &fix);
}

/* The cheapest first: a few CPUs before all of them, and now before the next boot. */
void add_idle_fixes(const struct report *report, struct finding *finding)
{
	const struct situation s = { report->idle, report->idle->machine, finding,
				     &finding->present.obstacles };
	bool has_ibrs_off = idle_has_ibrs_off(s.idle) == YES;
	bool only_polls = offer(&s, FIX_DISABLE_POLL, &(struct fix){});

	if (!has_cause(&s, CAUSE_DMA_LATENCY))
		offer_deep_state(&s);
	if (!only_polls)
		offer_module(&s);
	if (has_cause(&s, CAUSE_DMA_LATENCY))
		offer_deep_state(&s);
	if (!only_polls && has_ibrs_off)
		offer_ibrs_off(&s, false);
	offer_deep_state_at_boot(&s);
	if (!only_polls && !has_ibrs_off && s.idle->family->upgrade)
		offer_ibrs_off(&s, true);
	add_mitigation_fix(report, finding);
}
