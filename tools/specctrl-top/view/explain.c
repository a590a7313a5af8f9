// SPDX-License-Identifier: GPL-2.0-only
#include "view/explain.h"

#include "lib/text.h"

#define LABEL_WIDTH 11

static void boot_change(const struct fix *fix, char *text, size_t size)
{
	*text = '\0';
	if (fix->boot_remove)
		text_append(text, size, "", "remove %s", fix->boot_remove);
	if (fix->boot_add)
		text_append(text, size, " and ", "add %s", fix->boot_add);
}

static void explain_fix(const struct fix *fix, struct reader *reader)
{
	char text[512];

	reader->paragraph(reader, PARAGRAPH_TEXT, fix->needs_reboot ? "Next boot" : "Now",
			  fix->text);
	boot_change(fix, text, sizeof(text));
	if (*text)
		reader->paragraph(reader, PARAGRAPH_COMMAND, "  kernel", text);
	if (fix->command)
		reader->paragraph(reader, PARAGRAPH_COMMAND, "  run", fix->command);
	reader->paragraph(reader, PARAGRAPH_TEXT, "  price", fix->price);
	reader->paragraph(reader, fix->command ? PARAGRAPH_COMMAND : PARAGRAPH_TEXT, "  undo",
			  fix->undo);
}

void explain_finding(const struct finding *finding, struct reader *reader)
{
	reader->paragraph(reader, PARAGRAPH_HEADING, finding->id, finding->text);
	if (finding->victim_text)
		reader->paragraph(reader, PARAGRAPH_TEXT, "Victim", finding->victim_text);
	if (finding->holder_text)
		reader->paragraph(reader, PARAGRAPH_TEXT,
				  text_is(finding->id, "msr-drift") ? "Register" : "Sibling",
				  finding->holder_text);
	for (size_t i = 0; i < finding->causes.count; i++)
		reader->paragraph(reader, PARAGRAPH_TEXT, "Why", finding->causes.items[i].text);
	for (size_t i = 0; i < finding->nr_fixes; i++)
		explain_fix(&finding->fixes[i], reader);
}

void explain_machine(const struct report *report, char *text, size_t size)
{
	const struct machine *machine = &report->account.machine;

	snprintf(text, size, "%s; idle driver %s; sources", mode_words(machine->mode),
		 *machine->driver ? machine->driver : "?");
	for (enum source_id id = 0; id < NR_SOURCES; id++)
		if (report->account.sources[id].on)
			text_append(text, size, id ? ", " : " ", "%s", source_name(id));
}

bool explain_first_fix(const struct report *report, char *text, size_t size)
{
	const struct fix *fix;
	char change[512];

	if (!report->nr_findings || !report->findings[0]->nr_fixes)
		return false;
	fix = &report->findings[0]->fixes[0];
	boot_change(fix, change, sizeof(change));
	if (!fix->needs_reboot && fix->command)
		snprintf(text, size, "%s", fix->command);
	else if (*change && !text_is(fix->id, "upgrade-kernel"))
		snprintf(text, size, "at the next boot, %s", change);
	else
		snprintf(text, size, "%s", fix->text);
	return true;
}

struct printer {
	struct reader reader;
	FILE *out;
	int width;
	const char *said; /* the summary, which need not be said twice */
};

static void print_paragraph(struct reader *reader, enum paragraph_style style, const char *label,
			    const char *text)
{
	struct printer *printer = (struct printer *)reader;
	size_t room = printer->width && style != PARAGRAPH_COMMAND ?
			      MAX(printer->width - LABEL_WIDTH - 1, 20) :
			      SIZE_MAX;

	if (style == PARAGRAPH_HEADING) {
		fputc('\n', printer->out);
		if (text == printer->said)
			return;
		label = "Also";
	}
	do {
		size_t length = text_fit(text, room);

		fprintf(printer->out, "%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
		text += length + strspn(text + length, " ");
		label = "";
	} while (*text);
}

static void print_verdict(const struct report *report, struct reader *reader)
{
	char label[16], text[256] = "", machine[160];

	snprintf(label, sizeof(label), "%s:", verdict_name(report->verdict));
	reader->paragraph(reader, PARAGRAPH_TEXT, label, report->summary);

	if (report->nr_findings && report->findings[0]->text == report->summary)
		text_add(text, "", "%s", evidence_name(report->findings[0]->evidence));
	if (report->account.seconds)
		text_add(text, ", ", "over %.1f s", report->account.seconds);
	else
		text_add(text, ", ", "from saved files");
	explain_machine(report, machine, sizeof(machine));
	text_add(text, "; ", "%s", machine);
	reader->paragraph(reader, PARAGRAPH_TEXT, "Evidence", text);
}

void explain_print(const struct report *report, FILE *out, int width)
{
	struct printer printer = { { print_paragraph }, out, width, report->summary };

	print_verdict(report, &printer.reader);
	for (size_t i = 0; i < report->nr_findings; i++)
		explain_finding(report->findings[i], &printer.reader);
	if (report->notes.count)
		fputc('\n', out);
	for (size_t i = 0; i < report->notes.count; i++)
		print_paragraph(&printer.reader, PARAGRAPH_TEXT, "Note",
				report->notes.items[i].text);
}
