// SPDX-License-Identifier: GPL-2.0-only
/* Opens a report's page with the verdict and the fix, for a reader who has never heard of IBRS. */
#include "model/history.h"
#include "view/html/markup.h"
#include "view/html/page.h"
#include "view/html/sections.h"
#include "view/words/say_time.h"
#include "view/report/headline_text.h"
#include "view/report/history_text.h"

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

static const char *meaning(const struct report *report)
{
	if (report->headline.finding)
		return finding_words(report->headline.finding->id)->meaning;
	if (report->headline.topic == TOPIC_NEIGHBOURS)
		return "Each core of most processors runs two CPUs, which share its parts. Work is "
		       "held up while the other one is busy too, or while it waits for its own.";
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

static const char *without_fix(const struct report *report)
{
	const struct headline *headline = &report->headline;

	if (headline->course.state == COURSE_OVER)
		return "There is nothing to change now. Keep its cause from coming back.";
	if (headline->course.state == COURSE_RECURS && headline->finding && headline->finding->over)
		return "Its cause comes and goes. Find what brings it at those times, and stop "
		       "that.";
	if (headline->finding)
		return "No change is known that would stop it here.";
	if (headline->topic == TOPIC_NEIGHBOURS && headline->noisy == YES && !report->workload)
		return "If that work matters, check or record again with --threads, which names "
		       "each thread's neighbours and gives a fix.";
	if (headline->topic == TOPIC_IBRS ? report->verdict == VERDICT_UNKNOWN :
					    headline->noisy == UNKNOWN)
		return "Change nothing yet. Supply what could not be seen, which is listed below, "
		       "and check again.";
	if (headline->course.state)
		return "See the findings below.";
	return headline->topic == TOPIC_IBRS ? "Nothing needs to change for IBRS." :
					       "Nothing needs to change.";
}

static const char *say_reboot(const struct fix *fix)
{
	if (fix_step(fix, SETTING_BOOT_ADD) || fix_step(fix, SETTING_BOOT_REMOVE))
		return "It changes the kernel's command line in the boot loader, and takes a "
		       "reboot.";
	return fix->needs_reboot ? "It takes a reboot." : "It needs no reboot.";
}

void put_first_fix(const struct report *report, bool name_finding, FILE *out)
{
	const struct finding *finding = report->headline.to_fix;
	struct html_reader rows = html_reader(out);
	struct fix_text text = fix_text(report, finding, finding->fixes);

	fputs("<div id=\"fix\">\n", out);
	if (name_finding)
		html_row(out, PARAGRAPH_TEXT, "For", finding_text(report, finding).text);
	if (plain_fixes[finding->fixes->id] && finding->id != FINDING_MSR_DRIFT)
		html_put(out, "<p><b>%s</b></p>\n", plain_fixes[finding->fixes->id]);
	explain_fix(report, finding, finding->fixes, &rows.reader);
	html_put(out, "<p class=\"aside\">%s%s</p>\n</div>\n", say_reboot(finding->fixes),
		 text.command || text.boot_command ? " The commands are for root." : "");
}

static enum tone tone_of(const struct report *report, enum topic topic)
{
	return topic == TOPIC_IBRS ? tones[report->verdict] :
				     neighbours_tones[report->headline.noisy];
}

static void put_topic(const struct report *report, enum topic topic, FILE *out)
{
	html_put(out, "<p id=\"%s\">%s</p>\n", topic == TOPIC_IBRS ? "summary" : "neighbours",
		 topic_text(report, topic).text);
}

void section_answer(const struct report *report, FILE *out)
{
	const struct headline *headline = &report->headline;
	enum topic other = other_topic(headline->topic);
	struct html_reader rows = html_reader(out);

	page_begin(out, say_about(report), tone_of(report, headline->topic),
		   headline_title(report));
	page_badge(out, tones[report->verdict], "IBRS", verdict_name(report->verdict));
	if (other_topic_matters(report))
		page_badge(out, tone_of(report, TOPIC_NEIGHBOURS), "Neighbours",
			   topic_text(report, TOPIC_NEIGHBOURS).word);
	put_topic(report, headline->topic, out);
	explain_headline(report, &rows.reader);
	html_row(out, PARAGRAPH_TEXT, "Note",
		 say_joined(history_part_note(report), " ", history_loss_note(report)));

	fputs("<h2>What to do</h2>\n", out);
	if (!headline->to_fix)
		html_paragraph(out, without_fix(report));
	else
		put_first_fix(report, headline->to_fix != headline->finding, out);

	if (other_topic_matters(report)) {
		html_put(out, "<h2>%s</h2>\n", other == TOPIC_IBRS ? "IBRS" : "Neighbours");
		put_topic(report, other, out);
	}
	html_put(out, "<h2>What this means</h2>\n<p class=\"aside\">%s", meaning(report) ?: "");
	if (report->account.ns && headline->course.state)
		fputs(" The figures are shares of time, and not of speed. How much speed is lost "
		      "depends on the work; <code>specctrl-top measure</code> finds out.",
		      out);
	fputs("</p>\n", out);
	html_section_end(out);
}
