// SPDX-License-Identifier: GPL-2.0-only
#include "view/fixes/company_text.h"

#include "view/words/actor_text.h"

#define MAX_NAMED 3

static bool is_moved_by(const struct report *report, const struct fix *fix,
			const struct actor *actor)
{
	const struct placement *list = report->workload->time->placements.list;

	for_each_step(step, fix)
		if (step->setting == SETTING_CPUSET ?
			    cgroup_is_under(actor->cgroup, list[step->which].group) :
			    step->setting == SETTING_PLACEMENT &&
				    list[step->which].actor.thread.pid == actor->thread.pid)
			return true;
	return false;
}

static const char *list_residents(const struct report *report, const struct fix *fix,
				  struct cpuset cores)
{
	const char *text = NULL;
	int count = 0;

	machine_add_siblings(report->machine, &cores);
	for_each_resident(resident, &report->workload->time->placements.survey)
		if (cpuset_meets(&resident->affinity, &cores) &&
		    !is_moved_by(report, fix, &resident->actor) && ++count <= MAX_NAMED)
			text = say_joined(text, ", ",
					  say("%s on %s", say_actor(&resident->actor),
					      say_cpus(&resident->affinity)));
	return count > MAX_NAMED ? say("%s and %d more", text, count - MAX_NAMED) : text;
}

const char *say_residents(const struct report *report, const struct cpuset *cpus)
{
	static const struct fix none;

	return list_residents(report, &none, *cpus);
}

static const char *say_other_work(const struct report *report, const struct forecast *forecast)
{
	const struct thread *thread = &report->account.cpus[forecast->busiest_cpu].thread;

	if (forecast->others_busy < UNTOUCHED)
		return "hardly anything else ran there";
	return say("other work%s had %.0f%% of CPU %d, and may be slowed",
		   thread->tid ? say(", mostly %s,", say_thread(thread)) : "",
		   100 * forecast->others_busy, forecast->busiest_cpu);
}

const char *say_company(const struct report *report, const struct fix *fix)
{
	const char *residents = list_residents(report, fix, fix->forecast.destination);
	const char *work = say_other_work(report, &fix->forecast);

	if (residents)
		return say("%s; it may slow those who are kept to those cores: %s", work,
			   residents);
	if (!report->workload->time->placements.survey.saw_everyone)
		return say(
			"%s, but a sleeping thread may be pinned there, as not all could be seen",
			work);
	return say("%s; nobody is pinned there", work);
}
