// SPDX-License-Identifier: GPL-2.0-only
#include "model/idle.h"

#include <math.h>
#include <stdlib.h>

#include "lib/fail.h"
#include "lib/text.h"

/* In a guest these end in HLT, after which the host idles the real CPU in its own way. */
#define HALTING_PATHS (BIT(PATH_DEFAULT_HLT) | BIT(PATH_OTHER) | BIT(PATH_OFFLINE))

static bool host_decides(const struct idle_model *model, unsigned int paths)
{
	return model->machine->guest == YES && paths & HALTING_PATHS;
}

/* Whether IBRS is on along all of @paths, or along none, going by the kernel's source. */
static enum answer on_along(const struct idle_model *model, unsigned int paths)
{
	const struct machine *machine = model->machine;
	unsigned int clears = model->family->clears, may_clear = model->family->may_clear;
	enum answer ibrs_off = machine->kernel.ibrs_off;

	if (ibrs_off == UNKNOWN)
		ibrs_off = machine->boot[BOOT_IBRS_OFF].number ? idle_has_ibrs_off(model) : NO;
	clears |= ibrs_off == YES ? NATIVE_PATHS : 0;
	may_clear |= ibrs_off == UNKNOWN ? NATIVE_PATHS : 0;
	/* The patches that brought the parameter also clear IBRS on the way offline. */
	clears |= idle_has_ibrs_off(model) == YES ? BIT(PATH_OFFLINE) : 0;
	may_clear |= idle_has_ibrs_off(model) == UNKNOWN ? BIT(PATH_OFFLINE) : 0;

	if (host_decides(model, paths))
		return UNKNOWN;
	if (!(paths & ~clears))
		return NO;
	return paths & (clears | may_clear) ? UNKNOWN : YES;
}

static struct ibrs_status ibrs_from_source(const struct idle_model *model, bool covered, int state)
{
	const struct machine *machine = model->machine;
	const char *enter = machine->states[state].enter;
	unsigned int paths = idle_state_paths(machine, state);
	bool named = *enter || (state == STATE_DEFAULT && model->seen.traced);
	enum answer on;

	/* intel_idle gives every state that it flags an enter function of its own. */
	if (*enter && paths & BIT(PATH_FLAGGED))
		paths = BIT(PATH_NATIVE);
	/* intel_idle.force_irq_on gives this function to states that are not flagged for it. */
	if (text_is(enter, "intel_idle_irq"))
		paths = BIT(PATH_IRQ_ENABLE);
	on = on_along(model, paths);
	if (text_is(enter, "intel_idle_ibrs") ||
	    (covered && machine->ibrs_off_module.states & BIT(state)))
		on = NO;

	if (on == UNKNOWN)
		return IBRS_STATUS_UNKNOWN;
	/* Upstream does not pay for clearing IBRS while no core has two threads online. */
	if (!model->smt_active && !(model->family->ignores_smt && paths & model->family->clears))
		on = YES;
	return (struct ibrs_status){ on, named ? EVIDENCE_INFERRED : EVIDENCE_ASSUMED };
}

static struct ibrs_status ibrs_in_state(const struct idle_model *model, bool covered, int state)
{
	struct ibrs_status status = ibrs_from_source(model, covered, state);

	if (model->seen.clear[covered] & BIT(state))
		return (struct ibrs_status){ NO, EVIDENCE_OBSERVED };
	/* The kernel's value follows idle only since the patches that brought ibrs_off. */
	if (status.on != NO && model->seen.set[covered] & BIT(state) &&
	    idle_has_ibrs_off(model) == YES && model->machine->kernel.patch != PATCH_UEK &&
	    !host_decides(model, idle_state_paths(model->machine, state)))
		return (struct ibrs_status){ YES, EVIDENCE_OBSERVED };
	return status;
}

/* Whether a saved machine has a sign of a limit that is not tuned's. */
static bool has_other_qos_owners(const struct dma_latency *dma)
{
	for (int i = 0; i < dma->nr_qos_owners; i++)
		if (!qos_owner_is_tuned(&dma->qos_owners[i]))
			return true;
	return dma->unreadable;
}

/* A limit that was not saved is tuned's, unless something else may have asked for less. */
static void bound_saved_dma_latency(struct idle_model *model)
{
	const struct machine *machine = model->machine;
	long tuned_us = machine_tuned_limit(machine), limit_us = machine->dma.limit_us;

	if (limit_us == LATENCY_UNKNOWN) {
		bool is_sure = tuned_us != LATENCY_UNKNOWN && !has_other_qos_owners(&machine->dma);

		model->dma_least_us = is_sure ? tuned_us : 0;
		model->dma_most_us = tuned_us == LATENCY_UNKNOWN ? LATENCY_ANY : tuned_us;
		return;
	}
	/* Dynamic tuning lifts its limit while the load is low, as it may have been just then. */
	if (machine->tuned.dynamic && tuned_us != LATENCY_UNKNOWN && limit_us != LATENCY_ANY)
		limit_us = MIN(limit_us, tuned_us);
	model->dma_least_us = limit_us;
	model->dma_most_us = limit_us;
}

