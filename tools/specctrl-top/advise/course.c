// SPDX-License-Identifier: GPL-2.0-only
#include "advise/course.h"

/* What has stayed away for this many times its longest gap is not expected back. */
#define GAPS_TO_WAIT 2

/* The last step of a run may be too short to show anything. */
#define LAST_STEP_NS (0.5 * NSEC_PER_SEC)

void course_add_episode(struct course *course, struct moment from, struct moment to)
{
	double gap_ns = from.ns - course->to.ns;

	if (!course->nr_episodes)
		course->first = from;
	else
		course->longest_gap_ns = greater(course->longest_gap_ns, gap_ns);
	if (!course->nr_episodes || gap_ns > LONGEST_PAUSE_NS) {
		course->nr_episodes++;
		course->from = from;
	}
	if (to.ns > course->to.ns)
		course->to = to;
}

static struct course judged(const struct report *report, struct course course, bool cause_is_gone)
{
	double quiet_ns = history_end(report->history).ns - course.to.ns;
	double pause_ns = lesser(course.to.ns - course.from.ns, LONGEST_PAUSE_NS);

	if (!cause_is_gone && quiet_ns <= greater(pause_ns / 2, LAST_STEP_NS))
		course.state = COURSE_GOES_ON;
	else if (course.nr_episodes > 1 && quiet_ns <= GAPS_TO_WAIT * course.longest_gap_ns)
		course.state = COURSE_RECURS;
	else
		course.state = cause_is_gone ? COURSE_OVER : COURSE_PAUSED;
	return course;
}

/* With no episode to go by, all that is known is that it happened within the report's time. */
static struct course without_episodes(bool cause_is_gone)
{
	return (struct course){ cause_is_gone ? COURSE_OVER : COURSE_GOES_ON, .cpu = -1 };
}

/* With @victim, only episodes that were worst for its process count; with @finding, its kind. */
static struct course add_episodes(const struct report *report, enum verdict verdict,
				  const struct actor *victim, const struct finding *finding)
{
	const struct history *history = report->history;
	struct course course = { .cpu = -1 };

	for (size_t i = 0; history && i < history->nr_episodes; i++) {
		const struct episode *episode = &history->episodes[i];

		if (episode->verdict == verdict &&
		    (!finding || episode->incident.kind == finding->id) &&
		    (!victim || episode->peak.thread.pid == victim->thread.pid))
			course_add_episode(&course, episode->from, episode->to);
	}
	return course;
}

static struct course by_episodes(const struct report *report, enum verdict verdict,
				 const struct actor *victim, const struct finding *finding)
{
	bool cause_is_gone = finding && finding->over;
	struct course course = add_episodes(report, verdict, victim, finding);

	if (!course.nr_episodes)
		course = add_episodes(report, verdict, victim, NULL);
	if (!course.nr_episodes)
		course = add_episodes(report, verdict, NULL, NULL);
	return course.nr_episodes ? judged(report, course, cause_is_gone) :
				    without_episodes(cause_is_gone);
}

struct course course_of_episodes(const struct report *report, enum verdict verdict)
{
	return by_episodes(report, verdict, NULL, NULL);
}

bool harm_has_stopped(const struct report *report, const struct actor *victim)
{
	return by_episodes(report, VERDICT_CLEAR, victim, NULL).state == COURSE_PAUSED;
}

/* Of the finding's CPUs, the most pressing one tells. A workload is one victim wherever it runs. */
static struct course of_exposure(const struct report *report, const struct finding *finding)
{
	const struct history *history = report->history;
	struct course chosen = {};

	for_each_cpu(cpu, &finding->cpus) {
		struct course course;

		if (!history || report->workload || cpu >= history->nr_cpus ||
		    !history->cpus[cpu].course.nr_episodes)
			continue;
		course = judged(report, history->cpus[cpu].course, finding->over);
		if (course.state > chosen.state ||
		    (course.state == chosen.state && cpu == finding->victim))
			chosen = course;
	}
	return chosen.state ? chosen : by_episodes(report, VERDICT_AFFECTED, NULL, finding);
}

struct course course_of(const struct report *report, const struct finding *finding)
{
	struct course course = { .cpu = -1 };

	if (finding_is_of_neighbours(finding))
		return by_episodes(report, VERDICT_CLEAR, finding->contention.worst->actor,
				   finding);
	if (finding->verdict == VERDICT_AFFECTED)
		course = of_exposure(report, finding);
	else if (finding->id == FINDING_MSR_DRIFT)
		course = without_episodes(finding->over);
	/* The register heals, and whatever wrote it does not. */
	if (finding->id == FINDING_MSR_DRIFT && course.state == COURSE_OVER)
		course.state = COURSE_PAUSED;
	return course;
}
