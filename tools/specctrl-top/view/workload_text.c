// SPDX-License-Identifier: GPL-2.0-only
/* A workload for people: a sentence, and a table of the threads that ran longest. */
#include <inttypes.h>
#include <libsmartcols.h>

#include "lib/fail.h"
#include "view/workload.h"

#define MOST_LINES 20
#define MOST_NAMED 3
#define LEAST_PART 0.005 /* of the running time, which would be written as 0% */

const char *neighbours_name(enum answer noisy)
{
	return noisy == YES ? "noisy" : noisy == NO ? "quiet" : "unknown";
}

/* "74%" or "12-40%", of @whole. */
static const char *say_part(struct span ns, struct span whole)
{
	double least = round(100 * fmin(ns.min / whole.max, 1));
	double most = ns.max ? round(100 * fmin(ns.max / whole.min, 1)) : 0;

	/* It is all of the whole, however long that was. */
	if (ns.min == whole.min && ns.max == whole.max && ns.min)
		least = most;
	return least == most ? say("%.0f%%", least) : say("%.0f-%.0f%%", least, most);
}

static const char *say_actor(const struct actor *actor)
{
	const char *ibrs = actor->ibrs == YES ? " with IBRS" : "";
	const char *thread = actor->thread.pid ?
				     say("%s (pid %d)", actor->thread.comm, actor->thread.pid) :
				     say("%s (outside our pid namespace)", actor->thread.comm);

	switch (actor->kind) {
	case ACTOR_THREAD:
		return thread;
	case ACTOR_GUEST:
		return say("the guest of %s", thread);
	case ACTOR_IRQ:
		return say("interrupt %s", actor->name);
	case ACTOR_IDLE:
		return say("idle in %s%s", actor->name, ibrs);
	case ACTOR_POLL:
		return say("polling%s", ibrs);
	case ACTOR_OFFLINE:
		return say("offline%s", ibrs);
	case ACTOR_IDLE_THREAD:
		return "entering or leaving idle";
	case ACTOR_NONE:
		return "no sibling";
	case ACTOR_OTHER:
		return "other";
	default:
		return "unknown";
	}
}

static const char *say_beside(const struct thread_report *thread)
{
	struct span ran = thread->sums.ns[MEASURE_RAN];
	const char *text = NULL;

	for (size_t i = 0; i < MIN(thread->beside.count, MOST_NAMED); i++) {
		const struct actor_time *part = &thread->beside.list[i];

		if (part->ns.max >= LEAST_PART * ran.max)
			text = say_joined(text, ", ",
					  say("%s %.0f%%", say_actor(part->actor),
					      100 * part->ns.max / ran.max));
	}
	return text ?: "-";
}

const char *workload_text(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	const struct span *ns = workload->all.sums.ns;
	const char *threads = say("%s%zu thread%s", workload->other_ns.min ? "At least " : "",
				  workload->nr_threads, workload->nr_threads == 1 ? "" : "s");
	const char *waits = "";

	if (!workload->nr_threads && !ns[MEASURE_RAN].max)
		return say("No thread matches %s.", workload->time->name);
	if (ns[MEASURE_WAITED].max)
		waits = say(" and waited for %s%s", say_share(report, ns[MEASURE_WAITED]),
			    ns[MEASURE_THROTTLED].max ?
				    say(" (throttled for %s)",
					say_share(report, ns[MEASURE_THROTTLED])) :
				    "");
	if (!ns[MEASURE_RAN].max)
		return say("%s did not run%s.", threads, waits);
	return say(
		"%s ran for %s of one CPU's time%s. Of the running time, %s was on a shared core "
		"and %s was exposed to IBRS.",
		threads, say_share(report, ns[MEASURE_RAN]), waits,
		say_part(ns[MEASURE_SHARED], ns[MEASURE_RAN]),
		say_part(ns[MEASURE_EXPOSED], ns[MEASURE_RAN]));
}

const char *workload_untraced_text(const struct report *report)
{
	static const char *const remedies[] = {
		[UNTRACED_DENIED] = "run as root, or with CAP_BPF and CAP_PERFMON",
		[UNTRACED_NO_BTF] = "it needs a kernel with CONFIG_DEBUG_INFO_BTF",
		[UNTRACED_REFUSED] = "it needs Linux 5.10, and no lockdown=confidentiality; "
				     "SPECCTRL_DEBUG=1 shows why it did not load",
	};

	if (!report->workload || !report->workload->time->untraced)
		return NULL;
	return say(
		"No thread tracer, so threads' times are bounds from /proc, their neighbours have "
		"no names, and a short-lived process may be missed: %s.",
		remedies[report->workload->time->untraced]);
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

static const char *say_percent(const struct report *report, struct span ns)
{
	struct span share = account_shares(&report->account, ns);

	if (round(1000 * share.min) == round(1000 * share.max))
		return say("%.1f", 100 * share.min);
	return say("%.0f-%.0f", floor(100 * share.min), ceil(100 * share.max));
}

static const char *say_id(int id)
{
	return id ? say("%d", id) : "?";
}

static const char *say_where(const struct thread_report *thread)
{
	struct cpuset cpus = {};

	for (size_t i = 0; i < thread->nr_cpus; i++)
		cpuset_add(&cpus, thread->cpus[i]);
	if (!thread->nr_cpus)
		return thread->sums.ns[MEASURE_RAN].max ? "?" : "-";
	return strlen(say_list(&cpus)) > 12 ? say("%zu CPUs", thread->nr_cpus) : say_list(&cpus);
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
	const struct workload_time *time = report->workload->time;
	const struct span *ns = thread->sums.ns;
	const char *const cells[] = {
		say_id(thread->actor->thread.pid),
		say_id(thread->actor->thread.tid),
		thread->actor->thread.comm,
		say_where(thread),
		say_percent(report, ns[MEASURE_RAN]),
		time->waits_unknown ? "?" : say_percent(report, ns[MEASURE_WAITED]),
		time->throttling_unknown ? "?" : say_percent(report, ns[MEASURE_THROTTLED]),
		say_percent(report, ns[MEASURE_SHARED]),
		say_percent(report, ns[MEASURE_EXPOSED]),
		say_beside(thread),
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
		if (i < MOST_LINES)
			add_thread(table, report, &workload->threads[i]);
		else
			span_add(&rest_ns, workload->threads[i].sums.ns[MEASURE_RAN]);
	}
	rest[4] = say_percent(report, rest_ns);
	if (rest_ns.max || workload->nr_reported > MOST_LINES)
		add_line(table, rest);
	if (scols_table_get_nlines(table)) {
		fputc('\n', out);
		scols_print_table(table);
	}
	scols_unref_table(table);
}
