// SPDX-License-Identifier: GPL-2.0-only
#include "view/report/explain.h"

#include "lib/text.h"
#include "view/words/sleeps_text.h"
#include "view/report/history_text.h"
#include "view/report/workload_text.h"
#include "view/table/hurt_table.h"
#include "view/table/thread_table.h"

#define LABEL_WIDTH	  11
#define MAX_EPISODES_TOLD 8

static const char *const modes[NR_MODES] = {
	[MODE_UNKNOWN] = "unknown mitigation",
	[MODE_IBRS] = "legacy IBRS",
	[MODE_IBRS_ALWAYS] = "legacy IBRS, always on",
	[MODE_IBRS_USER] = "legacy IBRS in user space",
	[MODE_EIBRS] = "enhanced IBRS",
	[MODE_AUTOIBRS] = "automatic IBRS",
	[MODE_NONE] = "IBRS not in use",
};

static const char *boot_change(const struct fix_text *fix)
{
	return say_joined(fix->boot_remove ? say("remove %s", fix->boot_remove) : NULL, " and ",
			  fix->boot_add ? say("add %s", fix->boot_add) : NULL);
}

void explain_fix(const struct report *report, const struct finding *finding, const struct fix *fix,
		 struct reader *reader)
{
	struct fix_text text = fix_text(report, finding, fix);

	explain_paragraph(reader, PARAGRAPH_TEXT, fix->needs_reboot ? "Next boot" : "Now",
			  text.text);
	explain_paragraph(reader, PARAGRAPH_ARGUMENTS, "  kernel", boot_change(&text));
	explain_paragraph(reader, PARAGRAPH_COMMAND, "  run", text.boot_command);
	explain_paragraph(reader, PARAGRAPH_COMMAND, "  run", text.command);
	explain_paragraph(reader, PARAGRAPH_TEXT, "  lasts", text.lasts);
	explain_paragraph(reader, PARAGRAPH_COMMAND, "  to keep", text.keep_command);
	explain_paragraph(reader, PARAGRAPH_TEXT, "  price", text.price);
	explain_paragraph(reader, PARAGRAPH_COMMAND, "  undo", text.undo_command);
	if (text.undo != text.undo_command)
		explain_paragraph(reader, PARAGRAPH_TEXT, text.undo_command ? "  and" : "  undo",
				  text.undo);
}

void explain_finding(const struct report *report, const struct finding *finding,
		     struct reader *reader)
{
	struct experiment_text experiment = experiment_text(report, finding);
	struct finding_text text = finding_text(report, finding);

	explain_paragraph(reader, PARAGRAPH_HEADING, finding_id(finding->id), text.text);
	explain_paragraph(reader, PARAGRAPH_TEXT, "Victim", text.victim);
	explain_paragraph(reader, PARAGRAPH_TEXT,
			  finding->id == FINDING_MSR_DRIFT ? "Register" : "Sibling", text.sibling);
	for_each_cause(cause, finding)
		explain_paragraph(reader, PARAGRAPH_TEXT, "Why",
				  cause_text(report, finding, cause));
	for (size_t i = 0; i < finding->nr_fixes; i++)
		explain_fix(report, finding, &finding->fixes[i], reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, "Cost", experiment.text);
	explain_paragraph(reader, PARAGRAPH_TEXT, "  or",
			  experiment.command ? "For a test loop, on a core that is free now:" :
					       NULL);
	explain_paragraph(reader, PARAGRAPH_COMMAND, "  run", experiment.command);
}

const char *explain_machine(const struct report *report)
{
	const struct machine *machine = report->machine;
	const char *sources = NULL;

	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (report->account.sources[id].on)
			sources = say_joined(sources, ", ", source_name(id));
	return say("%s; idle driver %s; sources %s", modes[machine->mode],
		   *machine->driver ? machine->driver : "?", sources ?: "none");
}

const struct finding *explain_nth_finding(const struct report *report, size_t index)
{
	for (int pass = 0; workload_leads(report) && pass < 2; pass++)
		for (size_t i = 0; i < report->nr_findings; i++)
			if (finding_is_of_neighbours(report->findings[i]) == !pass && !index--)
				return report->findings[i];
	return report->findings[index];
}

const char *explain_first_fix(const struct report *report, bool *is_command)
{
	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = explain_nth_finding(report, i);
		const struct fix *fix = finding->fixes;
		struct fix_text text;
		bool now;

		if (!finding->nr_fixes)
			continue;
		text = fix_text(report, finding, fix);
		now = !fix->needs_reboot && text.command;
		if (is_command)
			*is_command = now;
		if (now)
			return text.command;
		if (!boot_change(&text) || fix->id == FIX_UPGRADE_KERNEL)
			return text.text;
		return say_joined(say("at the next boot, %s", boot_change(&text)),
				  "; and run: ", text.command);
	}
	return NULL;
}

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
		size_t length = text_fit(text, room);

		fprintf(printer->out, "%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
		text += length + strspn(text + length, " ");
		label = "";
	} while (*text);
}

static void print_workload(const struct report *report, struct reader *reader)
{
	explain_paragraph(reader, PARAGRAPH_TEXT,
			  say("%s:", neighbours_name(report->workload->noisy)),
			  workload_text(report));
}

static void print_verdict(const struct report *report, struct reader *reader)
{
	const char *evidence = report->account.ns ?
				       say("over %.1f s", account_seconds(&report->account)) :
				       "from saved files";

	if (report->reason.id == REASON_FINDING)
		evidence = say("%s, %s", evidence_name(report->findings[0]->evidence), evidence);
	if (workload_leads(report))
		print_workload(report, reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, say("%s:", verdict_name(report->verdict)),
			  summary_text(report));
	if (report->workload && !workload_leads(report))
		print_workload(report, reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, "Evidence",
			  say("%s; %s", evidence, explain_machine(report)));
}

void explain_print(const struct report *report, FILE *out, int width)
{
	struct printer printer = {
		{ print_paragraph },
		out,
		width,
		/* A table of threads comes between the summary and its finding. */
		report->reason.id == REASON_FINDING && !report->workload,
		report->workload ? "Finding" : "Also",
	};

	print_verdict(report, &printer.reader);
	if (report->workload) {
		hurts_print_table(report, out);
		threads_print_table(report, out);
		stalls_print_table(report, out);
	}
	for (size_t i = 0; i < report->nr_findings; i++)
		explain_finding(report, explain_nth_finding(report, i), &printer.reader);
	sleeps_print(report, out, width);
	if (report->history) {
		fputc('\n', out);
		explain_history(report->history, MAX_EPISODES_TOLD, &printer.reader);
	}
	if (next_note(report, &(struct note){}))
		fputc('\n', out);
	for (struct note note = {}; next_note(report, &note);)
		explain_paragraph(&printer.reader, PARAGRAPH_TEXT, "Note", note.text);
	say_forget();
}
