// SPDX-License-Identifier: GPL-2.0-only
/* A workload for people: a sentence, and a table of the threads that ran longest. */
#include <inttypes.h>
#include <libsmartcols.h>

#include "lib/fail.h"
#include "view/words/actor_text.h"
#include "view/words/sleeps_text.h"
#include "view/report/workload_text.h"

#define MAX_LINES 20

const char *neighbours_name(enum answer noisy)
{
	return noisy == YES ? "noisy" : noisy == NO ? "quiet" : "unknown";
}

static const char *say_sharing(const struct report *report, const struct thread_report *thread)
{
	return say_joined(say("%s shared its core%s for %s of the time that it ran",
			      say_subject(thread), thread->actor ? "" : "s",
			      say_of_running(thread, thread->sums.ns[FIGURE_SHARED])),
			  ": ", say_beside(report, thread, SHARING_KINDS));
}

static const char *say_throttled(const struct report *report, const struct span *ns)
{
	if (!ns[FIGURE_THROTTLED].max)
		return "";
	return say(" (throttled for %s)", say_share(report, ns[FIGURE_THROTTLED]));
}

static const char *say_worst(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct span *ns = workload->worst->sums.ns;
	size_t more = workload->nr_crowded - !!workload->nr_crowded;
	const char *text = say_sharing(report, workload->worst);

	if (ns[FIGURE_WAITED].min > ns[FIGURE_SHARED].min)
		text = say("%s waited for a CPU for %s of the time%s, and ran for %s",
			   say_subject(workload->worst), say_share(report, ns[FIGURE_WAITED]),
			   say_throttled(report, ns), say_share(report, ns[FIGURE_RAN]));
	return say("%s.%s", text,
		   more ? say(" %zu more thread%s shared or waited too.", more,
			      more == 1 ? "" : "s") :
			  "");
}

static const char *say_totals(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct span *ns = workload->all.sums.ns;
	const char *threads = say("%s%zu thread%s", workload->other_ns.min ? "At least " : "",
				  workload->nr_threads, workload->nr_threads == 1 ? "" : "s");
	const char *waits = "";

	if (!workload->nr_threads && !ns[FIGURE_RAN].max)
		return say("No thread matches %s.", workload->time->name);
	if (ns[FIGURE_WAITED].max >= LEAST_SHARE * report->account.ns)
		waits = say(" and waited for %s%s", say_share(report, ns[FIGURE_WAITED]),
			    say_throttled(report, ns));
	if (!ns[FIGURE_RAN].max)
		return say("%s did not run%s.", threads, waits);
	return say(
		"%s ran for %s of one CPU's time%s; %s of the running time was on a shared core.",
		threads, say_share(report, ns[FIGURE_RAN]), waits,
		say_of_running(&workload->all, ns[FIGURE_SHARED]));
}

const char *workload_text(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const char *text = workload->noisy == YES ? say_worst(report) : say_totals(report);

	if (report->machine->guest != YES || cpuset_empty(&workload->ran_on))
		return text;
	return say("%s The hypervisor stole %s of one CPU's time, and may hide the real siblings.",
		   text, say_share(report, span_exactly(workload->steal_ns)));
}

const char *workload_untraced_text(const struct report *report)
{
	if (!report->workload || !report->workload->time->untraced)
		return NULL;
	return say("No thread tracer, so threads' times are bounds from /proc, only a sibling's "
		   "busiest thread is named, and a short-lived process may be missed: %s.",
		   untraced_hint(report->workload->time->untraced));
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

const char *say_percent(const struct report *report, struct span ns)
{
	struct span share = account_shares(&report->account, ns);

	if (round(1000 * share.min) == round(1000 * share.max))
		return say("%.1f", 100 * share.min);
	return say("%.0f-%.0f", floor(100 * share.min), ceil(100 * share.max));
}

const char *say_id(int id)
{
	return id ? say("%d", id) : "?";
}

const char *say_ran_on(const struct cpuset *cpus, const struct sums *sums)
{
	if (cpuset_empty(cpus))
		return sums->ns[FIGURE_RAN].max ? "?" : "-";
	return strlen(say_list(cpus)) > 12 ? say("%d CPUs", cpuset_count(cpus)) : say_list(cpus);
}

const char *say_thread_cpus(const struct thread_report *thread)
{
	struct cpuset cpus = {};

	for (size_t i = 0; i < thread->nr_cpus; i++)
		cpuset_add(&cpus, thread->cpus[i]);
	return say_ran_on(&cpus, &thread->sums);
}

const char *say_thread_percent(const struct report *report, const struct thread_report *thread,
			       enum figure figure)
{
	const struct workload_time *time = report->workload->time;

	if ((figure == FIGURE_WAITED && time->waits_unknown) ||
	    (figure == FIGURE_THROTTLED && time->throttling_unknown))
		return "?";
	return say_percent(report, thread->sums.ns[figure]);
}

static const struct {
	const char *heading;
	int flags;
} headings[] = {
	{ "PID", SCOLS_FL_RIGHT },
	{ "TID", SCOLS_FL_RIGHT },
	{ "Thread" },
	{ "CPUs" },
	{ "Ran%", SCOLS_FL_RIGHT },
	{ "Waited%", SCOLS_FL_RIGHT },
	{ "Throttled%", SCOLS_FL_RIGHT },
	{ "Shared%", SCOLS_FL_RIGHT },
	{ "Exposed%", SCOLS_FL_RIGHT },
	{ "Beside" },
};

static void add_line(struct libscols_table *table, const char *const cells[ARRAY_SIZE(headings)])
{
	struct libscols_line *line = must(scols_table_new_line(table, NULL));

	for (int i = 0; i < ARRAY_SIZE(headings); i++)
		scols_line_set_data(line, i, cells[i]);
}

static void add_thread(struct libscols_table *table, const struct report *report,
		       const struct thread_report *thread)
{
	const char *const cells[] = {
		say_id(thread->actor->thread.pid),
		say_id(thread->actor->thread.tid),
		thread->actor->thread.comm,
		say_thread_cpus(thread),
		say_thread_percent(report, thread, FIGURE_RAN),
		say_thread_percent(report, thread, FIGURE_WAITED),
		say_thread_percent(report, thread, FIGURE_THROTTLED),
		say_thread_percent(report, thread, FIGURE_SHARED),
		say_thread_percent(report, thread, FIGURE_EXPOSED),
		say_beside(report, thread, ANY_KIND) ?: "-",
	};

	add_line(table, cells);
}

void workload_print_table(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	const char *rest[ARRAY_SIZE(headings)] = { [2] = "(other)" };
	struct libscols_table *table = must(scols_new_table());
	struct span rest_ns = workload->other_ns;

	scols_table_set_stream(table, out);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	for_each_entry(column, headings)
		must(scols_table_new_column(table, column->heading, 0, column->flags));
	for (size_t i = 0; i < workload->nr_reported; i++) {
		if (i < MAX_LINES)
			add_thread(table, report, &workload->threads[i]);
		else
			span_add(&rest_ns, workload->threads[i].sums.ns[FIGURE_RAN]);
	}
	rest[4] = say_percent(report, rest_ns);
	if (rest_ns.max || workload->nr_reported > MAX_LINES)
		add_line(table, rest);
	if (scols_table_get_nlines(table)) {
		fputc('\n', out);
		scols_print_table(table);
	}
	scols_unref_table(table);
}
