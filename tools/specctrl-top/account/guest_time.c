// SPDX-License-Identifier: GPL-2.0-only
#include "account/guest_time.h"

#include "account/account.h"

/* /proc/stat rounds each of two readings down to a tick. */
#define TICKS_SLACK 2

static double rise(uint64_t before, uint64_t after)
{
	return after > before ? (double)(after - before) : 0;
}

/* Without the sampler, any of the guests' time may have been with IBRS. */
static struct guest_time from_ticks(const struct cpu_sample *before, const struct cpu_sample *after,
				    double busy, double slack)
{
	double guest = rise(before->guest_ticks, after->guest_ticks);
	/* The user ticks take in the guests'. */
	double all = rise(before->user_ticks, after->user_ticks) +
		     rise(before->kernel_ticks, after->kernel_ticks);
	struct guest_time time = {};

	if (!before->has_ticks || !after->has_ticks)
		return GUEST_TIME_UNKNOWN;
	if (guest > 0) {
		time.share = busy * guest / fmax(all, guest);
		time.ibrs.max = share_clamp(time.share + slack);
		time.unsampled = true;
	}
	return time;
}

static struct guest_time from_sampler(const struct guest_counts *before,
				      const struct guest_counts *after, double most)
{
	double ns = rise(before->time_ns, after->time_ns);
	double share = rise(before->guest_ns, after->guest_ns) / ns;
	struct guest_time time = { .share = fmin(share, most) };

	time.ibrs.max = fmin(rise(before->ibrs_max_ns, after->ibrs_max_ns) / ns, time.share);
	time.ibrs.min = fmin(rise(before->ibrs_min_ns, after->ibrs_min_ns) / ns, time.ibrs.max);
	if (time.share > 0)
		time.vcpu = after->vcpu;
	return time;
}

static struct guest_time time_between(const struct cpu_sample *before,
				      const struct cpu_sample *after, double busy, double slack)
{
	const struct guest_counts *first = &before->guest, *last = &after->guest;
	struct guest_time ticks = from_ticks(before, after, busy, slack), time;

	if (!last->attached_ns || last->attached_ns != first->attached_ns ||
	    last->time_ns <= first->time_ns)
		return ticks;
	if (last->exits != first->exits)
		return from_sampler(first, last, busy);

	/*
	 * A tick is an exit. So with no exit the CPU was tickless, the kernel timed its guest
	 * exactly, and that shows up a stretch whose entry or exit the sampler has missed.
	 */
	time = from_sampler(first, last, ticks.share == 0 ? 0 : busy);
	return time.share > 0 ? time : ticks;
}

/* Untraced, it is known only to a tick. */
static struct span running(const struct cpu_interval *cpu, double slack)
{
	return cpu->measured ? span_widen(span_exactly(cpu->busy), cpu->traced ? 0 : slack) :
			       SPAN_ANY;
}

static struct span beside_guests(const struct account *interval, int cpu, double slack)
{
	const struct cpu_interval *victim = &interval->cpus[cpu];
	struct span beside = SPAN_NONE;
	double otherwise_busy = 0;

	for_each_sibling(sibling, &interval->machine, cpu) {
		const struct cpu_interval *other = &interval->cpus[sibling];

		if (!cpuset_has(&interval->machine.online, sibling))
			continue;
		beside = span_either(beside,
				     span_overlap(running(victim, slack), other->guest.ibrs));
		otherwise_busy += running(other, slack).max - other->guest.ibrs.min;
	}
	/* The idle tracer knows how long they ran together, which narrows it from both sides. */
	beside.max = fmin(beside.max, victim->beside_busy.max);
	beside.min = fmin(fmax(beside.min, victim->beside_busy.min - otherwise_busy), beside.max);
	return beside;
}

void guest_time_add(struct account *interval, const struct sample *before,
		    const struct sample *after)
{
	const struct source_status *kvm = &after->sources[SOURCE_KVM];
	double slack = TICKS_SLACK / (USER_HZ * interval->seconds);

	interval->has_legacy_ibrs = after->has_legacy_ibrs;
	for_each_cpu(cpu, &interval->machine.online) {
		struct cpu_interval *result = &interval->cpus[cpu];

		if (result->measured)
			result->guest = time_between(&before->cpus[cpu], &after->cpus[cpu],
						     result->busy, slack);
		else if (!kvm->on && !*kvm->hint)
			result->guest.ibrs = SPAN_NONE;
	}
	for_each_cpu(cpu, &interval->machine.online)
		interval->cpus[cpu].guest.beside = beside_guests(interval, cpu, slack);
}

void guest_time_merge_vcpus(struct guest_time *time, const struct guest_time *earlier,
			    double weight)
{
	double then = weight * earlier->ibrs.min, now = (1 - weight) * time->ibrs.min;

	time->unsampled |= earlier->unsampled;
	if (!earlier->vcpu.tid)
		return;
	if (earlier->vcpu.tid == time->vcpu.tid) {
		time->vcpu.exits += earlier->vcpu.exits;
		time->vcpu.ibrs_exits += earlier->vcpu.ibrs_exits;
	} else if (!time->vcpu.tid || then > now ||
		   (then == now && weight * earlier->share > (1 - weight) * time->share)) {
		time->vcpu = earlier->vcpu;
	}
}
