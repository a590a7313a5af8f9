// SPDX-License-Identifier: GPL-2.0-only
/* The page for diff: the outcome, what was changed, and each victim before and after. */
#include "view/text/diff.h"

#include "view/words/change_text.h"
#include "view/html/chart.h"
#include "view/html/html.h"
#include "view/html/markup.h"
#include "view/html/page.h"
#include "view/html/sections.h"
#include "view/words/say_time.h"
#include "view/words/settings.h"
#include "view/text/workload_diff.h"

#define MAX_CPUS 32

static const struct {
	enum tone tone;
	const char *headline;
} outcomes[] = {
	[OUTCOME_UNEXPOSED] = { TONE_GOOD, "Neither run had the problem" },
	[OUTCOME_FIXED] = { TONE_GOOD, "The problem is gone in the second run" },
	[OUTCOME_INCONCLUSIVE] = { TONE_UNSURE, "These two runs do not show whether it is fixed" },
	[OUTCOME_IMPROVED] = { TONE_WARNING, "The problem is smaller, but not gone" },
	[OUTCOME_EXPOSED] = { TONE_BAD, "The second run has the problem" },
	[OUTCOME_WORSE] = { TONE_BAD, "The problem is worse in the second run" },
};

static void put_answer(const struct diff *diff, FILE *out)
{
	enum outcome contention = diff->workload ? diff->workload->outcomes[HARM_CONTENTION] :
						   OUTCOME_UNEXPOSED;
	enum outcome worst = MAX(diff->outcome, contention);
	bool is_command = false;
	const char *fix = explain_first_fix(diff->after, &is_command);

	page_begin(out, "on two runs, before and after", outcomes[worst].tone,
		   outcomes[worst].headline);
	page_badge(out, outcomes[diff->outcome].tone, "IBRS",
		   outcome_name(diff->outcome, HARM_EXPOSURE));
	if (diff->workload)
		page_badge(out, outcomes[contention].tone, "Neighbours",
			   outcome_name(contention, HARM_CONTENTION));
	html_paragraph(out, "Each core of a processor runs two CPUs, and either can hold the other "
			    "back. Work is called exposed while the other CPU keeps a security "
			    "feature called IBRS on, and shared while that one is busy too.");
	fputs("<h2>What was found</h2>\n", out);
	html_put(out, "<p id=\"summary\">%s</p>\n", diff_summary(diff));
	html_paragraph(out, diff->workload ? workload_diff_text(diff, HARM_CONTENTION) : NULL);
	if (fix)
		fputs("<h2>What is left to do</h2>\n", out);
	html_row(out, is_command ? PARAGRAPH_COMMAND : PARAGRAPH_TEXT,
		 is_command ? "As root" : "Fix", fix);
	html_section_end(out);
}

static void put_changes(const struct diff *diff, FILE *out)
{
	struct changed_setting change = {};

	html_section(out, "changes", "What was changed");
	if (!next_changed_setting(diff->before, diff->after, &change)) {
		html_paragraph(out, "No setting changed.");
	} else {
		html_table(out, (const char *[]){ "Setting", "Before", "After" }, 3);
		do
			html_table_line(out,
					(const char *[]){ change.id, change.before ?: "not known",
							  change.after ?: "not known" },
					3);
		while (next_changed_setting(diff->before, diff->after, &change));
		html_table_end(out);
	}
	html_section_end(out);
}

static void put_cpu_in(const struct report *report, const char *label, int cpu, FILE *out)
{
	if (!cpuset_has(&report->shown, cpu))
		return;
	html_put(out, "<span>%s</span>", label);
	cpu_bar(report, cpu, out);
	html_put(out, "<span>%s exposed</span>",
		 report->account.cpus[cpu].measured_ns ?
			 say_share(report, report->account.cpus[cpu].exposed) :
			 "?");
}

