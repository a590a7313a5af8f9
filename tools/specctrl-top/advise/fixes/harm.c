// SPDX-License-Identifier: GPL-2.0-only
/*
 * The second half of the trial: is anybody worse off? A thread that is pinned may want its CPU at
 * any moment, so it is harmed by whatever may come to its core. One that roams is harmed by what
 * does come, unless there is a free core for it to go to.
 */
#include "advise/fixes/cores.h"
#include "advise/fixes/trial.h"

/* Less work than this does not count against the other CPUs of its core. */
#define LIGHT (NOISY / 2)

/* The CPUs where a fix brings work that was not there before, and the siblings that feel it. */
struct reach {
	struct cpuset may;    /* by the loads' new affinities */
	struct cpuset will;   /* where they are expected, or were not even allowed before */
	struct cpuset spared; /* the free cores that cannot be reached */
	int nr_cores;	      /* that they will take */
};

static void add_reach(const struct trial *trial, struct cpuset *reach, struct cpuset cpus,
		      const struct load *load)
{
	struct cpuset was = load_before(trial, load)->seen, cores = cpus;

	cpuset_remove(&cpus, &was);
	cpuset_or(reach, &cpus);
	if (load->demand < LIGHT)
		return;
	machine_add_siblings(trial->before->machine, &cores);
	machine_add_siblings(trial->before->machine, &was);
	cpuset_remove(&cores, &was);
	cpuset_or(reach, &cores);
}

/* A pinned thread that is let off its budget takes more of the core where it is. */
static bool grows_in_place(const struct trial *trial, const struct load *load)
{
	return load_is_among(trial, load, trial->freed) && load->demand - load->ran >= LIGHT &&
	       load->kind == LOAD_THREAD && load_is_pinned(trial->before, load) &&
	       !load_is_realtime(load_before(trial, load));
}

static void find_reach(const struct trial *trial, struct reach *reach)
{
	for_each_load(load, trial) {
		struct cpuset fresh = load->allowed;

		if (grows_in_place(trial, load)) {
			machine_add_siblings(trial->before->machine, &fresh);
			cpuset_or(&reach->may, &fresh);
			cpuset_or(&reach->will, &fresh);
		}
		if (!load_is_among(trial, load, trial->moved) || !load->demand)
			continue;
		cpuset_remove(&fresh, &load_before(trial, load)->allowed);
		cpuset_or(&fresh, &load->seen);
		add_reach(trial, &reach->may, load->allowed, load);
		add_reach(trial, &reach->will, fresh, load);
		reach->nr_cores += load->demand < LIGHT ? 0 : (int)ceil(load->demand - LIGHT);
	}
	reach->spared = trial->before->free;
	cpuset_remove(&reach->spared, &reach->may);
}

/* Whether a thread with that affinity would still find a free core. */
static bool can_escape(const struct trial *trial, const struct reach *reach, struct cpuset cpus)
{
	const struct machine *machine = trial->before->machine;

	cpuset_remove(&cpus, &machine->isolated);
	cpuset_and(&cpus, &trial->before->free);
	return cpuset_meets(&cpus, &reach->spared) || count_cores(machine, &cpus) > reach->nr_cores;
}

/* Whether the fix is for these threads themselves, or moves them. */
static bool is_changed(const struct trial *trial, const struct resident *resident)
{
	const struct placements *placements = trial->before->placements;

	if (resident->has_strangers)
		return false;
	/* The workload's own threads can be asked to make room within the CPUs that they share. */
	if (!is_within_one_core(trial->before->machine, &resident->affinity) &&
	    contention_is_own(&trial->before->finding->contention,
			      trial->before->report->workload->time, &resident->actor.thread))
		return true;
	for_each_step(step, trial->fix) {
		if (step->setting == SETTING_CPUSET &&
		    cgroup_is_under(resident->actor.cgroup, placements->list[step->which].group))
			return true;
		if ((step->setting == SETTING_CPU_MAX || step->setting == SETTING_CPU_BURST) &&
		    cgroup_is_under(resident->actor.cgroup, placements->quotas[step->which].cgroup))
			return true;
	}
	for_each_load(load, trial)
		if (load->actor && load->actor->thread.tid == resident->actor.thread.tid &&
		    resident->nr_threads == 1 && load_is_among(trial, load, trial->moved))
			return true;
	return false;
}

static bool harms_a_resident(const struct trial *trial, const struct reach *reach)
{
	const struct survey *survey = trial->before->survey;

	for_each_resident(resident, survey)
		if (cpuset_meets(&resident->affinity, &reach->may) &&
		    !is_changed(trial, resident) && !can_escape(trial, reach, resident->affinity))
			return true;
	return cpuset_meets(&survey->unlisted, &reach->may);
}

/* What runs on a CPU, and is not itself changed by the fix. */
static double bystanders_on(const struct trial *trial, int cpu)
{
	double busy = trial->before->others[cpu];

	for_each_load(load, trial)
		if (!load_is_among(trial, load, trial->moved | trial->freed))
			busy += load->on[cpu];
	return busy;
}

