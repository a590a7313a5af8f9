// SPDX-License-Identifier: GPL-2.0-only
#include "view/text/check.h"

#include "lib/text.h"
#include "view/words/sleeps_text.h"
#include "view/report/history_text.h"
#include "view/table/hurt_table.h"
#include "view/table/thread_table.h"
#include "view/report/headline_text.h"

#define LABEL_WIDTH	  11
#define MAX_EPISODES_TOLD 8

struct printer {
	struct reader reader;
	FILE *out;
	int width;
	bool said;	   /* the next heading was the summary, and need not be said twice */
	const char *label; /* of the next heading */
};

static void print_paragraph(struct reader *reader, enum paragraph_style style, const char *label,
			    const char *text)
{
	struct printer *printer = (struct printer *)reader;
	size_t room = printer->width && !paragraph_is_literal(style) ?
			      MAX(printer->width - LABEL_WIDTH - 1, 20) :
			      SIZE_MAX;

	if (style == PARAGRAPH_HEADING) {
		fputc('\n', printer->out);
		if (printer->said) {
			printer->said = false;
			return;
		}
		label = printer->label;
		printer->label = "Also";
	}
	do {
		size_t length = text_fit(text, room - MAX((int)strlen(label) + 1 - LABEL_WIDTH, 0));

		fprintf(printer->out, "%-*s %.*s\n", LABEL_WIDTH - 1, label, (int)length, text);
		text += length + strspn(text + length, " ");
		label = "";
	} while (*text);
}

static void print_topic(const struct report *report, enum topic topic, struct reader *reader)
{
	struct topic_text text = topic_text(report, topic);

	explain_paragraph(reader, PARAGRAPH_TEXT, say("%s:", text.word), text.text);
}

static void print_verdict(const struct report *report, struct reader *reader)
{
	const char *evidence = report->account.ns ?
				       say("over %.1f s", account_seconds(&report->account)) :
				       "from saved files";

	if (report->reason.id == REASON_FINDING)
		evidence = say("%s, %s", evidence_name(report->findings[0]->evidence), evidence);
	print_topic(report, report->headline.topic, reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, "When", headline_when(report));
	if (other_topic_matters(report))
		print_topic(report, other_topic(report->headline.topic), reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, "Evidence",
			  say("%s; %s", evidence, explain_machine(report)));
}

static void print_threads(const struct report *report, struct printer *printer)
{
	const struct workload_report *workload = report->workload;
	const struct thread_group *worst = workload->nr_contended ? workload->worst :
								    workload->processes.list;
	int pid = workload->nr_victims ? worst->actor->thread.pid : 0;

	hurts_print_table(report, printer->out);
	if (workload->time->is_everything)
		victims_print_table(report, printer->out);
	if (!report->seeks_victims)
		threads_print_table(report, printer->out);
	stalls_print_table(report, printer->out);
	if (!report->seeks_victims || !pid)
		return;
	fputc('\n', printer->out);
	explain_paragraph(&printer->reader, PARAGRAPH_TEXT, "Next",
			  say("For a victim's fix, name it: specctrl-top check -p %d", pid));
}

static void print_history(const struct report *report, struct printer *printer)
{
	fputc('\n', printer->out);
	explain_history(report->history, MAX_EPISODES_TOLD, &printer->reader);
}

void check_print(const struct report *report, FILE *out, int width)
{
	struct printer printer = {
		{ print_paragraph },
		out,
		width,
		/* A table of threads comes between the summary and its finding. */
		report->reason.id == REASON_FINDING && !report->workload,
		report->workload ? "Finding" : "Also",
	};
	/* Whoever opens a flight recording asks first what happened when, then selects it. */
	bool history_leads = report->history && report->history->start_moves;

	print_verdict(report, &printer.reader);
	if (history_leads)
		print_history(report, &printer);
	if (report->workload)
		print_threads(report, &printer);
	for (size_t i = 0; i < report->nr_findings; i++)
		explain_finding(report, report->headline.findings[i], &printer.reader);
	sleeps_print(report, out, width);
	if (report->history && !history_leads)
		print_history(report, &printer);
	if (next_note(report, &(struct note){}))
		fputc('\n', out);
	for (struct note note = {}; next_note(report, &note);)
		explain_paragraph(&printer.reader, PARAGRAPH_TEXT, "Note", note.text);
	say_forget();
}

void check_print_fix(const struct report *report, FILE *out)
{
	const struct finding *finding = report->headline.to_fix;
	struct printer printer = { { print_paragraph }, out, .label = "Left" };

	if (!finding)
		return;
	print_paragraph(&printer.reader, PARAGRAPH_HEADING, NULL,
			finding_text(report, finding).text);
	explain_fix(report, finding, finding->fixes, &printer.reader);
}
