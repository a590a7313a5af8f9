// SPDX-License-Identifier: GPL-2.0-only
/* One thread, process or cgroup in full: its times, its neighbours, and its findings. */
#include "lib/utf8.h"
#include "view/words/actor_text.h"
#include "view/screen/beside.h"
#include "view/screen/frame.h"
#include "view/report/workload_text.h"

#define SHARE_WIDTH   8 /* "99-100%" */
#define PART_BAR      10
#define WIDEST_BAR    100
#define MAX_PARTS     12
#define MAX_THREADS   12
#define LEAST_PREVIEW 7

static const char *say_title(const struct groups *groups, const struct actor *actor)
{
	const char *name = groups_name(groups, actor);

	if (groups->grouping == BY_CGROUP)
		return say("Cgroup %s", name);
	if (groups->grouping == BY_PROCESS)
		return say("Process %s (pid %s)", name, say_id(actor->thread.pid));
	if (actor->thread.tid == actor->thread.pid)
		return say_actor(actor);
	return say("%s (thread %d of %s, pid %d)", name, actor->thread.tid, actor->process_comm,
		   actor->thread.pid);
}

/* They flow on from line to line. */
static void draw_figure(struct pen *pen, const char *label, const char *text)
{
	if (pen->x > pen->left && (int)strlen(label) + 1 + utf8_width(text) >= pen_room(pen))
		pen_newline(pen);
	pen_print(pen, STYLE_FAINT, " %s ", label);
	pen_print(pen, STYLE_PLAIN, "%s ", text);
}

static void draw_time(struct pen *pen, const struct report *report, const struct group *group,
		      const char *label, enum figure figure)
{
	const char *percent = say_thread_percent(report, &group->sum, figure);

	draw_figure(pen, label, say("%s%s", percent, *percent == '?' ? "" : "%"));
}

static void draw_figures(const struct scene *scene, const struct group *group, struct pen *pen)
{
	const struct report *report = scene->report;
	const struct thread_report *sum = &group->sum;
	double longest_ms = sum->sums.ns[FIGURE_LONGEST_WAIT].max / NSEC_PER_MSEC;

	draw_time(pen, report, group, "ran", FIGURE_RAN);
	draw_time(pen, report, group, "shared", FIGURE_SHARED);
	if (ibrs_is_in_play(report))
		draw_time(pen, report, group, "exposed", FIGURE_EXPOSED);
	draw_time(pen, report, group, "waited", FIGURE_WAITED);
	draw_time(pen, report, group, "throttled", FIGURE_THROTTLED);
	pen_newline(pen);

	draw_figure(pen, sum->nr_cpus > 1 ? "CPUs" : "CPU", say_thread_cpus(sum));
	if (longest_ms)
		draw_figure(pen, "longest wait", say("%.1f ms", longest_ms));
	if (scene->groups.grouping == BY_THREAD && sum->actor->thread.ssbd)
		draw_figure(pen, "SSBD", "on");
	if (scene->groups.grouping != BY_CGROUP && *sum->actor->cgroup)
		draw_figure(pen, "cgroup", sum->actor->cgroup);
	pen_newline(pen);
}

static void draw_heading(struct pen *pen, const char *heading)
{
	pen_print(pen, STYLE_STRONG, " %s", heading);
	pen_newline(pen);
}

static void draw_part(const struct groups *groups, const struct group *group,
		      const struct actor_time *part, struct pen *pen)
{
	double share = fmin(part->ns.max / group->sum.sums.ns[FIGURE_RAN].max, 1);
	const struct actor *actor = part->actor;

	pen_cell(pen, STYLE_PLAIN, SHARE_WIDTH, say_of_running(&group->sum, part->ns));
	pen->x++;
	beside_draw_symbol(pen, actor, MAX((int)lround(share * PART_BAR), 1));
	pen->x = pen->left + SHARE_WIDTH + 1 + PART_BAR + 1;
	pen_print(pen, beside_is_harmful(actor) ? STYLE_PLAIN : STYLE_FAINT, "%s",
		  beside_name(groups, group, actor, false));
	if (groups->grouping != BY_CGROUP && strlen(actor->cgroup) > 1)
		pen_print(pen, STYLE_FAINT, " in %s", actor->cgroup);
	pen_newline(pen);
}

