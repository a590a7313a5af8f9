// SPDX-License-Identifier: GPL-2.0-only
#include "view/report/headline_text.h"

#include "lib/text.h"
#include "view/report/history_text.h"
#include "view/report/workload_text.h"
#include "view/words/actor_text.h"
#include "view/words/say_time.h"
#include "view/words/sharing_text.h"

struct topic_text topic_text(const struct report *report, enum topic topic)
{
	enum answer noisy = report->headline.noisy;

	if (topic == TOPIC_IBRS)
		return (struct topic_text){ verdict_name(report->verdict), summary_text(report) };
	if (report->workload)
		return (struct topic_text){ neighbours_name(noisy), workload_text(report) };
	if (report->headline.has_run_queues)
		return (struct topic_text){ neighbours_name(noisy), run_queues_text(report) };
	return (struct topic_text){ noisy == YES ? "shared" : neighbours_name(noisy),
				    sharing_text(report) };
}

bool other_topic_matters(const struct report *report)
{
	return report->headline.topic != TOPIC_IBRS || report->workload ||
	       report->headline.noisy == YES;
}

/* A title that starts with one of these has the victim's name put in its place. */
static const char *name_victim(const struct headline *headline, const char *title)
{
	static const char *const stand_ins[] = { "Work ", "The workload ", "A real-time thread " };

	for_each_entry(words, stand_ins)
		if (*headline->victim.comm && text_after(title, *words))
			return say("%s %s", headline->victim.comm, text_after(title, *words));
	return title;
}

static const char *title_without_finding(const struct report *report)
{
	static const char *const of_workload[] = {
		[UNKNOWN] = "This check could not tell whether anything holds the workload up",
		[NO] = "Nothing held the workload up",
		[YES] = "The workload did not have its cores to itself",
	};
	static const char *const of_cores[] = {
		[UNKNOWN] = "This check could not tell whether cores are shared",
		[NO] = "No core was shared for long",
		[YES] = "Work shared its core with other work",
	};

	if (report->headline.topic == TOPIC_NEIGHBOURS && report->headline.has_run_queues)
		return "Threads waited for a CPU";
	if (report->headline.topic == TOPIC_NEIGHBOURS)
		return (report->workload ? of_workload : of_cores)[report->headline.noisy];
	if (report->verdict == VERDICT_AFFECTED)
		return "Work was held back by the CPU beside it";
	if (report->verdict != VERDICT_CLEAR)
		return "This check could not tell whether idle CPUs hold work back";
	return "No sign that idle CPUs hold work back";
}

const char *headline_title(const struct report *report)
{
	const struct headline *headline = &report->headline;
	const struct finding_words *words = headline->finding ?
						    finding_words(headline->finding->id) :
						    NULL;

	if (words && words->may_happen && headline->finding->verdict != VERDICT_AFFECTED)
		return words->may_happen;
	return name_victim(headline, words && words->happened ? words->happened :
								title_without_finding(report));
}

static const char *say_last_episode(const struct history *history, const struct course *course)
{
	const char *from = history_clock(history, course->from);
	const char *length = say_duration(course->to.ns - course->from.ns);

	if (course->state != COURSE_GOES_ON)
		return say("lasted from %s to %s (%s)", from, history_clock(history, course->to),
			   length);
	return say("%s %s, and still went on at the end, %s later",
		   course->from.ns > history_start(history).ns ? "began at" :
								 "was there from the start, at",
		   from, say_duration(history_end(history).ns - course->from.ns));
}

const char *headline_when(const struct report *report)
{
	static const char *const outlooks[COURSE_GOES_ON + 1] = {
		[COURSE_OVER] = "It is over, and its cause has gone.",
		[COURSE_PAUSED] =
			"It had stopped by the end, but nothing shows that its cause has gone.",
		[COURSE_RECURS] = "It keeps coming back.",
	};
	const struct course *course = &report->headline.course;
	const char *text;

	if (!course->nr_episodes)
		return NULL;
	text = say_last_episode(report->history, course);
	if (course->nr_episodes == 1)
		text = say("It %s.", text);
	else
		text = say("It came %d times, the first at %s. The latest %s.", course->nr_episodes,
			   history_clock(report->history, course->first), text);
	return say_joined(text, " ", outlooks[course->state]);
}

static const char *say_victim(const struct report *report)
{
	const struct headline *headline = &report->headline;
	const struct finding *finding = headline->finding;

	if (finding &&
	    (headline->cpu < 0 || finding_is_of_neighbours(finding) || !*headline->victim.comm))
		return finding_text(report, finding).victim;
	if (!*headline->victim.comm)
		return headline->cpu < 0 ? NULL : say("CPU %d", headline->cpu);
	return say("%s%s%s", say_thread(&headline->victim),
		   headline->cpu < 0 ? "" : say(", on CPU %d", headline->cpu),
		   finding && cpuset_count(&finding->cpus) > 1 ?
			   say("; in all, %s", say_cpus(&finding->cpus)) :
			   "");
}

void explain_headline(const struct report *report, struct reader *reader)
{
	const struct headline *headline = &report->headline;
	const struct finding *finding = headline->finding;

	explain_paragraph(reader, PARAGRAPH_TEXT, "Victim", say_victim(report));
	if (headline->culprit)
		explain_paragraph(reader, PARAGRAPH_TEXT, "Culprit",
				  say_neighbour(report, headline->culprit));
	else if (finding)
		explain_sibling(report, finding, reader);
	explain_paragraph(reader, PARAGRAPH_TEXT, "When", headline_when(report));
	if (finding)
		explain_causes(report, finding, reader);
}

const char *headline_fix_line(const struct report *report, bool *is_command)
{
	const struct finding *finding = report->headline.to_fix;
	struct fix_text text;
	bool now;

	if (!finding)
		return NULL;
	text = fix_text(report, finding, finding->fixes);
	now = !finding->fixes->needs_reboot && text.command;
	if (is_command)
		*is_command = now;
	if (now)
		return text.command;
	if (!say_boot_change(&text))
		return text.text;
	return say_joined(say("%s the next boot, %s",
			      finding->fixes->id == FIX_UPGRADE_KERNEL ? say("%s At", text.text) :
									 "at",
			      say_boot_change(&text)),
			  "; and run: ", text.command);
}
