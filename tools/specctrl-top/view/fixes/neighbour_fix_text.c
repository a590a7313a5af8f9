// SPDX-License-Identifier: GPL-2.0-only
/* The fixes for a workload's neighbours, in words. Their steps add the commands. */
#include "view/fixes/neighbour_fix_text.h"

#include "view/fixes/cgroup_steps.h"
#include "view/fixes/company_text.h"
#include "view/words/actor_text.h"

struct context {
	const struct report *report;
	const struct finding *finding;
	const struct fix *fix;
	const struct placements *placements;
};

static const struct actor *actor_of(const struct context *c, const struct step *step)
{
	return &placement_in(c->report, step)->actor;
}

static const char *say_moves(const struct context *c)
{
	const char *text = NULL;

	for_each_step(step, c->fix) {
		struct cpuset cpus = step_cpus(c->fix, step,
					       &placement_in(c->report, step)->affinity);

		text = say_joined(text, ", ",
				  say("%s to %s", say_actor(actor_of(c, step)), say_cpus(&cpus)));
	}
	return text;
}

static const char *say_changed(const struct context *c)
{
	const char *text = NULL;

	for_each_step(step, c->fix)
		if (step == c->fix->steps || step->which != step[-1].which)
			text = say_joined(text, ", ", say_actor(actor_of(c, step)));
	return text;
}

static const char *say_rivals(const struct context *c)
{
	const struct contention *contention = &c->finding->contention;
	const char *text = NULL;

	for (int i = 0; i < contention->nr_neighbours; i++)
		text = say_joined(text, ", ", say_actor(contention->neighbours[i]));
	return text;
}

static void ban_from_irqbalance(struct fix_text *text, const struct context *c)
{
	const char *bans = NULL;

	for_each_step(step, c->fix)
		if (c->placements->irqbalance && actor_of(c, step)->kind == ACTOR_IRQ)
			bans = say_joined(bans, " ", say("--banirq=%d", actor_of(c, step)->irq));
	if (bans)
		text->text = say("%s irqbalance (pid %d) may steer it back: first add %s to "
				 "IRQBALANCE_ARGS, and restart that service.",
				 text->text, c->placements->irqbalance, bans);
}

static const char *say_overruled(const struct context *c, const struct step *step)
{
	const struct placement *placement = placement_in(c->report, step);
	const struct actor *actor = &placement->actor;
	const char *text = NULL;

	if (actor->kind == ACTOR_IRQ)
		return NULL;
	if (is_within_one_core(c->report->machine, &placement->affinity))
		text = say("somebody pinned %s to %s, so ask its owner first", actor->thread.comm,
			   say_cpus(&placement->affinity));
	if (actor_is_realtime(actor))
		text = say_joined(text, "; ",
				  say("%s is real-time, and holds up whatever wakes on its new CPU",
				      actor->thread.comm));
	return text;
}

static void move_neighbours(struct fix_text *text, const struct context *c)
{
	const struct actor *parent = c->finding->contention.spawning_parent;

	text->text = say("%s %s.", c->fix->id == FIX_MOVE_INTERRUPT ? "Steer" : "Move",
			 say_moves(c));
	if (parent) {
		text->text = say("%s The processes that %s starts from now on follow it.",
				 text->text, parent->thread.comm);
		text->price = say_joined(text->price, "; ",
					 "the undo does not reach those that it starts meanwhile");
	}
	for_each_step(step, c->fix)
		text->price = say_joined(text->price, "; ", say_overruled(c, step));
	ban_from_irqbalance(text, c);
}

static void move_workload(struct fix_text *text, const struct context *c)
{
	if (fix_step(c->fix, SETTING_PLACEMENT)) {
		text->text = say("Give %s a %s of its own: move %s.",
				 c->fix->nr_steps == 1 ? "it" : "each",
				 c->fix->forecast.shares_core ? "CPU" : "core", say_moves(c));
		return;
	}
	text->text = say("Run the workload on free cores, with one thread on each (taskset -c): "
			 "there is room on %s.",
			 say_cpus(&c->fix->cpus));
	text->undo = "run it as before";
}

static void set_cpuset(struct fix_text *text, const struct context *c)
{
	const char *owner = say_cgroup_owner(c->report,
					     placement_in(c->report, c->fix->steps)->group);
	const char *cpus = say_cpus(&c->fix->cpus);

	if (c->fix->id == FIX_MOVE_UNIT)
		text->text = say("Keep all of %s to %s.", owner, cpus);
	else if (c->fix->id == FIX_WIDEN_CPUSET)
		text->text = say("Widen the cpuset of %s to %s.", owner, cpus);
	else
		text->text = say("Give %s whole cores, with a cpuset of %s.", owner, cpus);
}