static void draw_parts(const struct groups *groups, const struct group *group,
		       const struct actor_times *parts, const char *heading, struct pen *pen)
{
	double least_ns = LEAST_SHARE * group->sum.sums.ns[FIGURE_RAN].max;
	struct actor_time rest = { &(const struct actor){ ACTOR_OTHER } };

	if (!least_ns || !parts->count || parts->list->ns.max < least_ns)
		return;
	draw_heading(pen, heading);
	for (size_t i = 0; i < parts->count; i++) {
		const struct actor_time *part = &parts->list[i];

		if (i < MAX_PARTS && part->ns.max >= least_ns && part->actor->kind != ACTOR_OTHER)
			draw_part(groups, group, part, pen);
		else
			span_add(&rest.ns, part->ns);
	}
	if (rest.ns.max >= least_ns)
		draw_part(groups, group, &rest, pen);
}

static void draw_threads(const struct report *report, const struct group *group, struct pen *pen)
{
	draw_heading(pen, "Its threads, by the time that they ran");
	for (int i = 0; i < MIN(group->nr_threads, MAX_THREADS); i++) {
		const struct thread_report *thread = group->threads[i];

		pen_cell(pen, STYLE_PLAIN, SHARE_WIDTH,
			 say_share(report, thread->sums.ns[FIGURE_RAN]));
		pen->x++;
		beside_draw_bar(pen, thread, report->account.ns, PART_BAR, true);
		pen_print(pen, STYLE_PLAIN, " %s", thread->actor->thread.comm);
		pen_print(pen, STYLE_FAINT, " (thread %s)", say_id(thread->actor->thread.tid));
		pen_newline(pen);
	}
	if (group->nr_threads > MAX_THREADS) {
		pen_print(pen, STYLE_FAINT, " and %d more", group->nr_threads - MAX_THREADS);
		pen_newline(pen);
	}
}

static void draw_group(const struct scene *scene, const struct group *group, struct pen *pen)
{
	const struct groups *groups = &scene->groups;
	const struct thread_report *sum = &group->sum;

	pen_rule(pen, say_title(groups, sum->actor));
	pen_newline(pen);
	draw_figures(scene, group, pen);
	pen->x++;
	beside_draw_bar(pen, sum, sum->sums.ns[FIGURE_RAN].max, MIN(pen_room(pen) - 1, WIDEST_BAR),
			false);
	pen_newline(pen);
	draw_parts(groups, group, &sum->beside, "While it ran, its sibling had", pen);
	draw_parts(groups, group, &sum->interrupts, "Of that time, its own CPU was taken by", pen);
	if (groups->grouping != BY_THREAD)
		draw_threads(scene->report, group, pen);
}

static bool has_thread(const struct group *group, const struct actor *actor)
{
	for (int i = 0; actor && i < group->nr_threads; i++)
		if (group->threads[i]->actor == actor)
			return true;
	return false;
}

/* As a victim or as a neighbour. A finding names only its worst threads, and all of its CPUs. */
static bool concerns(const struct finding *finding, const void *subject)
{
	const struct contention *contention = &finding->contention;
	const struct group *group = subject;

	for (int i = 0; i < contention->nr_kept; i++)
		if (has_thread(group, contention->threads[i]->actor))
			return true;
	for (int i = 0; i < contention->nr_neighbours; i++)
		if (has_thread(group, contention->neighbours[i]))
			return true;
	if (contention->worst && has_thread(group, contention->worst->actor))
		return true;
	if (contention->worst && contention->worst->actor &&
	    contention->nr_threads <= (size_t)MAX(contention->nr_kept, 1))
		return false;
	for (size_t i = 0; i < group->sum.nr_cpus; i++)
		if (cpuset_has(&finding->cpus, group->sum.cpus[i]))
			return true;
	return false;
}

void neighbours_draw(struct scene *scene, struct pen *pen)
{
	const struct groups *groups = &scene->groups;

	if (groups->chosen_is_absent) {
		pen_rule(pen, say_title(groups, &groups->chosen));
		pen_newline(pen);
		pen_print(pen, STYLE_FAINT, " It did not run in this interval, or it has ended.");
		pen_newline(pen);
		return;
	}
	draw_group(scene, &groups->list[groups->selected], pen);
	pen_newline(pen);
	findings_draw_for(scene->report, concerns, &groups->list[groups->selected],
			  "No finding concerns it", pen);
}

/* In the lines that the table leaves empty, as much as will fit. */
void neighbours_draw_preview(struct scene *scene, struct pen *pen)
{
	struct pen trial;

	if (!scene->groups.count || pen->bottom - pen->y < LEAST_PREVIEW)
		return;
	pen_newline(pen);
	trial = pen_dry(pen);
	neighbours_draw(scene, &trial);
	if (trial.y > pen->bottom) {
		pen->bottom--;
		frame_draw_more(pen, "Enter shows the rest");
	}
	neighbours_draw(scene, pen);
}
