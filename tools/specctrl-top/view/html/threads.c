// SPDX-License-Identifier: GPL-2.0-only
/* Draws each thread of a workload as a bar, split by what its sibling was doing. */
#include "view/words/actor_text.h"
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"

#define MAX_BARS 40

static const char *const labels[NR_FILLS] = {
	[FILL_EXPOSED] = "beside a sibling that rests with IBRS on",
	[FILL_SHARED] = "beside another thread",
	[FILL_INTERRUPT] = "beside an interrupt",
	[FILL_POLL] = "beside polling",
	[FILL_WAITED] = "waiting for a CPU",
	[FILL_ALONE] = "undisturbed",
	[FILL_DOUBT] = "not known",
	[FILL_NONE] = "asleep",
};

static enum fill fill_of(const struct actor *actor)
{
	if (actor->ibrs == YES)
		return FILL_EXPOSED;
	switch (actor->kind) {
	case ACTOR_UNKNOWN:
		return FILL_DOUBT;
	case ACTOR_IRQ:
		return FILL_INTERRUPT;
	case ACTOR_POLL:
		return FILL_POLL;
	case ACTOR_IDLE:
	case ACTOR_OFFLINE:
		return actor->ibrs == NO ? FILL_ALONE : FILL_DOUBT;
	case ACTOR_NONE:
		return FILL_ALONE;
	default:
		return FILL_SHARED;
	}
}

static const char *say_times(const struct report *report, const struct thread_report *thread)
{
	const struct span *ns = thread->sums.ns;

	return say("ran %s, waited %s, shared %s, exposed %s", say_share(report, ns[FIGURE_RAN]),
		   report->workload->time->waits_unknown ? "?" :
							   say_share(report, ns[FIGURE_WAITED]),
		   say_share(report, ns[FIGURE_SHARED]), say_share(report, ns[FIGURE_EXPOSED]));
}

static void put_bar(const struct report *report, const struct thread_report *thread, FILE *out)
{
	struct span waited = thread->sums.ns[FIGURE_WAITED];
	double x = 0;

	chart_bar(out, say_times(report, thread));
	for (size_t i = 0; i < thread->beside.count; i++) {
		const struct actor_time *part = &thread->beside.list[i];
		struct span share = account_shares(&report->account, part->ns);

		chart_segment(out, fill_of(part->actor), x, x + share.max,
			      say("beside %s: %s of the time", say_neighbour(report, part->actor),
				  say_percentage(share)));
		x += share.max;
	}
	chart_segment(out, FILL_WAITED, x, x + waited.min / report->account.ns,
		      say("waiting: %s of the time", say_share(report, waited)));
	chart_end(out);
}

static void put_thread(const struct report *report, const struct thread_report *thread, FILE *out)
{
	const struct actor *actor = thread->actor;
	const char *beside = say_beside(report, thread, ANY_KIND);

	html_put(out, "<div class=\"thread\"><p><b>%s</b> <span class=\"aside\">%s</span></p>\n",
		 say_actor(actor),
		 say_joined(actor->thread.tid == actor->thread.pid ?
				    NULL :
				    say("thread %d", actor->thread.tid),
			    " in ", actor->cgroup) ?:
			 "");
	put_bar(report, thread, out);
	html_put(out, "<p class=\"aside\">It %s.%s</p></div>\n", say_times(report, thread),
		 beside ? say(" Of its running time: %s.", beside) : "");
}

void section_threads(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;

	if (!workload || !workload->nr_reported || !report->account.ns)
		return;
	html_section(out, "threads", "The threads, and what ran beside them");
	if (workload->nr_reported > MAX_BARS)
		html_paragraph(out, say("These are the %d that ran longest, of %zu or more.",
					MAX_BARS, workload->nr_threads));
	chart_legend(out, labels);
	chart_percent_axis(out, "of the time");
	for (size_t i = 0; i < MIN(workload->nr_reported, MAX_BARS); i++)
		put_thread(report, &workload->threads[i], out);
	html_section_end(out);
}
