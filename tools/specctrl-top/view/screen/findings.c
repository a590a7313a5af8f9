// SPDX-License-Identifier: GPL-2.0-only
/* The findings with their causes and fixes, and the notes, as check would print them. */
#include "view/explain.h"
#include "view/screen/scene.h"

#define LABEL_WIDTH  11
#define WIDEST_PROSE 120

struct writer {
	struct reader reader;
	struct pen *pen;
	enum verdict verdict;
};

static void write_paragraph(struct reader *reader, enum paragraph_style style, const char *label,
			    const char *text)
{
	struct writer *writer = (struct writer *)reader;
	struct pen *page = writer->pen;
	struct pen pen = pen_within(page, style == PARAGRAPH_COMMAND ? INT_MAX : WIDEST_PROSE);

	if (style == PARAGRAPH_HEADING) {
		pen_rule(page, label);
		pen_print(page, verdict_badge(writer->verdict), " %s ",
			  writer->verdict == VERDICT_CLEAR ? "note" :
							     verdict_name(writer->verdict));
		pen_print(page, STYLE_PLAIN, " ");
		pen_newline(&pen);
		pen.x++;
		pen_wrap(&pen, STYLE_STRONG, text, INT_MAX);
	} else {
		pen.x++;
		pen_cell(&pen, *label == ' ' ? STYLE_FAINT : STYLE_ACCENT, -LABEL_WIDTH + 1, label);
		if (style == PARAGRAPH_COMMAND)
			pen_wrap_command(&pen, STYLE_STRONG, text, INT_MAX);
		else
			pen_wrap(&pen, STYLE_PLAIN, text, INT_MAX);
	}
	page->x = page->left;
	page->y = pen.y;
}

static bool concerns(const struct finding *finding, const struct core *core)
{
	for (int i = 0; i < core->nr_cpus; i++)
		if (cpuset_has(&finding->cpus, core->cpus[i]) ||
		    cpuset_has(&finding->holders, core->cpus[i]))
			return true;
	return false;
}

/* With no @core, all of them. */
void findings_draw_for(const struct report *report, const struct core *core, struct pen *pen)
{
	struct writer writer = { { write_paragraph }, pen };
	int start = pen->y;

	for (size_t i = 0; i < report->nr_findings; i++) {
		if (core && !concerns(report->findings[i], core))
			continue;
		if (pen->y != start)
			pen_newline(pen);
		writer.verdict = report->findings[i]->verdict;
		explain_finding(report, report->findings[i], &writer.reader);
	}
	if (pen->y == start) {
		pen_rule(pen, core ? "No finding concerns this core" : "No findings");
		pen_newline(pen);
	}
}

void findings_draw(struct scene *scene, struct pen *pen)
{
	const struct report *report = scene->report;
	struct writer writer = { { write_paragraph }, pen };

	findings_draw_for(report, NULL, pen);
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
