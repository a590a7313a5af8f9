// SPDX-License-Identifier: GPL-2.0-only
#include "account/guest_time.h"

/* Without the sampler, any of the guests' time may have been with IBRS. */
static struct guest_time from_ticks(const struct cpu_sample *before, const struct cpu_sample *after,
				    double busy_ns, double ns)
{
	double guest = growth(before->guest_ticks, after->guest_ticks);
	/* The user ticks take in the guests'. */
	double all = growth(before->user_ticks, after->user_ticks) +
		     growth(before->kernel_ticks, after->kernel_ticks);
	struct guest_time time = {};

	if (guest > 0) {
		time.ns = span_exactly(round(busy_ns * guest / greater(all, guest)));
		time.ibrs.max = lesser(time.ns.max + GUEST_SLACK_NS, ns);
		time.unsampled = true;
	}
	return time;
}

static struct guest_time from_sampler(const struct guest_counts *before,
				      const struct guest_counts *after, double most_ns, double ns)
{
	double scale = ns / growth(before->time_ns, after->time_ns);
	double guest_ns = lesser(round(scale * growth(before->guest_ns, after->guest_ns)), most_ns);
	struct guest_time time = { .ns = span_exactly(guest_ns) };

	time.ibrs.max = lesser(round(scale * growth(before->ibrs_max_ns, after->ibrs_max_ns)),
			       guest_ns);
	time.ibrs.min = lesser(round(scale * growth(before->ibrs_min_ns, after->ibrs_min_ns)),
			       time.ibrs.max);
	if (guest_ns > 0)
		time.vcpu = after->vcpu;
	return time;
}

struct guest_time guest_time_between(const struct interval *interval, int cpu, double busy_ns)
{
	const struct cpu_sample *before = &interval->before->cpus[cpu];
	const struct cpu_sample *after = &interval->after->cpus[cpu];
	const struct guest_counts *first = &before->guest, *last = &after->guest;
	struct guest_time ticks = from_ticks(before, after, busy_ns, interval->ns), time;

	if (!last->attached_ns || last->attached_ns != first->attached_ns ||
	    last->time_ns <= first->time_ns)
		return ticks;
	if (last->exits != first->exits)
		return from_sampler(first, last, busy_ns, interval->ns);

	/*
	 * A tick causes an exit, so a CPU with no exits was tickless, and the kernel timed its
	 * guest exactly. The sampler is then believed only if /proc/stat shows guest time too.
	 */
	time = from_sampler(first, last, ticks.ns.max ? busy_ns : 0, interval->ns);
	return time.ns.max ? time : ticks;
}

/* The vCPU to name is the one that held IBRS for longer, or else the one that ran for longer. */
void guest_time_add(struct guest_time *sum, const struct guest_time *later)
{
	if (sum->vcpu.tid == later->vcpu.tid) {
		sum->vcpu.exits += later->vcpu.exits;
		sum->vcpu.ibrs_exits += later->vcpu.ibrs_exits;
	} else if (later->vcpu.tid &&
		   (!sum->vcpu.tid || later->ibrs.min > sum->ibrs.min ||
		    (later->ibrs.min == sum->ibrs.min && later->ns.min >= sum->ns.min))) {
		sum->vcpu = later->vcpu;
	}
	sum->vcpu_gone = later->vcpu_gone || sum->vcpu.tid != later->vcpu.tid;
	span_add(&sum->ns, later->ns);
	span_add(&sum->ibrs, later->ibrs);
	sum->unsampled |= later->unsampled;
}
