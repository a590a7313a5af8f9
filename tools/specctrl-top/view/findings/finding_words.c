// SPDX-License-Identifier: GPL-2.0-only
#include "view/findings/finding_words.h"

const char *say_crowded(const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	const struct actor *actor = contention->worst->actor;
	const char *who = "the workload's threads together";

	if (actor && actor->thread.tid != actor->thread.pid)
		who = say_thread(&actor->thread);
	else if (actor)
		who = say_actor(actor);
	if (contention->nr_threads > 1)
		who = say("%s and %zu more", who, contention->nr_threads - 1);
	return cpuset_empty(&finding->cpus) ? who : say("%s, on %s", who, say_cpus(&finding->cpus));
}

struct finding_text contention_text(const struct finding *finding, const char *what,
				    const char *sibling)
{
	return (struct finding_text){ say("%s.%s", what, say_if_over(finding)),
				      say_crowded(finding), sibling };
}

const char *say_culprits(const struct report *report, const struct finding *finding)
{
	return say_parts(report, finding->contention.worst, finding_state(finding->id),
			 finding_kinds[finding->id].culprits & ~BIT(ACTOR_UNKNOWN));
}

const char *say_ran_beside(const struct report *report, const struct finding *finding,
			   const char *what)
{
	const struct thread_group *thread = finding->contention.worst;

	return say_joined(say("%s ran beside %s for %s of its running time", say_subject(thread),
			      what, say_of_running(thread, finding->ns)),
			  ": ", say_culprits(report, finding));
}

/* Without the tracer, the sibling's busiest thread is the best that there is. */
const char *say_siblings(const struct report *report, const struct finding *finding)
{
	const struct contention *contention = &finding->contention;
	const struct actor *first = contention->nr_neighbours ? contention->neighbours[0] : NULL;
	const char *cpus = say_cpus(&finding->siblings);

	if (finding->sibling < 0)
		return NULL;
	if (report->workload->time->untraced)
		return say_running(report, &finding->siblings, finding->sibling);
	if (contention->spawning_parent)
		return say("%s; %s keeps starting processes there", cpus,
			   say_actor(contention->spawning_parent));
	if (first && strlen(first->cgroup) > 1)
		return say("%s; %s is in %s", cpus, first->thread.comm, first->cgroup);
	return cpus;
}

const char *say_wait_time(const struct report *report, const struct finding *finding)
{
	double longest_ns = finding->contention.worst->sums.ns[FIGURE_LONGEST_WAIT].max;

	return say_joined(say("for %s of the time", say_share(report, finding->ns)), ", ",
			  longest_ns ? say("up to %s at once", say_length(longest_ns)) : NULL);
}
