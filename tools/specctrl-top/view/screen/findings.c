// SPDX-License-Identifier: GPL-2.0-only
/* The findings with their causes and fixes, and the notes, as check would print them. */
#include "view/report/explain.h"
#include "view/screen/scene.h"

#define LABEL_WIDTH  11
#define WIDEST_PROSE 120

struct writer {
	struct reader reader;
	struct pen *pen;
	const struct finding *finding;
};

static void draw_badge(const struct finding *finding, struct pen *pen)
{
	if (finding_is_of_neighbours(finding))
		pen_print(pen, STYLE_AT_RISK, " noisy ");
	else
		pen_print(pen, verdict_badge(finding->verdict), " %s ",
			  finding->verdict == VERDICT_CLEAR ? "note" :
							      verdict_name(finding->verdict));
}

static void write_paragraph(struct reader *reader, enum paragraph_style style, const char *label,
			    const char *text)
{
	struct writer *writer = (struct writer *)reader;
	struct pen *page = writer->pen;
	struct pen pen = pen_within(page, paragraph_is_literal(style) ? INT_MAX : WIDEST_PROSE);

	if (style == PARAGRAPH_HEADING) {
		pen_rule(page, label);
		draw_badge(writer->finding, page);
		pen_print(page, STYLE_PLAIN, " ");
		pen_newline(&pen);
		pen.x++;
		pen_wrap(&pen, STYLE_STRONG, text, INT_MAX);
	} else {
		pen.x++;
		pen_cell(&pen, *label == ' ' ? STYLE_FAINT : STYLE_ACCENT, -LABEL_WIDTH + 1, label);
		if (paragraph_is_literal(style))
			pen_wrap_command(&pen, STYLE_STRONG, text, INT_MAX);
		else
			pen_wrap(&pen, STYLE_PLAIN, text, INT_MAX);
	}
	page->x = page->left;
	page->y = pen.y;
}

void findings_draw_for(const struct report *report,
		       bool (*concerns)(const struct finding *finding, const void *subject),
		       const void *subject, const char *none, struct pen *pen)
{
	struct writer writer = { { write_paragraph }, pen };
	int start = pen->y;

	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = report->headline.findings[i];

		if (subject && !concerns(finding, subject))
			continue;
		if (pen->y != start)
			pen_newline(pen);
		writer.finding = finding;
		explain_finding(report, finding, &writer.reader);
	}
	if (pen->y == start) {
		pen_rule(pen, none);
		pen_newline(pen);
	}
}

void findings_draw(struct scene *scene, struct pen *pen)
{
	const struct report *report = scene->report;
	struct writer writer = { { write_paragraph }, pen };

	findings_draw_for(report, NULL, NULL, "No findings", pen);
	pen_newline(pen);
	pen_rule(pen, "The machine");
	pen_newline(pen);
	write_paragraph(&writer.reader, PARAGRAPH_TEXT, "Verdict", summary_text(report));
	write_paragraph(&writer.reader, PARAGRAPH_TEXT, "Kernel",
			*report->machine->kernel.release ? report->machine->kernel.release : "?");
	write_paragraph(&writer.reader, PARAGRAPH_TEXT, "Spectre 2",
			*report->machine->spectre_v2 ? report->machine->spectre_v2 : "?");
	for (struct note note = {}; next_note(report, &note);)
		write_paragraph(&writer.reader, PARAGRAPH_TEXT, "Note", note.text);
}