static void full_pcpus(struct fix_text *text, const struct context *c)
{
	text->text =
		say("Have Kubernetes give the pod whole cores, for which the node has room: give "
		    "it equal requests and limits of %d CPUs, and %s the option full-pcpus-only.",
		    cpuset_count(&c->fix->cpus),
		    c->placements->survey.kubelet == KUBELET_STATIC ?
			    "see that the kubelet has" :
			    "set the kubelet's cpuManagerPolicy to static, with");
}

static void steer_packets(struct fix_text *text, const struct context *c)
{
	text->text = say("Have RPS steer received packets to %s.", say_cpus(&c->fix->cpus));
}

static void move_workqueues(struct fix_text *text, const struct context *c)
{
	text->text = say("Keep the kernel's unbound workers to %s.", say_cpus(&c->fix->cpus));
}

static void stop_polling(struct fix_text *text, const struct context *c)
{
	const struct fix *fix = c->fix;

	text->text = say("Have %s sleep instead of polling.",
			 fix->needs_reboot ? "idle CPUs" : say_cpus(&fix->cpus));
	text->price = fix->needs_reboot ? "an idle CPU takes longer to wake" :
					  say("it may take %ld us to wake", fix->wake_us);
}

static const struct quota *quota_in(const struct context *c, const struct step *step)
{
	return &c->placements->quotas[step->which];
}

static void raise_quota(struct fix_text *text, const struct context *c)
{
	const struct step *last = &c->fix->steps[c->fix->nr_steps - 1];
	long cpus = last->value / quota_in(c, last)->period_us;
	const char *owners = NULL;

	for_each_step(step, c->fix) {
		const char *owner = say_cgroup_owner(c->report, quota_in(c, step)->cgroup);

		if (!owners || !strstr(owners, owner))
			owners = say_joined(owners, " and ", owner);
	}
	text->text = say("Raise the quota of %s to %ld %s, which covers its threads while all are "
			 "at work.",
			 owners, cpus, cpus == 1 ? "CPU" : "CPUs");
}

static void allow_burst(struct fix_text *text, const struct context *c)
{
	text->text =
		say("Let %s save up to one period's unused quota for its bursts, which are short.",
		    say_cgroup_owner(c->report, quota_in(c, c->fix->steps)->cgroup));
}

static void fewer_threads(struct fix_text *text, const struct context *c)
{
	text->text =
		say("Have it work with %ld %s at once instead of %ld, which its quota covers: "
		    "set GOMAXPROCS, -XX:ActiveProcessorCount, OMP_NUM_THREADS or its pool's size.",
		    c->fix->steps->value, c->fix->steps->value == 1 ? "thread" : "threads",
		    c->fix->steps->was);
}

static void leave_realtime(struct fix_text *text, const struct context *c)
{
	text->text =
		say("Give %s the ordinary policy, which has no budget: it spins, and has its CPU "
		    "to itself.",
		    say_changed(c));
}

static void raise_rt_budget(struct fix_text *text, const struct context *c)
{
	if (c->fix->steps->value >= 0) {
		text->text = "Put the real-time budget back to the kernel's default of 95%.";
		text->price = "a real-time thread anywhere can then take that much of its CPU";
		return;
	}
	text->text = "Take the real-time budget away, on every CPU.";
	text->price = "a real-time thread that spins then starves the kernel's own workers on its "
		      "CPU, which can hang whatever waits for them; no ordinary thread is now kept "
		      "to such a CPU";
}

static void raise_weight(struct fix_text *text, const struct context *c)
{
	const struct step *step = c->fix->steps;

	text->text = say("Raise the %s of %s from %ld to %ld.",
			 quota_file(quota_in(c, step), step->setting),
			 say_cgroup_owner(c->report, quota_in(c, step)->cgroup), step->was,
			 step->value);
	text->price = say("%s, and any other cgroup that meets it on a CPU, will wait instead",
			  say_rivals(c));
}

static void raise_priority(struct fix_text *text, const struct context *c)
{
	text->text = say("Give %s %sa nice value of %ld.", say_changed(c),
			 fix_step(c->fix, SETTING_POLICY) ? "the ordinary policy, and " : "",
			 fix_step(c->fix, SETTING_NICE)->value);
	text->price = say("%s, and whatever else runs on that CPU, will wait instead",
			  say_rivals(c));
}

static void make_realtime(struct fix_text *text, const struct context *c)
{
	text->text =
		say("Give %s the lowest real-time priority, so that it runs as soon as it wakes.",
		    say_changed(c));
	text->price =
		say("%s, and any other ordinary thread there, will wait while it runs; should it "
		    "ever spin, it would starve them",
		    say_rivals(c));
}