/* Only root can read the limit, but a state that was entered shows that it is no lower. */
static void bound_dma_latency(struct idle_model *model)
{
	const struct dma_latency *dma = &model->machine->dma;
	long tuned_us = dma->tuned_limit_us, entered_us = model->seen.entered_us;
	long limit_us = dma->limit_us;

	if (limit_us == LATENCY_UNKNOWN && tuned_us != LATENCY_ANY && tuned_us >= entered_us)
		limit_us = tuned_us;
	model->dma_least_us = limit_us == LATENCY_UNKNOWN ? entered_us : limit_us;
	model->dma_most_us = limit_us == LATENCY_UNKNOWN ? LATENCY_ANY : limit_us;
}

static int threads_known(const struct machine *machine, int cpu)
{
	int count = 1;

	for_each_sibling(sibling, machine, cpu)
		count++;
	return count;
}

/*
 * A processor with legacy IBRS has as many threads on every core. So where SMT exists, a core
 * that shows fewer has the rest among the offline CPUs, if there are enough of those to go round.
 */
static void find_hidden_siblings(struct idle_model *model)
{
	const struct machine *machine = model->machine;
	bool all_paired = true;
	int threads = 2;

	for_each_cpu(cpu, &machine->present) {
		threads = MAX(threads, threads_known(machine, cpu));
		if (!cpuset_has(&machine->online, cpu) && !machine->cpus[cpu].paired &&
		    machine->cpus[cpu].booted != NO)
			cpuset_add(&model->unpaired, cpu);
	}
	if (cpuset_empty(&model->unpaired) || smt_is_absent(machine))
		return;

	for_each_cpu(cpu, &machine->online) {
		if (threads_known(machine, cpu) < threads)
			cpuset_add(&model->short_of_threads, cpu);
		all_paired &= machine->cpus[cpu].paired;
	}
	if (all_paired &&
	    (*machine->smt_control || machine->boot[BOOT_NOSMT].given || model->smt_active) &&
	    cpuset_count(&model->unpaired) >= cpuset_count(&model->short_of_threads))
		model->hidden_siblings = YES;
}

struct ibrs_status idle_offline_ibrs(const struct idle_model *model, int cpu)
{
	const struct machine *machine = model->machine;
	enum answer on = on_along(model, BIT(PATH_OFFLINE));

	/* Under maxcpus= it may never have run, and so never have set the bit. */
	if (on == YES && machine->cpus[cpu].booted != YES && machine->boot[BOOT_MAXCPUS].given)
		on = UNKNOWN;
	return (struct ibrs_status){ on, EVIDENCE_ASSUMED };
}

/* Whether the governor takes POLL at a latency limit of 0, even though that state is disabled. */
static enum answer polls_at_zero(const struct idle_model *model)
{
	const struct machine *machine = model->machine;

	if (!idle_state_polls(machine, 0) || model->seen.slept_at_zero)
		return NO;
	if (text_is(machine->governor, "ladder") || text_is(machine->governor, "haltpoll"))
		return YES;
	if (governors_skip_disabled_poll(&machine->kernel))
		return NO;
	return text_is(machine->governor, "teo") ? UNKNOWN : model->family->polls_at_zero;
}

/* Below this latency limit the governor may pass over the first enabled state, for POLL. */
static long polls_below_us(const struct machine *machine, unsigned int first)
{
	long latency = machine->states[deepest_state(first)].latency_us;

	return text_is(machine->governor, "teo") ? MAX(latency, 1) : 1;
}

/* The limit that the governor really holds a state to. */
static long latency_needed_us(const struct idle_model *model, int state)
{
	const struct machine *machine = model->machine;
	long latency = machine->states[state].latency_us;

	return state == 1 && model->family->takes_c1_above_zero ? MIN(latency, 1) : latency;
}

static struct allowed allowed_within(const struct idle_model *model, const struct cpu *limits)
{
	const struct machine *machine = model->machine;
	unsigned int states = cpu_states(machine, limits), enabled = states & ~limits->disabled;
	long resume = limits->resume_latency_us;
	long least = MIN(model->dma_least_us, resume == LATENCY_UNKNOWN ? 0 : resume);
	long most = MIN(model->dma_most_us, resume == LATENCY_UNKNOWN ? LATENCY_ANY : resume);
	/* A CPU has to idle somewhere: the governors fall back on its first enabled state. */
	unsigned int fallback = enabled ? enabled & -enabled : BIT(0);
	struct allowed allowed = { fallback, fallback };

