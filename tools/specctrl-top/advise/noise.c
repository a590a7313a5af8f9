// SPDX-License-Identifier: GPL-2.0-only
#include "advise/noise.h"

#include "model/history.h"

enum answer reaches(struct span ns, double part, struct span whole)
{
	if (!ns.max || ns.max < part * whole.min)
		return NO;
	return ns.min > 0 && ns.min >= part * whole.max ? YES : UNKNOWN;
}

static enum answer sums_are_contended(const struct report *report, const struct sums *sums,
				      enum figure figure)
{
	if (figure == FIGURE_LONGEST_STALL)
		return reaches(sums->ns[figure], 1, span_exactly(report->stall_ns));
	return reaches(sums->ns[figure], NOISY, sums->ns[FIGURE_RAN]);
}

enum answer thread_is_contended(const struct report *report, const struct thread_group *thread,
				enum figure figure)
{
	const struct workload_report *workload = report->workload;
	const struct sums *sums = thread == workload->all ? &workload->judged : &thread->sums;
	struct span wanted = sums->ns[FIGURE_RAN];

	if (thread->actor && !workload_may_complain(workload->time, thread->actor))
		return NO;
	if ((!thread->actor && !workload->time->is_everything) || figure == FIGURE_LONGEST_STALL)
		return sums_are_contended(report, sums, figure);
	/* A thread is busy if it wants a CPU, whether or not it gets one. So is a whole machine. */
	span_add(&wanted, sums->ns[FIGURE_WAITED]);
	return both(over_threshold(report, wanted), sums_are_contended(report, sums, figure));
}

/* A stall may have begun before the report did. */
double lost_to_stalls_ns(const struct report *report, const struct thread_group *thread)
{
	return lesser(greater(thread->stalled_ns, thread->sums.ns[FIGURE_LONGEST_STALL].min),
		      report->account.ns);
}

enum answer is_noisy_on_the_whole(const struct report *report, const struct thread_group *thread)
{
	static const enum figure figures[] = { FIGURE_SHARED, FIGURE_WAITED, FIGURE_INTERRUPTED,
					       FIGURE_LONGEST_STALL };
	enum answer noisy = NO;

	for_each_entry(figure, figures)
		noisy = either(noisy, thread_is_contended(report, thread, *figure));
	return noisy;
}

enum answer thread_is_noisy(const struct report *report, const struct thread_group *thread)
{
	return worst_incident(report, thread) ? YES : is_noisy_on_the_whole(report, thread);
}
