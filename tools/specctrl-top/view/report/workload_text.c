// SPDX-License-Identifier: GPL-2.0-only
/* A workload for people, in a sentence or two. */
#include <inttypes.h>

#include "model/selectors.h"
#include "view/words/actor_text.h"
#include "view/words/sleeps_text.h"
#include "view/report/history_text.h"
#include "view/report/workload_text.h"

const char *neighbours_name(enum answer noisy)
{
	return noisy == YES ? "noisy" : noisy == NO ? "quiet" : "unknown";
}

static const char *say_sharing(const struct report *report, const struct thread_group *thread)
{
	return say_joined(say("%s shared its core%s for %s of the time that it ran",
			      say_subject(thread), thread->actor ? "" : "s",
			      say_of_running(thread, thread->sums.ns[FIGURE_SHARED])),
			  ": ", say_parts(report, thread, THREAD_RUNNING, SHARING_KINDS));
}

static const char *say_throttled(const struct report *report, const struct span *ns)
{
	if (!ns[FIGURE_THROTTLED].max)
		return "";
	return say(" (throttled for %s)", say_share(report, ns[FIGURE_THROTTLED]));
}

static const char *say_waiting(const struct report *report, const struct thread_group *thread)
{
	const struct span *ns = thread->sums.ns;
	const char *behind = say_parts(report, thread, THREAD_RUNNABLE,
				       ANY_KIND & ~BIT(ACTOR_UNKNOWN));

	return say_joined(say("%s waited for a CPU for %s of the time%s, and ran for %s",
			      say_subject(thread), say_share(report, ns[FIGURE_WAITED]),
			      say_throttled(report, ns), say_share(report, ns[FIGURE_RAN])),
			  ". It waited behind ",
			  report->workload->time->has_stalls ? behind : NULL);
}

static const char *say_interrupted(const struct report *report, const struct thread_group *thread)
{
	return say_joined(say("%s lost %s of its running time to interrupts on its own CPU",
			      say_subject(thread),
			      say_of_running(thread, thread->sums.ns[FIGURE_INTERRUPTED])),
			  ": ", say_parts(report, thread, THREAD_INTERRUPTED, ANY_KIND));
}

/* Stalls lead where they are most of the harm, or where no share is high enough to be noisy. */
static const char *say_harm(const struct report *report, const struct thread_group *thread)
{
	const struct span *ns = thread->sums.ns;
	double most_ns = contended_ns(thread);
	bool stalled = ns[FIGURE_LONGEST_STALL].min >= report->stall_ns;
	bool by_share = most_ns >= NOISY * ns[FIGURE_RAN].max;
	const char *text;

	if (stalled && (!by_share || (thread->worst_stall && 2 * thread->stalled_ns >= most_ns)))
		return say_joined(say_stalled(report, thread), ". ",
				  ns[FIGURE_WAITED].min >= NOISY * report->account.ns ?
					  say("In all it waited for %s of the time",
					      say_share(report, ns[FIGURE_WAITED])) :
					  NULL);
	if (most_ns == ns[FIGURE_SHARED].min)
		text = say_sharing(report, thread);
	else if (most_ns == ns[FIGURE_WAITED].min)
		text = say_waiting(report, thread);
	else
		text = say_interrupted(report, thread);
	if (!stalled)
		return text;
	return say("%s. Its longest stall was %s", text, say_length(ns[FIGURE_LONGEST_STALL].min));
}

/* The fixes are for threads, or for a whole workload, so a tenant must be made that. */
static const char *say_tenant_hint(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct actor *victim = workload->incident ? &workload->incident->incident.victim :
							  workload->worst->actor;

	if (workload->incident ? victim->kind != ACTOR_OTHER : !workload->worst->is_tenant)
		return "";
	return say(" No one thread of it stands out; for its fixes, ask with --%s %s.",
		   selector_option(&(struct cgroup_selector){ victim->tenant.kind }),
		   say_quoted(victim->tenant.name));
}

static const char *say_worst(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	size_t more = workload->nr_contended - !!workload->nr_contended;

	return say("%s.%s%s",
		   workload->incident ? history_incident_text(report->history, workload->incident) :
					say_harm(report, workload->worst),
		   more ? say(" %zu more thread%s shared or waited too.", more,
			      more == 1 ? "" : "s") :
			  "",
		   say_tenant_hint(report));
}

