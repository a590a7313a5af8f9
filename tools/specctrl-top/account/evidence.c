// SPDX-License-Identifier: GPL-2.0-only
#include "account/evidence.h"

#include "model/spec_ctrl.h"

/* One entry proves nothing: taking a limit ends every sleep, and cpuidle counts it then. */
static void observe_entries(struct observations *seen, const struct sample *before,
			    const struct sample *sample, int cpu)
{
	const struct machine *machine = &sample->machine;
	const struct cpu_sample *counts = &sample->cpus[cpu];
	bool at_zero = !machine->dma.limit_us || !machine->cpus[cpu].resume_latency_us;

	if (!cpuset_has(&before->machine.online, cpu) || !before->cpus[cpu].watched)
		return;
	for (int state = 1; state < machine->nr_states; state++) {
		if (counts->state != state &&
		    counts->states[state].entries <= before->cpus[cpu].states[state].entries + 1)
			continue;
		seen->entered_us = MAX(seen->entered_us, machine->states[state].latency_us);
		seen->slept_at_zero |= at_zero && machine->cpus[cpu].disabled & BIT(0);
	}
}

/* All CPUs run the same idle code, save those that ibrs_off.ko covers. */
struct observations observe(const struct sample *before, const struct sample *sample)
{
	struct observations seen = {};

	for_each_cpu(cpu, &sample->machine.online) {
		bool covered = ibrs_off_covers(&sample->machine.ibrs_off_module, cpu);

		seen.clear[covered] |= sample->cpus[cpu].seen_clear;
		seen.set[covered] |= sample->cpus[cpu].seen_set;
		seen.traced |= sample->cpus[cpu].traced;
		observe_entries(&seen, before, sample, cpu);
	}
	return seen;
}

static struct ibrs_status from_cache(const struct cpu_sample *counts)
{
	return (struct ibrs_status){ answer(counts->cache & SPEC_CTRL_IBRS), EVIDENCE_OBSERVED };
}

/* Outside legacy IBRS the kernel does not touch the bit on its way into idle. */
static struct ibrs_status ibrs_outside_legacy(const struct sample *sample, int cpu)
{
	const struct cpu_sample *counts = &sample->cpus[cpu];
	enum mode mode = sample->machine.mode;

	if (mode == MODE_UNKNOWN || mode == MODE_IBRS_ALWAYS)
		return IBRS_STATUS_UNKNOWN;
	if (counts->hardware.taken && cpuset_has(&sample->machine.online, cpu))
		return (struct ibrs_status){ answer(counts->hardware.value & SPEC_CTRL_IBRS),
					     EVIDENCE_HARDWARE };
	if (counts->has_cache)
		return from_cache(counts);
	return (struct ibrs_status){ answer(mode == MODE_EIBRS), EVIDENCE_ASSUMED };
}

/* The later sample has seen more, and speaks for the whole interval unless the code changed. */
struct ibrs_status ibrs_while_idle(const struct interval *interval, int cpu, int state)
{
	const struct machine *old = &interval->before->machine,
			     *machine = &interval->after->machine;
	const struct ibrs_off_module *was = &old->ibrs_off_module, *is = &machine->ibrs_off_module;
	struct ibrs_status status = idle_ibrs(&interval->last, cpu, state);

	if (old->mode != machine->mode)
		return IBRS_STATUS_UNKNOWN;
	if (machine->mode != MODE_IBRS)
		return ibrs_outside_legacy(interval->after, cpu);
	if (!cpuset_has(&old->online, cpu))
		return status;
	if (!interval->same_states ||
	    (!interval->same_ibrs_off && (was->states | is->states) & BIT(state) &&
	     (cpuset_has(&was->cpus, cpu) || cpuset_has(&is->cpus, cpu))))
		return IBRS_STATUS_UNKNOWN;
	if (interval->first.smt_active != interval->last.smt_active)
		return ibrs_status_merge(idle_ibrs(&interval->first, cpu, state), status);
	return status;
}

static struct ibrs_status offline_in(const struct sample *sample, const struct idle_model *model,
				     int cpu)
{
	if (sample->machine.cpus[cpu].booted == NO)
		return (struct ibrs_status){ NO, EVIDENCE_INFERRED };
	if (sample->machine.mode != MODE_IBRS)
		return ibrs_outside_legacy(sample, cpu);
	return sample->cpus[cpu].has_cache && sample->machine.guest != YES ?
		       from_cache(&sample->cpus[cpu]) :
		       idle_offline_ibrs(model, cpu);
}

struct ibrs_status ibrs_while_offline(const struct interval *interval, int cpu)
{
	if (!interval_stayed_offline(interval, cpu))
		return IBRS_STATUS_UNKNOWN;
	return ibrs_status_merge(offline_in(interval->before, &interval->first, cpu),
				 offline_in(interval->after, &interval->last, cpu));
}

/* A CPU on its way up or down runs the kernel, with IBRS set, and is not among those online. */
struct ibrs_status ibrs_offline_now(const struct interval *interval, int cpu)
{
	struct ibrs_status status = offline_in(interval->after, &interval->last, cpu);
	bool expected = interval->after->machine.mode != MODE_IBRS ||
			idle_offline_ibrs(&interval->last, cpu).on == YES;

	return status.on != YES || expected ? status : ibrs_while_offline(interval, cpu);
}