static bool harms_running_work(const struct trial *trial, const struct reach *reach)
{
	const struct layout *layout = trial->before;
	bool knows_pins = layout->survey->saw_everyone;

	for_each_cpu(cpu, &reach->will) {
		if (!report_is_online(layout->report, cpu) ||
		    bystanders_on(trial, cpu) <
			    (knows_pins ? layout->report->threshold : UNTOUCHED))
			continue;
		if (!knows_pins || !cpuset_has(&layout->free, cpu) ||
		    !cpuset_has(&layout->roaming, cpu) ||
		    !can_escape(trial, reach, layout->roaming))
			return true;
	}
	return false;
}

static bool enters_the_kubelet_s_cpus(const struct trial *trial, const struct load *load)
{
	const struct survey *survey = trial->before->survey;
	struct cpuset fresh = load->allowed, kept = survey->reserved;

	cpuset_or(&kept, &survey->exclusive);
	cpuset_and(&kept, &trial->before->machine->present);
	machine_add_siblings(trial->before->machine, &kept);
	cpuset_remove(&fresh, &load_before(trial, load)->allowed);
	return cpuset_meets(&fresh, &kept);
}

static bool may_be_realtime(const struct load *load)
{
	return !load->policy || load_is_realtime(load);
}

/*
 * A real-time thread that spins starves whatever wakes on its CPU. It may go only where little is
 * expected to, and must leave the machine's ordinary work a core.
 */
static bool starves_housekeeping(const struct trial *trial, const struct load *load)
{
	const struct layout *layout = trial->before;
	struct cpuset cores = load->allowed, left = layout->roaming;

	if (load->kind != LOAD_THREAD || load->demand < NOISY || !may_be_realtime(load) ||
	    !cpuset_meets(&cores, &layout->roaming))
		return false;
	machine_add_siblings(layout->machine, &cores);
	cpuset_remove(&left, &cores);
	return cpuset_has(&cores, 0) || cpuset_empty(&left);
}

/* Where one core does all of a machine's ordinary work, it is no place for the workload. */
static bool takes_the_housekeeping_core(const struct trial *trial, const struct load *load)
{
	const struct layout *layout = trial->before;

	return load_is_own(layout, load) && load->demand >= LIGHT &&
	       is_within_one_core(layout->machine, &layout->roaming) &&
	       cpuset_meets(&load->allowed, &layout->roaming) &&
	       !cpuset_meets(&load_before(trial, load)->seen, &layout->roaming);
}

/* It must not pay for the victim's peace by waiting where it did not, nor by sharing a core. */
static bool suffers_by_its_move(const struct trial *trial, const struct load *load)
{
	const struct load *before = load_before(trial, load);

	if (cpuset_empty(&load->allowed))
		return true;
	if (load->kind != LOAD_THREAD)
		return load->demand > cpuset_count(&load->allowed);
	/* An ordinary rival waited as the victim did, but a real-time one had the CPU at will. */
	if (trial->before->complaint.state != THREAD_RUNNING && !load->victim &&
	    may_be_realtime(load) && forecast_sharing(trial, load) >= NOISY)
		return true;
	return forecast_waiting(trial, load) >= NOISY &&
	       load->demand / (1 + forecast_waiting(trial, load)) < before->ran;
}

/*
 * A load that goes to the other half of its own core is felt there by those whom it has left. That
 * is a gain for them only if they had to wait for it.
 */
static bool turns_on_its_rivals(const struct trial *trial, const struct load *load)
{
	const struct layout *layout = trial->before;
	const struct load *before = load_before(trial, load);
	struct cpuset left = load->seen;

	machine_add_siblings(layout->machine, &left);
	cpuset_remove(&left, &load->seen);
	cpuset_and(&left, &before->seen);
	for_each_cpu(cpu, &left) {
		if (load->demand < LIGHT || bystanders_on(trial, cpu) < layout->report->threshold)
			continue;
		if (before->on[cpu] < NOISY || layout->others[cpu] >= layout->report->threshold)
			return true;
		for_each_load(rival, trial)
			if (rival->on[cpu] && may_be_realtime(rival))
				return true;
	}
	return false;
}

/* Threads that roam may be let off their quota only if their CPUs have the time to give. */
static bool outgrows_its_cpus(const struct trial *trial)
{
	struct cpuset cpus = {};
	double spare = 0;

	for_each_load(load, trial) {
		if (!load_is_among(trial, load, trial->freed) ||
		    load_is_realtime(load_before(trial, load)))
			continue;
		cpuset_or(&cpus, &load->allowed);
		spare -= load->demand;
	}
	if (-spare > cpuset_count(&cpus))
		spare = -cpuset_count(&cpus);
	for_each_cpu(cpu, &cpus)
		spare += 1 - fmin(bystanders_on(trial, cpu), 1);
	return spare < -NOISY * cpuset_count(&cpus);
}

bool harms_anybody(const struct trial *trial)
{
	struct reach reach = {};

	for_each_load(load, trial) {
		if (load_is_among(trial, load, trial->moved) && load->demand &&
		    (suffers_by_its_move(trial, load) || starves_housekeeping(trial, load) ||
		     takes_the_housekeeping_core(trial, load) || turns_on_its_rivals(trial, load) ||
		     enters_the_kubelet_s_cpus(trial, load)))
			return true;
	}
	find_reach(trial, &reach);
	return starves_anybody(trial) || outgrows_its_cpus(trial) ||
	       harms_a_resident(trial, &reach) || harms_running_work(trial, &reach);
}
