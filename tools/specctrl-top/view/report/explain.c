// SPDX-License-Identifier: GPL-2.0-only
#include "view/report/explain.h"

static const char *const modes[NR_MODES] = {
	[MODE_UNKNOWN] = "unknown mitigation",
	[MODE_IBRS] = "legacy IBRS",
	[MODE_IBRS_ALWAYS] = "legacy IBRS, always on",
	[MODE_IBRS_USER] = "legacy IBRS in user space",
	[MODE_EIBRS] = "enhanced IBRS",
	[MODE_AUTOIBRS] = "automatic IBRS",
	[MODE_NONE] = "IBRS not in use",
};

const char *say_boot_change(const struct fix_text *fix)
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
	explain_paragraph(reader, PARAGRAPH_ARGUMENTS, "  kernel", say_boot_change(&text));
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

void explain_sibling(const struct report *report, const struct finding *finding,
		     struct reader *reader)
{
	explain_paragraph(reader, PARAGRAPH_TEXT,
			  finding->id == FINDING_MSR_DRIFT ? "Register" : "Sibling",
			  finding_text(report, finding).sibling);
}

void explain_causes(const struct report *report, const struct finding *finding,
		    struct reader *reader)
{
	for_each_cause(cause, finding)
		explain_paragraph(reader, PARAGRAPH_TEXT, "Why",
				  cause_text(report, finding, cause));
}

void explain_finding(const struct report *report, const struct finding *finding,
		     struct reader *reader)
{
	struct experiment_text experiment = experiment_text(report, finding);
	struct finding_text text = finding_text(report, finding);

	explain_paragraph(reader, PARAGRAPH_HEADING, finding_id(finding->id), text.text);
	explain_paragraph(reader, PARAGRAPH_TEXT, "Victim", text.victim);
	explain_sibling(report, finding, reader);
	explain_causes(report, finding, reader);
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
