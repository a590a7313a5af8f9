// SPDX-License-Identifier: GPL-2.0-only
/* The page for diff: the outcome, what was changed, and each victim before and after. */
#include <stdlib.h>

#include "view/text/diff.h"

#include "view/words/change_text.h"
#include "view/html/chart.h"
#include "view/html/html.h"
#include "view/html/markup.h"
#include "view/html/page.h"
#include "view/html/sections.h"
#include "view/words/say_time.h"
#include "view/words/diff_figures.h"
#include "view/words/diff_settings.h"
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

static void put_outcome(const struct diff *diff, enum harm harm, FILE *out)
{
	if (harm == HARM_EXPOSURE)
		html_put(out, "<p><b>IBRS:</b> <span id=\"summary\">%s</span></p>\n",
			 diff_summary(diff));
	else if (diff->workload)
		html_put(out, "<p><b>Neighbours:</b> %s</p>\n", workload_diff_text(diff, harm));
}

static void put_answer(const struct diff *diff, FILE *out)
{
	enum outcome leading = diff_outcome(diff, diff->leading);
	const char *figures = say_diff_figures(diff);

	page_begin(out, "on two runs, before and after", outcomes[leading].tone,
		   outcomes[leading].headline);
	if (figures)
		html_put(out, "<p id=\"lead\">%s.</p>\n", figures);
	page_badge(out, outcomes[diff->outcome].tone, "IBRS",
		   outcome_name(diff->outcome, HARM_EXPOSURE));
	if (diff->workload)
		page_badge(out, outcomes[diff_outcome(diff, HARM_CONTENTION)].tone, "Neighbours",
			   outcome_name(diff_outcome(diff, HARM_CONTENTION), HARM_CONTENTION));

	fputs("<h2>What was found</h2>\n", out);
	put_outcome(diff, diff->leading, out);
	put_outcome(diff, diff->leading == HARM_EXPOSURE ? HARM_CONTENTION : HARM_EXPOSURE, out);
	if (diff->after->headline.to_fix) {
		fputs("<h2>What is left to do</h2>\n", out);
		put_first_fix(diff->after, true, out);
	}
	fputs("<p class=\"aside\">Each core of a processor runs two CPUs. Work is held up while it "
	      "waits for a CPU, or while the other one is busy too. It is exposed while the other "
	      "one keeps a security feature called IBRS on.</p>\n",
	      out);
	html_section_end(out);
}

static void put_changes(const struct diff *diff, FILE *out)
{
	struct diff_settings settings = diff_settings(diff);

	html_section(out, "changes", "What was changed");
	if (settings.count) {
		html_table(out, (const char *[]){ "Setting", "Before", "After" }, 3);
		for (size_t i = 0; i < settings.count; i++)
			html_table_line(out,
					(const char *[]){ say_setting_name(&settings.list[i]),
							  settings.list[i].before ?: "not known",
							  settings.list[i].after ?: "not known" },
					3);
		html_table_end(out);
	} else {
		html_paragraph(out, say_no_setting_changed(diff));
	}
	html_section_end(out);
	free(settings.list);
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

static const char *say_harms(const struct report *report, const struct thread_group *threads)
{
	const struct span *ns = threads->sums.ns;
	const struct {
		enum figure figure;
		const char *word;
	} harms[] = {
		{ FIGURE_WAITED, "waited" },
		{ FIGURE_SHARED, "shared" },
		{ FIGURE_INTERRUPTED, "interrupted" },
		{ FIGURE_EXPOSED, "exposed" },
	};
	const char *text = say("ran %s", say_share(report, ns[FIGURE_RAN]));

	for_each_entry(harm, harms)
		if (ns[harm->figure].min >= LEAST_SHARE * report->account.ns)
			text = say("%s, %s %s", text, harm->word,
				   say_share(report, ns[harm->figure]));
	return text;
}

/* The bar's full width stands for @scale times the run's time. */
static void put_namesakes(const struct report *report, const struct thread_group *threads,
			  double scale, const char *label, FILE *out)
{
	struct span x[NR_FIGURES];
	double ran;

	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		x[figure] =
			(struct span){ threads->sums.ns[figure].min / report->account.ns / scale,
				       threads->sums.ns[figure].max / report->account.ns / scale };
	ran = x[FIGURE_RAN].max;

	html_put(out, "<span>%s</span>", label);
	chart_bar(out, say_harms(report, threads));
	chart_segment(out, FILL_DOUBT, x[FIGURE_EXPOSED].min, ran + x[FIGURE_WAITED].max, NULL);
	chart_segment(out, FILL_ALONE, x[FIGURE_EXPOSED].max,
		      x[FIGURE_RAN].min - x[FIGURE_SHARED].max, NULL);
	chart_segment(out, FILL_SHARED, ran - x[FIGURE_SHARED].min, ran, NULL);
	chart_segment(out, FILL_EXPOSED, 0, x[FIGURE_EXPOSED].min, NULL);
	chart_segment(out, FILL_INTERRUPT, ran - x[FIGURE_INTERRUPTED].min, ran, NULL);
	chart_segment(out, FILL_WAITED, ran, ran + x[FIGURE_WAITED].min, NULL);
	chart_end(out);
	html_put(out, "<span>%s</span>", say_harms(report, threads));
}

static void put_workload(const struct diff *diff, FILE *out)
{
	static const char *const labels[NR_FILLS] = {
		[FILL_EXPOSED] = "exposed to IBRS",
		[FILL_SHARED] = "sharing its core",
		[FILL_INTERRUPT] = "interrupted",
		[FILL_WAITED] = "waiting for a CPU",
		[FILL_ALONE] = "running undisturbed",
		[FILL_DOUBT] = "not known",
		[FILL_NONE] = "asleep",
	};
	const char *cells[MAX_NAME_COLUMNS];
	const struct name_diff *line = NULL;

	html_paragraph(out, "Each bar is the time of the threads of one name, in one run. The two "
			    "of a pair have one scale.");
	chart_legend(out, labels);
	while ((line = workload_diff_next_line(diff, line))) {
		double scale =
			fmax(fmax(sums_wanted_ns(&line->before.sums).max / diff->before->account.ns,
				  sums_wanted_ns(&line->after.sums).max / diff->after->account.ns),
			     1);

		html_put(out, "<p><b>%s</b></p>\n<div class=\"pair\">", say_diff_name(line));
		put_namesakes(diff->before, &line->before, scale, "before", out);
		put_namesakes(diff->after, &line->after, scale, "after", out);
		fputs("</div>\n", out);
	}

	html_table(out, cells, workload_diff_cells(diff, NULL, cells));
	while ((line = workload_diff_next_line(diff, line)))
		html_table_line(out, cells, workload_diff_cells(diff, line, cells));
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
