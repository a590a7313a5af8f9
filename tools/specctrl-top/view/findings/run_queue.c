// SPDX-License-Identifier: GPL-2.0-only
/* The words for run-queue. */
#include "view/findings/finding_words.h"

/* Where waits have no culprits, the others that were followed on the same CPU are the best clue. */
static const char *say_who_else_ran(const struct report *report, const struct finding *finding)
{
	const struct thread_table *table = &report->workload->time->times;
	const struct actor *victim = finding->contention.worst->actor;
	const struct thread_group *most = NULL;
	struct thread_groups threads;
	const char *text = NULL;

	threads = group_threads(table, (struct group_query){ GROUP_BY_THREAD, GROUP_BY_THREAD,
							     &finding->cpus, report->stall_ns });
	for_each_group(thread, &threads)
		if (victim && thread->actor != victim &&
		    thread->sums.ns[FIGURE_RAN].min > (most ? most->sums.ns[FIGURE_RAN].min : 0))
			most = thread;
	if (most)
		text = say(
			"of the others that were followed, %s ran most on %s, for %s of the time",
			say_actor(most->actor), say_cpus(&finding->cpus),
			say_share(report, most->sums.ns[FIGURE_RAN]));
	thread_groups_free(&threads);
	return say_joined("; behind whom is not known", ", but ", text);
}

static struct finding_text tell(const struct report *report, const struct finding *finding)
{
	const char *culprits = say_culprits(report, finding);

	return contention_text(
		finding,
		say("%s waited for a CPU %s%s", say_subject(finding->contention.worst),
		    say_wait_time(report, finding),
		    culprits ? say(", behind %s", culprits) : say_who_else_ran(report, finding)),
		NULL);
}

const struct finding_words run_queue_words = {
	tell,
	"The workload had to wait for a CPU",
	NULL,
	"It was ready to run, but its CPUs were taken by other work.",
};