static const char *say_longest_stall(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	double ns = workload->all->sums.ns[FIGURE_LONGEST_STALL].max;
	bool one = workload->nr_threads == 1;

	if (workload->time->untraced)
		return ns < report->stall_ns ? NULL :
					       "Whether it stalled, only the tracer can tell.";
	if (!workload->time->has_stalls)
		return ns ? say("%s longest wait was %s.", one ? "Its" : "The", say_length(ns)) :
			    NULL;
	if (!ns)
		return one ? "It never stalled." : "None stalled.";
	return say("%s longest stall was %s.", one ? "Its" : "The", say_length(ns));
}

static const char *say_totals(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct span *ns = workload->all->sums.ns;
	bool one = workload->nr_threads == 1 && workload->threads.count == 1 &&
		   !workload->other_ns.min;
	const char *who = say("%s%zu thread%s", workload->other_ns.min ? "At least " : "",
			      workload->nr_threads, workload->nr_threads == 1 ? "" : "s");
	const char *waits = "", *sharing;

	if (!workload->nr_threads && !ns[FIGURE_RAN].max)
		return say("No thread matches %s.%s", workload->time->name,
			   *workload->time->near_names ?
				   say(" Names like it: %s.", workload->time->near_names) :
				   "");
	if (one)
		who = say_subject(workload->threads.list);
	if (ns[FIGURE_WAITED].max >= LEAST_SHARE * report->account.ns)
		waits = say(" and waited for %s%s", say_share(report, ns[FIGURE_WAITED]),
			    say_throttled(report, ns));
	if (!ns[FIGURE_RAN].max)
		return say("%s did not run%s.", who, waits);
	if (ns[FIGURE_SHARED].max >= LEAST_SHARE * ns[FIGURE_RAN].min ||
	    machine_may_hide_siblings(report->machine))
		sharing = say("; %s of the running time was on a shared core",
			      say_of_running(workload->all, ns[FIGURE_SHARED]));
	else
		sharing = one ? ", with its core to itself" : ", each with its core to itself";
	return say_joined(say("%s ran for %s of %s time%s%s.", who,
			      say_share(report, ns[FIGURE_RAN]), one ? "the" : "one CPU's", waits,
			      sharing),
			  " ", say_longest_stall(report));
}

/* What a guest has measured is told apart from what it cannot see. */
static const char *say_hypervisor(const struct report *report)
{
	static const char *const promises[NR_PROMISES] = {
		[PROMISE_EC2] = "EC2 gives an instance of this type whole cores of its own",
		[PROMISE_COMPUTE_ENGINE] = "Compute Engine keeps vCPUs of different cores apart",
		[PROMISE_HYPERV] = "Hyper-V declares that only siblings share a core",
	};
	const struct workload_report *workload = report->workload;
	const char *stole = say("hypervisor stole %s of one CPU's time",
				say_share(report, span_exactly(workload->steal_ns)));

	if (report->machine->core_promise)
		return say("The %s%s. %s, so the siblings are taken to be real.", stole,
			   workload->lost_to_steal ? ", for neighbours that a guest cannot see" :
						     "",
			   promises[report->machine->core_promise]);
	if (workload->noisy_in_sight == NO)
		return say(
			"Within this guest it is quiet, and the %s. What ran on the real siblings "
			"is not known.",
			stole);
	return say("The %s, and may hide the real siblings.", stole);
}

const char *workload_text(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const char *text = workload->noisy == YES ? say_worst(report) : say_totals(report);

	if (report->machine->guest != YES || cpuset_empty(&workload->ran_on))
		return text;
	return say("%s %s", text, say_hypervisor(report));
}

const char *workload_untraced_text(const struct report *report)
{
	if (!report->workload || !report->workload->time->untraced)
		return NULL;
	return say("No thread tracer, so threads' times are bounds from /proc, only a sibling's "
		   "busiest thread is named, and a short-lived process may be missed: %s.",
		   untraced_hint(report->workload->time->untraced,
				 report->workload->time->refusal));
}

const char *workload_narrowed_text(const struct report *report)
{
	if (!report->workload || !*report->workload->time->narrowed_from)
		return NULL;
	return say("The recording followed only %s, so it may lack threads of %s.",
		   report->workload->time->narrowed_from, report->workload->time->name);
}

const char *workload_lost_waits_text(const struct report *report)
{
	if (!report->workload || !report->workload->time->lost_waits)
		return NULL;
	return say("The thread tracer had no room for %" PRIu64
		   " waits, so threads may have waited "
		   "for longer than is shown.",
		   report->workload->time->lost_waits);
}