	if (limits->has_cpuidle && fallback != BIT(0) &&
	    least < polls_below_us(machine, fallback) && polls_at_zero(model) != NO) {
		bool surely = !most && polls_at_zero(model) == YES;

		allowed = (struct allowed){ surely ? BIT(0) : 0,
					    surely ? BIT(0) : fallback | BIT(0) };
	}
	for_each_state(state, enabled) {
		long latency = latency_needed_us(model, state);

		if (latency <= most)
			allowed.possibly |= BIT(state);
		if (latency == LATENCY_UNKNOWN ? least == LATENCY_ANY : latency <= least)
			allowed.surely |= BIT(state);
	}
	allowed.surely &= ~limits->unreadable;

	for_each_state(state, states & ~allowed.possibly) {
		long latency = machine->states[state].latency_us;

		allowed.disabled |= limits->disabled & BIT(state);
		allowed.over_dma_latency |= latency > model->dma_most_us ? BIT(state) : 0;
		allowed.over_resume_latency |= resume != LATENCY_UNKNOWN && latency > resume ?
						       BIT(state) :
						       0;
	}
	return allowed;
}

void idle_model_init(struct idle_model *model, const struct machine *machine,
		     const struct kernel_family *family, const struct observations *seen)
{
	static const struct cpu no_limits = { .has_cpuidle = true,
					      .resume_latency_us = LATENCY_ANY };

	*model = (struct idle_model){ .machine = machine, .family = family, .seen = *seen };
	if (states_are_missing(machine)) {
		model->assumed = must_calloc(1, sizeof(*model->assumed));
		machine_copy(model->assumed, machine);
		idle_states_register(model->assumed, machine, false);
		model->machine = model->assumed;
	}
	model->smt_active = machine_smt_active(machine);
	if (machine->live)
		bound_dma_latency(model);
	else
		bound_saved_dma_latency(model);
	find_hidden_siblings(model);
	model->usual = allowed_within(model, &no_limits);

	for (int covered = false; covered <= true; covered++) {
		for_each_state(state, (BIT(model->machine->nr_states) - 1) | BIT(STATE_DEFAULT)) {
			model->ibrs[covered][state] = ibrs_in_state(model, covered, state);
			model->states_where[covered][model->ibrs[covered][state].on] |= BIT(state);
		}
	}
}

void idle_model_copy(struct idle_model *to, const struct idle_model *from,
		     const struct machine *machine)
{
	if (from->assumed) {
		idle_model_init(to, machine, from->family, &from->seen);
		return;
	}
	*to = *from;
	to->machine = machine;
}

void idle_model_free(struct idle_model *model)
{
	if (model->assumed)
		machine_free(model->assumed);
	free(model->assumed);
}

struct allowed idle_allowed(const struct idle_model *model, int cpu)
{
	const struct cpu *limits = &model->machine->cpus[cpu];

	if (limits->has_cpuidle && !limits->disabled && !limits->unreadable &&
	    limits->resume_latency_us == LATENCY_ANY)
		return model->usual;
	return allowed_within(model, limits);
}

enum answer idle_can_clear(const struct idle_model *model, int cpu)
{
	struct allowed allowed = idle_allowed(model, cpu);

	/* The boot parameters can show that no state clears IBRS, but not that one exists. */
	if (idle_states_where(model, cpu, NO) & allowed.surely &&
	    !(model->assumed && model->machine->nr_states))
		return YES;
	return allowed.possibly & ~idle_states_where(model, cpu, YES) ? UNKNOWN : NO;
}

int idle_target_state(const struct idle_model *model, int cpu, unsigned int clearing)
{
	return __builtin_ctz(clearing & idle_allowed(model, cpu).surely ?: clearing);
}

double idle_share_held_since_boot(const struct idle_model *model, int cpu)
{
	const struct machine *machine = model->machine;
	double all_us = 0, held_us = 0;

	for (int state = 0; state < machine->nr_states; state++) {
		all_us += (double)machine->states[state].time_us;
		if (idle_ibrs(model, cpu, state).on == YES)
			held_us += (double)machine->states[state].time_us;
	}
	return all_us ? held_us / all_us : NAN;
}

unsigned int idle_module_states(const struct idle_model *model)
{
	const struct machine *machine = model->machine;
	unsigned int states = 0;

	if (machine->ibrs_off_module.loaded)
		return machine->ibrs_off_module.states;
	if (machine->kernel.loads_modules == NO ||
	    (machine->kernel.runs_modules ?: model->family->runs_modules) == NO ||
	    machine->has_mwait == NO || params_against_intel_idle(machine) & ~BIT(BOOT_MAX_CSTATE))
		return 0;
	if (machine_driver_is(machine, "none"))
		return BIT(STATE_DEFAULT);
	if (!machine_driver_is(machine, "intel_idle") && !machine_driver_is(machine, "acpi_idle"))
		return 0;
	for (int state = 0; state < machine->nr_states; state++)
		states |= machine->states[state].mwait ? BIT(state) : 0;
	return states;
}
