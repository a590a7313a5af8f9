// SPDX-License-Identifier: GPL-2.0-only
/* A report's page: the answer first, then the pictures, and then what an engineer will ask for. */
#include "view/html/html.h"
#include "view/html/markup.h"
#include "view/html/page.h"
#include "view/html/sections.h"
#include "view/words/settings.h"

/* A machine whose cores are all set up differently has a finding for each. */
#define MAX_FINDINGS 20

static void section_findings(const struct report *report, FILE *out)
{
	struct html_reader rows = html_reader(out);

	if (!report->nr_findings)
		return;
	html_section(out, "findings", "Causes and fixes");
	html_paragraph(out, "A sibling is the other CPU of the same core. The cheapest fix comes "
			    "first, and any one of them will do.");
	for (size_t i = 0; i < MIN(report->nr_findings, MAX_FINDINGS); i++)
		explain_finding(report, report->headline.findings[i], &rows.reader);
	if (report->nr_findings > MAX_FINDINGS)
		html_paragraph(out, say("%zu more findings are left out; --json has them all.",
					report->nr_findings - MAX_FINDINGS));
	html_section_end(out);
}

static const char *say_evidence(enum evidence evidence)
{
	static const char *const meanings[] = {
		[EVIDENCE_ASSUMED] = "it is what such a kernel usually does",
		[EVIDENCE_INFERRED] = "it follows from the kernel's settings",
		[EVIDENCE_OBSERVED] = "the value of IBRS was seen as the kernel set it",
		[EVIDENCE_HARDWARE] = "the processor's register was read",
	};

	return say("%s: %s", evidence_name(evidence), meanings[evidence]);
}

static void section_settings(const struct report *report, FILE *out)
{
	html_section(out, "settings", "Settings and evidence");
	if (report->reason.id == REASON_FINDING)
		html_row(out, PARAGRAPH_TEXT, "evidence",
			 say_evidence(report->findings[0]->evidence));
	html_row(out, PARAGRAPH_TEXT, "threshold",
		 say("%g%% of the time exposed counts as affected", 100 * report->threshold));
	for (struct changed_setting setting = {}; next_setting(report, &setting);)
		html_row(out, PARAGRAPH_TEXT, setting.id, setting.after ?: "not known");
	html_section_end(out);
}

static void section_unseen(const struct report *report, FILE *out)
{
	html_section(out, "unseen", "What could not be seen, and other notes");
	fputs("<ul>\n", out);
	if (report->verdict == VERDICT_UNKNOWN)
		html_put(out, "<li>%s</li>\n", summary_text(report));
	for (struct note note = {}; next_note(report, &note);)
		html_put(out, "<li>%s</li>\n", note.text);
	fputs("<li>The loss of speed was not measured.</li>\n</ul>\n", out);
	html_section_end(out);
}

void html_print_report(const struct report *report, FILE *out)
{
	static void (*const sections[])(const struct report *, FILE *) = {
		section_answer,	  section_tenants, section_timeline, section_stalls,
		section_cores,	  section_threads, section_sleeps,   section_findings,
		section_settings, section_unseen,
	};

	for_each_entry(section, sections)
		(*section)(report, out);
	page_end(out, say_names_held(report, NULL));
}
