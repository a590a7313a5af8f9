// SPDX-License-Identifier: GPL-2.0-only
/* Candidates for a thread that ran out of its cgroup's quota, or of the real-time budget. */
#include "advise/fixes/candidates.h"
#include "advise/fixes/quota_need.h"

/* The kernel's own share of each CPU for real-time threads. */
#define DEFAULT_RT_SHARE 0.95

static int quota_index(const struct layout *layout, const struct quota *quota)
{
	return (int)(quota - layout->placements->quotas);
}

/* The kubelet has no setting for it. */
void allow_burst(const struct layout *layout, struct fix *fix)
{
	const struct quota *quota = layout->finding->contention.quota;

	if (!quota || !quota->has_burst || quota->burst_us || cgroup_is_pod(quota->cgroup))
		return;
	fix->id = FIX_ALLOW_BURST;
	fix_add_step(fix, SETTING_CPU_BURST, quota_index(layout, quota), quota->quota_us, 0);
}

/*
 * The least of the quotas on the way to the root applies, so each that is too low is raised. The
 * outermost goes first, since cgroup v1 lets none be greater than one above it.
 */
void raise_quota(const struct layout *layout, struct fix *fix)
{
	const struct placement *victim = layout_victim_placement(layout);
	char path[CGROUP_PATH_SIZE] = "";
	const char *cgroup;
	double cpus;

	if (!layout->finding->contention.quota)
		return;
	fix->id = FIX_RAISE_CPU_MAX;
	cpus = cpus_at_peak(layout, layout->finding->contention.quota);
	cgroup = placement_cpu_cgroup(victim);
	for (size_t length = 0; length <= strlen(cgroup) && fix->nr_steps < MAX_STEPS; length++) {
		const struct quota *quota = strchr("/", cgroup[length]) ?
						    quota_of(layout->placements, path) :
						    NULL;

		if (quota && quota_cpus(quota) < cpus)
			fix_add_step(fix, SETTING_CPU_MAX, quota_index(layout, quota),
				     (long)cpus * quota->period_us, quota->quota_us);
		path[length] = cgroup[length];
	}
}

void run_fewer_threads(const struct layout *layout, struct fix *fix)
{
	const struct quota *quota = layout->finding->contention.quota;

	if (!quota || quota_cpus(quota) < 1 || cpus_at_peak(layout, quota) <= quota_cpus(quota))
		return;
	fix->id = FIX_FEWER_THREADS;
	fix_add_step(fix, SETTING_THREADS, quota_index(layout, quota), (long)quota_cpus(quota),
		     (long)cpus_at_peak(layout, quota));
}

static bool ran_out_of_rt_budget(const struct layout *layout)
{
	return layout->finding->present.mask & BIT(CAUSE_RT_BUDGET) &&
	       !load_has_own_budget(layout->loads);
}

/*
 * A thread that spins alone on its CPU gains little by being real-time, and pays with the budget.
 */
void leave_realtime(const struct layout *layout, struct fix *fix)
{
	fix->id = FIX_LEAVE_REALTIME;
	for_each_load(load, layout)
		if (ran_out_of_rt_budget(layout) && load->victim && load_is_realtime(load) &&
		    load->demand >= SPINS && load_is_pinned(layout, load) &&
		    may_change_thread(load->placement))
			fix_add_step(fix, SETTING_POLICY, placement_index(layout, load->placement),
				     POLICY_OTHER, load->policy);
}

/* The kernel's own budget comes first, as it still guards against a thread that runs away. */
void raise_rt_budget(const struct layout *layout, struct fix *fix)
{
	const struct survey *survey = layout->survey;
	bool default_will_do = survey_rt_share(survey) < DEFAULT_RT_SHARE &&
			       layout->loads->demand < SPINS;

	if (!ran_out_of_rt_budget(layout) || !survey->rt_period_us)
		return;
	fix->id = FIX_RAISE_RT_BUDGET;
	fix_add_step(fix, SETTING_RT_RUNTIME, 0,
		     default_will_do ? lround(DEFAULT_RT_SHARE * (double)survey->rt_period_us) : -1,
		     survey->rt_runtime_us);
}