static void lower_priority(struct fix_text *text, const struct context *c)
{
	text->text = say("Have %s give way, with %s.", say_changed(c),
			 fix_step(c->fix, SETTING_POLICY) ? "SCHED_IDLE" : "a higher nice value");
	text->price =
		"it then waits instead, for the workload and for any other thread that it meets";
}

#define NOT_RESERVED "nothing keeps other work from coming there"

static const struct {
	struct fix_text text;
	void (*adapt)(struct fix_text *text, const struct context *context);
} fixes[NR_FIXES] = {
	[FIX_MOVE_NEIGHBOUR] = { { "move-neighbour" }, move_neighbours },
	[FIX_MOVE_UNIT] = { { "move-unit", NULL, "all of it has fewer CPUs" }, set_cpuset },
	[FIX_MOVE_INTERRUPT] = { { "move-interrupt" }, move_neighbours },
	[FIX_STEER_PACKETS] = { { "steer-packets" }, steer_packets },
	[FIX_MOVE_WORKQUEUES] = { { "move-workqueues", NULL,
				    "writeback and other deferred work has fewer CPUs" },
				  move_workqueues },
	[FIX_MOVE_WORKLOAD] = { { "move-workload", NULL, NOT_RESERVED }, move_workload },
	[FIX_OWN_CPUSET] = { { "whole-cores", NULL, "it can use no other CPU, and " NOT_RESERVED },
			     set_cpuset },
	[FIX_WIDEN_CPUSET] = { { "widen-cpuset" }, set_cpuset },
	[FIX_FULL_PCPUS] = { { "full-pcpus-only", NULL,
			       "the pod restarts; a change of the kubelet's policy takes a drain, "
			       "and the node then holds fewer pods",
			       .undo = "restore the pod's resources and the kubelet's "
				       "configuration" },
			     full_pcpus },
	[FIX_STOP_POLLING] = { { "stop-polling" }, stop_polling },
	[FIX_RAISE_CPU_MAX] = { { "raise-cpu-max", NULL,
				  "it can take that much from whatever shares its CPUs" },
				raise_quota },
	[FIX_ALLOW_BURST] = { { "allow-burst", NULL,
				"for one period it can take twice its quota, but no more on "
				"average" },
			      allow_burst },
	[FIX_FEWER_THREADS] = { { "fewer-threads", NULL,
				  "a burst of work takes as long as now, but with no pauses; it "
				  "may need a restart",
				  .undo = "put the old number back" },
				fewer_threads },
	[FIX_LEAVE_REALTIME] = { { "leave-realtime", NULL,
				   "a thread that comes to its CPU then takes turns with it" },
				 leave_realtime },
	[FIX_RAISE_RT_BUDGET] = { { "raise-rt-budget" }, raise_rt_budget },
	[FIX_RAISE_WEIGHT] = { { "raise-weight" }, raise_weight },
	[FIX_RAISE_PRIORITY] = { { "raise-priority" }, raise_priority },
	[FIX_MAKE_REALTIME] = { { "make-realtime" }, make_realtime },
	[FIX_LOWER_PRIORITY] = { { "lower-priority" }, lower_priority },
};

/* What the trial showed, beyond that the fix passed. */
static void add_forecast(struct fix_text *text, const struct context *c)
{
	const struct forecast *forecast = &c->fix->forecast;
	size_t cured = __builtin_popcount(forecast->cured);
	const struct contention *contention = &c->finding->contention;

	if (!cpuset_empty(&forecast->destination) && c->fix->id != FIX_FULL_PCPUS)
		text->price = say_joined(say_company(c->report, c->fix), "; ", text->price);
	if (forecast->shares_core)
		text->price = say_joined(text->price, "; ",
					 "it will share a core instead of waiting");
	if (cured && cured < (size_t)contention->nr_kept)
		text->text = say("%s That helps %zu of the %zu threads.", text->text, cured,
				 contention->nr_threads);
	if (c->fix->ibrs_sibling)
		text->text =
			say("%s CPU %d may then be idle with IBRS on, which slows its core too: "
			    "check again, and apply the fix for that as well.",
			    text->text, c->fix->ibrs_sibling - 1);
}

struct fix_text neighbour_fix_text(const struct report *report, const struct finding *finding,
				   const struct fix *fix)
{
	const struct context context = { report, finding, fix,
					 &report->workload->time->placements };
	struct fix_text text = fixes[fix->id].text;

	fixes[fix->id].adapt(&text, &context);
	add_forecast(&text, &context);
	return text;
}
