// SPDX-License-Identifier: GPL-2.0-only
#include "advise/headline.h"

#include "advise/course.h"
#include "lib/fail.h"
#include "model/run_queues.h"
#include "model/shared_cores.h"

/* To go on and to come back are alike: either needs its fix now. */
static enum course_state urgency(const struct course *course)
{
	return MIN(course->state, COURSE_RECURS);
}

static bool is_more_pressing(const struct finding *a, const struct finding *b)
{
	return a->verdict == b->verdict &&
	       finding_is_of_neighbours(a) == finding_is_of_neighbours(b) && b->course.state &&
	       urgency(&a->course) > urgency(&b->course);
}

void order_findings(struct report *report)
{
	struct finding **findings = report->findings;

	for (size_t i = 0; i < report->nr_findings; i++) {
		struct finding *finding = findings[i];
		size_t place = i;

		finding->course = course_of(report, finding);
		for (; place && is_more_pressing(finding, findings[place - 1]); place--)
			findings[place] = findings[place - 1];
		findings[place] = finding;
	}
}

/* The sentence about a workload is of its worst thread, so that thread's finding is preferred. */
static const struct finding *first_of_neighbours(const struct report *report)
{
	const struct finding *first = NULL;

	for (size_t i = 0; i < report->nr_findings; i++) {
		const struct finding *finding = report->findings[i];

		if (!finding_is_of_neighbours(finding))
			continue;
		if (finding->contention.worst == report->workload->worst)
			return finding;
		first = first ?: finding;
	}
	return first;
}

static void name_victim_on(struct headline *headline, const struct report *report, int cpu)
{
	headline->cpu = cpu;
	if (cpu < 0)
		return;
	headline->victim = *report_victim(report, cpu);
	headline->actor = report->workload ? report->workload->cpus[cpu].top_thread : NULL;
}

static struct headline about_ibrs(const struct report *report)
{
	struct headline headline = { TOPIC_IBRS, .cpu = -1 };

	if (report->reason.id == REASON_SEVERAL_CAUSES) {
		headline.course = course_of_episodes(report, VERDICT_AFFECTED);
		name_victim_on(&headline, report, report->reason.cpu);
	}
	if (report->reason.id != REASON_FINDING)
		return headline;

	headline.finding = report->findings[0];
	headline.course = headline.finding->course;
	/* A setting that is only a risk has no victim yet. */
	if (headline.course.state || headline.finding->id == FINDING_GUEST_IBRS ||
	    headline.finding->id == FINDING_KERNEL_IBRS)
		name_victim_on(&headline, report, headline.finding->victim);
	if (headline.course.cpu >= 0) {
		headline.cpu = headline.course.cpu;
		headline.victim = headline.course.thread;
	}
	return headline;
}

/* To wait is worse than to share. A CPU's busiest thread may be the culprit, so it is no victim. */
static struct headline about_cpus(const struct report *report)
{
	struct headline headline = { TOPIC_NEIGHBOURS, any_core_is_shared(report), .cpu = -1 };
	struct run_queues queues = find_run_queues(report);

	if (queues.count)
		return (struct headline){ TOPIC_NEIGHBOURS, YES, .cpu = queues.cpu,
					  .has_run_queues = true };
	if (headline.noisy != YES)
		return headline;
	headline.cpu = find_shared_cores(report, true).cpu;
	headline.victim = report->account.cpus[headline.cpu].thread;
	headline.course = course_of_episodes(report, VERDICT_CLEAR);
	return headline;
}

static struct headline about_workload(const struct report *report)
{
	const struct workload_report *workload = report->workload;
	struct headline headline = { TOPIC_NEIGHBOURS, workload->noisy,
				     .finding = first_of_neighbours(report), .cpu = -1 };
	const struct finding *finding = headline.finding;
	const struct thread_group *worst = finding ? finding->contention.worst : workload->worst;

	if (headline.noisy != YES)
		return headline;
	headline.course = finding ? finding->course : course_of_episodes(report, VERDICT_CLEAR);
	headline.actor = worst ? worst->actor : NULL;
	if (headline.actor)
		headline.victim = headline.actor->thread;
	if (finding) {
		headline.cpu = finding->victim;
		headline.culprit = finding->contention.nr_neighbours ?
					   finding->contention.neighbours[0] :
					   NULL;
	}
	return headline;
}

static bool lost_more_to_neighbours(const struct workload_report *workload)
{
	return workload->worst &&
	       contended_ns(workload->worst) > fmax(workload->worst->sums.ns[FIGURE_EXPOSED].max,
						    workload->worst_ns[FIGURE_EXPOSED]);
}

static bool neighbours_lead(const struct report *report, const struct headline *neighbours,
			    const struct headline *ibrs)
{
	if (neighbours->noisy == YES && report->verdict != VERDICT_AFFECTED)
		return true;
	/* Two busy siblings are often meant to be so. Only a workload is known to be a victim. */
	if (neighbours->noisy == YES && report->workload)
		return urgency(&neighbours->course) == urgency(&ibrs->course) ?
			       lost_more_to_neighbours(report->workload) :
			       urgency(&neighbours->course) > urgency(&ibrs->course);
	/* Where nothing is wrong, the answer is to the question that was asked. */
	if (report->verdict != VERDICT_CLEAR || !report->account.ns)
		return false;
	return report->workload ||
	       (!ibrs_is_in_play(report) && machine_smt_active(report->machine));
}

static const struct finding **list_findings(const struct headline *headline,
					    const struct report *report)
{
	const struct finding **list = must_calloc(report->nr_findings,
						  sizeof(const struct finding *));
	const struct finding **next = list;
	bool of_neighbours = headline->topic == TOPIC_NEIGHBOURS;

	if (headline->finding)
		*next++ = headline->finding;
	for (int pass = 0; pass < 2; pass++, of_neighbours = !of_neighbours)
		for (size_t i = 0; i < report->nr_findings; i++)
			if (report->findings[i] != headline->finding &&
			    finding_is_of_neighbours(report->findings[i]) == of_neighbours)
				*next++ = report->findings[i];
	return list;
}

void choose_headline(struct report *report)
{
	struct headline neighbours = report->workload ? about_workload(report) : about_cpus(report);
	struct headline ibrs = about_ibrs(report), *headline = &report->headline;

	*headline = neighbours_lead(report, &neighbours, &ibrs) ? neighbours : ibrs;
	headline->noisy = neighbours.noisy;
	headline->has_run_queues = neighbours.has_run_queues;
	headline->findings = list_findings(headline, report);
	for (size_t i = 0; i < report->nr_findings && !headline->to_fix; i++)
		if (headline->findings[i]->nr_fixes)
			headline->to_fix = headline->findings[i];
}
