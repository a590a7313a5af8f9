// SPDX-License-Identifier: GPL-2.0-only
/* Opens a report's page with the verdict and the fix, for a reader who has never heard of IBRS. */
#include "model/history.h"
#include "view/html/markup.h"
#include "view/html/page.h"
#include "view/html/sections.h"
#include "view/words/say_time.h"
#include "view/report/workload_text.h"

/* A fix that is not here has words of its own that are plain enough. */
static const char *const plain_fixes[NR_FIXES] = {
	[FIX_ALLOW_DEEP_STATE] = "Let idle CPUs sleep deeply, since they turn IBRS off for that.",
	[FIX_IBRS_OFF_MODULE] =
		"Load a small kernel module that turns IBRS off while a CPU is idle.",
	[FIX_IBRS_OFF] = "Turn on the kernel's own option that turns IBRS off while a CPU is idle.",
	[FIX_USE_INTEL_IDLE] =
		"Let the kernel manage idle CPUs, so that it can turn IBRS off there.",
	[FIX_FIRMWARE_C6] =
		"Allow deep sleep in the machine's BIOS, since CPUs turn IBRS off for that.",
	[FIX_UPGRADE_KERNEL] =
		"Move to a newer kernel, which turns IBRS off where it is not needed.",
	[FIX_RETBLEED_STUFF] = "Have the kernel use another protection in place of IBRS.",
};

static const enum tone tones[] = {
	[VERDICT_CLEAR] = TONE_GOOD,
	[VERDICT_UNKNOWN] = TONE_UNSURE,
	[VERDICT_AT_RISK] = TONE_WARNING,
	[VERDICT_AFFECTED] = TONE_BAD,
};

static const enum tone neighbours_tones[] = {
	[UNKNOWN] = TONE_UNSURE,
	[NO] = TONE_GOOD,
	[YES] = TONE_WARNING,
};

/* Returns the finding that the page leads with, or NULL if the verdict rests on none. */
static const struct finding *leading_finding(const struct report *report)
{
	const struct finding *first = report->nr_findings ? explain_nth_finding(report, 0) : NULL;

	if (first && workload_leads(report) && finding_is_of_neighbours(first))
		return first;
	return report->reason.id == REASON_FINDING ? report->findings[0] : NULL;
}

static const char *headline(const struct report *report, const struct finding *leading)
{
	if (leading && leading->verdict != VERDICT_AFFECTED &&
	    finding_words(leading->id)->may_happen)
		return finding_words(leading->id)->may_happen;
	if (leading && finding_words(leading->id)->happened)
		return finding_words(leading->id)->happened;
	if (report->verdict == VERDICT_AFFECTED)
		return "Work was held back by the CPU beside it";
	if (workload_leads(report))
		return "The workload did not have its cores to itself";
	if (report->verdict != VERDICT_CLEAR)
		return "This check could not tell whether idle CPUs hold work back";
	return "No sign that idle CPUs hold work back";
}

static const char *meaning(const struct report *report, const struct finding *leading)
{
	if (leading)
		return finding_words(leading->id)->meaning;
	return "On some processors, a CPU that keeps a security feature called IBRS on holds back "
	       "the other CPU of its core, even while it is idle. This report looked for that.";
}

static const char *say_about(const struct report *report)
{
	const struct account *account = &report->account;
	const char *cpus = say("%d CPUs", cpuset_count(&report->machine->present));

	if (cpuset_empty(&report->machine->present))
		cpus = "a machine";
	if (!account->ns)
		return say("on the saved files of %s", cpus);
	return say("on %s, over %s up to %s", cpus, say_duration(account->ns),
		   say_date(account->wall_ns));
}

static const char *without_fix(const struct report *report, const struct finding *leading)
{
	if (leading && leading->over)
		return "It had stopped by the end, so there is nothing to change now. To keep it "
		       "from coming back, see its cause below.";
	if (leading)
		return "No change is known that would stop it here. Its causes are below.";
	if (report->verdict == VERDICT_UNKNOWN)
		return "Change nothing yet. Supply what could not be seen, which is listed below, "
		       "and check again.";
	if (report->verdict == VERDICT_CLEAR && !workload_leads(report))
		return "Nothing needs to change for IBRS.";
	return "See the findings below.";
}

static void put_fix(const struct report *report, const struct finding *leading, FILE *out)
{
	const struct fix *fix = leading && leading->nr_fixes ? leading->fixes : NULL;
	struct html_reader rows = html_reader(out);

	fputs("<h2>What to do</h2>\n", out);
	if (!fix) {
		html_paragraph(out, without_fix(report, leading));
		return;
	}
	html_put(
		out, "<p><b>%s</b> It %s. Commands are for root.</p>\n", plain_fixes[fix->id] ?: "",
		fix_step(fix, SETTING_BOOT_ADD) || fix_step(fix, SETTING_BOOT_REMOVE) ?
			"changes the kernel's command line in the boot loader, and takes a reboot" :
		fix->needs_reboot ? "takes a reboot" :
				    "needs no reboot");
	explain_fix(report, leading, fix, &rows.reader);
}

void section_answer(const struct report *report, FILE *out)
{
	const struct finding *leading = leading_finding(report);
	const struct workload_report *workload = report->workload;
	bool leads = workload_leads(report);
	enum tone tone = tones[report->verdict];

	page_begin(out, say_about(report), leads ? MAX(tone, TONE_WARNING) : tone,
		   headline(report, leading));
	page_badge(out, tone, "IBRS", verdict_name(report->verdict));
	if (workload)
		page_badge(out, neighbours_tones[workload->noisy], "Neighbours",
			   neighbours_name(workload->noisy));
	html_paragraph(out, meaning(report, leading));

	fputs("<h2>What was found</h2>\n", out);
	html_paragraph(out, leads ? workload_text(report) : NULL);
	html_put(out, "<p id=\"summary\">%s</p>\n", summary_text(report));
	html_paragraph(out, workload && !leads ? workload_text(report) : NULL);
	if (report->account.ns && (leads || report->verdict == VERDICT_AFFECTED))
		fputs("<p class=\"aside\">These are shares of time, and not of speed. How much "
		      "speed "
		      "is lost depends on the work; <code>specctrl-top measure</code> finds "
		      "out.</p>\n",
		      out);
	put_fix(report, leading, out);
	html_section_end(out);
}