static void put_cpus(const struct diff *diff, FILE *out)
{
	const struct cpuset *cpus = cpuset_empty(&diff->decisive) ? &diff->shown : &diff->decisive;
	int count = 0;

	html_paragraph(out, "Each bar is one CPU's time in one run, from 0 to 100%.");
	cpu_bar_legend(out);
	for_each_cpu(cpu, cpus) {
		enum change change = diff->changes[cpu];

		if (change == CHANGE_OUT_OF_SCOPE || count++ >= MAX_CPUS)
			continue;
		html_put(out, "<p><b>CPU %d</b> %s.</p>\n<div class=\"pair\">", cpu,
			 change_text(change, HARM_EXPOSURE));
		put_cpu_in(diff->before, "before", cpu, out);
		put_cpu_in(diff->after, "after", cpu, out);
		fputs("</div>\n", out);
	}
	if (count > MAX_CPUS)
		html_paragraph(out, say("%d more CPUs are left out; --json has them all.",
					count - MAX_CPUS));
}

/* Names match across runs, and their threads may not, so a bar is all of their running time. */
static void put_namesakes(const struct thread_group *threads, const char *label, FILE *out)
{
	const struct span *ns = threads->sums.ns;
	double ran_ns = ns[FIGURE_RAN].max;
	struct span exposed = { ns[FIGURE_EXPOSED].min / ran_ns, ns[FIGURE_EXPOSED].max / ran_ns };
	struct span shared = { ns[FIGURE_SHARED].min / ran_ns, ns[FIGURE_SHARED].max / ran_ns };
	const char *text = ran_ns ? say("%s exposed, %s shared", say_percentage(exposed),
					say_percentage(shared)) :
				    "did not run";

	html_put(out, "<span>%s</span>", label);
	chart_bar(out, text);
	chart_segment(out, FILL_DOUBT, exposed.min, 1, NULL);
	chart_segment(out, FILL_ALONE, exposed.max, 1 - shared.max, NULL);
	chart_segment(out, FILL_SHARED, 1 - shared.min, 1, NULL);
	chart_segment(out, FILL_EXPOSED, 0, exposed.min, NULL);
	chart_end(out);
	html_put(out, "<span>%s</span>", text);
}

static void put_workload(const struct diff *diff, FILE *out)
{
	const char *cells[NR_NAME_COLUMNS];
	const struct name_diff *line = NULL;

	html_paragraph(out,
		       "Each bar is all the running time of the threads of one name, in one run.");
	cpu_bar_legend(out);
	while ((line = workload_diff_next_line(diff, line))) {
		html_put(out, "<p><b>%s</b></p>\n<div class=\"pair\">",
			 line->name ? line->name->thread.comm : "The whole workload");
		put_namesakes(&line->before, "before", out);
		put_namesakes(&line->after, "after", out);
		fputs("</div>\n", out);
	}
	html_table(out, name_headings, NR_NAME_COLUMNS);
	while ((line = workload_diff_next_line(diff, line))) {
		workload_diff_cells(diff, line, cells);
		html_table_line(out, cells, NR_NAME_COLUMNS);
	}
	html_table_end(out);
}

static void put_run(const struct report *report, const char *label, FILE *out)
{
	html_row(out, PARAGRAPH_HEADING, label,
		 say("%s: %s", verdict_name(report->verdict), summary_text(report)));
	html_row(out, PARAGRAPH_TEXT, "Run",
		 say("%s up to %s", say_duration(report->account.ns),
		     say_date(report->account.wall_ns)));
	html_row(out, PARAGRAPH_TEXT, "Evidence", explain_machine(report));
	for (struct note note = {}; next_note(report, &note);)
		html_row(out, PARAGRAPH_TEXT, "Note", note.text);
}

void html_print_diff(const struct diff *diff, FILE *out)
{
	put_answer(diff, out);
	put_changes(diff, out);

	html_section(out, "compared", "Before and after");
	if (diff->workload)
		put_workload(diff, out);
	else
		put_cpus(diff, out);
	html_section_end(out);

	html_section(out, "runs", "The evidence, and what could not be seen");
	put_run(diff->before, "before", out);
	put_run(diff->after, "after", out);
	html_section_end(out);
	page_end(out, say_names_held(diff->before, diff->after));
}
