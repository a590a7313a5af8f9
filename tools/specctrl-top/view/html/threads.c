// SPDX-License-Identifier: GPL-2.0-only
/* Draws each thread of a workload as a bar, split by what its sibling was doing. */
#include "view/table/thread_cell.h"
#include "view/table/thread_table.h"
#include "view/words/actor_text.h"
#include <stdlib.h>

#include "model/tenant_parts.h"
#include "view/html/chart.h"
#include "view/html/markup.h"
#include "view/html/sections.h"

#define MAX_BARS	40
#define MAX_NAMED_PARTS 10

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

static const char *say_times(const struct report *report, const struct thread_group *thread)
{
	const char *text = NULL;

	for_each_thread_column(column, COLUMN_OF_TIME) {
		const char *cell = say_thread_cell(report, thread, column);

		if (column->unit == UNIT_COUNT || !column->heading ||
		    (column->flags & COLUMN_IF_ANY && thread_cell_is_empty(report, thread, column)))
			continue;
		text = say_joined(text, ", ",
				  column->unit == UNIT_SHARE ?
					  say("%s %s%s", column->id, cell,
					      *cell == '?' ? "" : "%") :
					  say("%s was %s", column->help, cell));
	}
	return text;
}

static void put_bar(const struct report *report, const struct thread_group *thread, FILE *out)
{
	struct actor_times beside = parts_cut(&thread->beside, MAX_NAMED_PARTS);
	struct actor_times behind = parts_cut(&thread->behind, MAX_NAMED_PARTS);
	struct actor spare;
	double x = 0;

	chart_bar(out, say_times(report, thread));
	for_each_part(part, &beside) {
		struct span share = account_shares(&report->account, part->ns);

		chart_segment(out, fill_of(part->actor), x, x + share.max,
			      say("beside %s: %s of the time",
				  say_neighbour(report, part_actor(part, &spare)),
				  say_percentage(share)));
		x += share.max;
	}
	for_each_part(part, &behind) {
		struct span share = account_shares(&report->account, part->ns);

		chart_segment(out, FILL_WAITED, x, x + share.min,
			      say("waiting behind %s: %s of the time",
				  say_neighbour(report, part_actor(part, &spare)),
				  say_percentage(share)));
		x += share.min;
	}
	free(beside.list);
	free(behind.list);
	chart_end(out);
}

static void put_thread(const struct report *report, const struct thread_group *thread, FILE *out)
{
	const struct actor *actor = thread->actor;
	const char *beside = say_parts(report, thread, THREAD_RUNNING, ANY_KIND);
	const char *behind = say_parts(report, thread, THREAD_RUNNABLE, ANY_KIND);

	html_put(out, "<div class=\"thread\"><p><b>%s</b> <span class=\"aside\">%s</span></p>\n",
		 say_actor(actor),
		 say_joined(actor->thread.tid == actor->thread.pid ?
				    NULL :
				    say("thread %d", actor->thread.tid),
			    " in ", actor->cgroup) ?:
			 "");
	put_bar(report, thread, out);
	html_put(out, "<p class=\"aside\">It %s.%s%s</p></div>\n", say_times(report, thread),
		 beside ? say(" Of its running time: %s.", beside) : "",
		 behind ? say(" It waited behind %s.", behind) : "");
}

void section_threads(const struct report *report, FILE *out)
{
	const struct workload_report *workload = report->workload;
	const struct thread_group *threads[MAX_BARS];
	size_t count;

	if (!workload || !workload->nr_reported || !report->account.ns)
		return;
	html_section(out, "threads", "The threads, and what ran beside them");
	if (workload->nr_reported > MAX_BARS)
		html_paragraph(
			out, say("These are the %d that lost most or ran longest, of %zu or more.",
				 MAX_BARS, workload->nr_threads));
	chart_legend(out, labels);
	chart_percent_axis(out, "of the time");
	count = threads_for_people(workload, threads, MAX_BARS);
	for (size_t i = 0; i < count; i++)
		put_thread(report, threads[i], out);
	html_section_end(out);
}
