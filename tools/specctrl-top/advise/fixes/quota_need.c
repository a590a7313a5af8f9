// SPDX-License-Identifier: GPL-2.0-only
#include "advise/fixes/quota_need.h"

/* A quota that is only just enough is still reached now and then. */
#define HEADROOM 1.1

/* A figure that was measured is taken to be a whole number if it is this little above one. */
#define SLACK 0.1

/* Where throttling cannot be told from other waiting, all of that may be it. */
static double held_ns(const struct layout *layout, const struct thread_group *thread)
{
	if (layout->report->workload->time->throttling_unknown)
		return thread->sums.ns[FIGURE_WAITED].max;
	return parts_time(&thread->behind, BIT(ACTOR_QUOTA)).max;
}

const struct quota *reached_quota(const struct layout *layout)
{
	const struct placement *victim = layout_victim_placement(layout);

	return victim ? placements_tightest_quota(layout->placements, &victim->actor) : NULL;
}

bool quota_holds_back(const struct layout *layout, const struct load *load)
{
	const struct quota *quota = reached_quota(layout);

	if (!quota || (load->kind != LOAD_REST && !load_is_in(load, quota->cgroup)))
		return false;
	return held_ns(layout, load->victim ?: layout->loads->victim);
}

struct usage {
	double ran_ns, held_ns, most_held_ns;
};

/* A thread whose placement was not read is under the victim's quotas if it is in its cgroup. */
static bool is_under(const struct layout *layout, const struct actor *actor,
		     const struct quota *quota)
{
	const struct placement *victim = layout_victim_placement(layout);

	return cgroup_is_under(actor->cgroup, quota->cgroup) ||
	       cgroup_is_under(actor->cgroup, victim->actor.cgroup);
}

static struct usage usage_of(const struct layout *layout, const struct quota *quota)
{
	struct usage usage = {};

	for_each_group(thread, &layout->report->workload->threads) {
		if (!is_under(layout, thread->actor, quota))
			continue;
		usage.ran_ns += thread->sums.ns[FIGURE_RAN].max;
		usage.held_ns += held_ns(layout, thread);
		usage.most_held_ns = fmax(usage.most_held_ns, held_ns(layout, thread));
	}
	return usage;
}

double cpus_on_average(const struct layout *layout, const struct quota *quota)
{
	return usage_of(layout, quota).ran_ns / layout->report->account.ns;
}

/*
 * Two things bound the peak. A quota that was used up early in its period went at a high rate, and
 * the longest wait tells how early. And threads can take no more CPUs than there were of them
 * waiting at once, if it was they who used the quota up and not others that we did not follow.
 */
double cpus_at_peak(const struct layout *layout, const struct quota *quota)
{
	double period_ns = (double)quota->period_us * NSEC_PER_USEC;
	double longest_ns = layout->loads->victim->sums.ns[FIGURE_LONGEST_WAIT].max;
	struct usage usage = usage_of(layout, quota);
	double at_once = usage.most_held_ns ? usage.held_ns / usage.most_held_ns : 1;
	double nr_periods = usage.most_held_ns / fmin(longest_ns ?: period_ns, period_ns);
	double cpus = cpuset_count(&layout_victim_placement(layout)->permitted);
	bool knows_rate = longest_ns && longest_ns < period_ns;

	if (knows_rate)
		cpus = fmin(cpus,
			    SLACK + HEADROOM * quota_cpus(quota) / (1 - longest_ns / period_ns));
	if (usage.ran_ns >= MAJORITY_SHARE * nr_periods * quota_cpus(quota) * period_ns)
		cpus = fmin(cpus, at_once);
	else if (!knows_rate)
		cpus = fmin(cpus, at_once + quota_cpus(quota));
	return fmax(ceil(cpus - SLACK), 1);
}

static bool is_quota_stall(const struct thread_table *table, const struct stall *stall)
{
	return table_actor(table, stall_main_actor(&stall->behind))->kind == ACTOR_QUOTA;
}

/*
 * A burst can be no more than the quota, and is saved from earlier periods. So it covers work that
 * spills into one more period, and then rests. Each of the victim's waits must be known to be so.
 */
static bool burst_covers(const struct layout *layout, const struct quota *quota,
			 const struct load *load)
{
	const struct thread_table *table = &layout->report->workload->time->times;
	uint64_t period_ns = quota->period_us * NSEC_PER_USEC;
	double listed_ns = 0;

	for_each_stall(stall, &table->stalls) {
		if (!is_quota_stall(table, stall) || &table->actors[stall->who] != load->actor)
			continue;
		if (stall->ns > period_ns)
			return false;
		for_each_stall(later, &table->stalls)
			if (later->who == stall->who && is_quota_stall(table, later) &&
			    later->began_ns > stall->began_ns &&
			    later->began_ns - stall->began_ns < 4 * period_ns)
				return false;
		listed_ns += (double)stall->ns;
	}
	return load->victim && listed_ns >= (1 - SLACK) * held_ns(layout, load->victim) &&
	       cpus_on_average(layout, quota) <= quota_cpus(quota) / 2;
}

static bool is_enough(const struct layout *layout, const struct fix *fix, const struct load *load,
		      const struct quota *quota)
{
	double peak = cpus_at_peak(layout, reached_quota(layout)), cpus = quota_cpus(quota);

	for_each_step(step, fix) {
		if (step->setting == SETTING_THREADS)
			return (double)step->value <= cpus &&
			       cpus_on_average(layout, quota) <=
				       MAJORITY_SHARE * (double)step->value;
		if (step->which != quota - layout->placements->quotas)
			continue;
		if (step->setting == SETTING_CPU_BURST)
			return burst_covers(layout, quota, load);
		if (step->setting == SETTING_CPU_MAX)
			cpus = (double)step->value / (double)quota->period_us;
	}
	return cpus >= peak;
}

bool quota_is_enough(const struct layout *layout, const struct fix *fix, const struct load *load)
{
	if (!quota_holds_back(layout, load) ||
	    !(fix_step(fix, SETTING_CPU_MAX) || fix_step(fix, SETTING_CPU_BURST) ||
	      fix_step(fix, SETTING_THREADS)))
		return false;
	for_each_quota(quota, layout->placements)
		if (quota_limits(quota, layout_victim_placement(layout)) &&
		    !is_enough(layout, fix, load, quota))
			return false;
	return true;
}
