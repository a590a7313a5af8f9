// SPDX-License-Identifier: GPL-2.0-only
/* One thread, or one group, in full: its times, its neighbours, and its findings. */
#include "lib/utf8.h"
#include "view/words/actor_text.h"
#include "view/words/tenant_text.h"
#include "view/screen/beside.h"
#include "view/screen/frame.h"
#include "view/table/thread_cell.h"

#define SHARE_WIDTH   8 /* "99-100%" */
#define PART_BAR      10
#define WIDEST_BAR    100
#define MAX_PARTS     12
#define MAX_THREADS   12
#define LEAST_PREVIEW 7

static const char *say_title(const struct groups *groups, const struct actor *actor)
{
	const char *name = groups_name(groups, actor);

	if (groups_key(groups) == GROUP_BY_TENANT && actor->tenant.kind)
		return say("Tenant: %s", say_tenant(&actor->tenant));
	if (groups_are_wide(groups))
		return say("Cgroup %s", name);
	if (groups_key(groups) == GROUP_BY_PROCESS)
		return say("Process %s (pid %s)", name, say_id(actor->thread.pid));
	if (actor->thread.tid == actor->thread.pid)
		return say_actor(actor);
	return say("%s (thread %d of %s, pid %d)", name, actor->thread.tid, actor->process_comm,
		   actor->thread.pid);
}

static const char *say_spaced(const char *id)
{
	const char *mark = strchr(id, '_');

	return mark ? say("%.*s %s", (int)(mark - id), id, mark + 1) : id;
}

/* They flow on from line to line. */
static void draw_figure(struct pen *pen, const char *label, const char *text)
{
	if (pen->x > pen->left && (int)strlen(label) + 1 + utf8_width(text) >= pen_room(pen))
		pen_newline(pen);
	pen_print(pen, STYLE_FAINT, " %s ", label);
	pen_print(pen, STYLE_PLAIN, "%s ", text);
}

static void draw_figures(const struct scene *scene, const struct thread_group *group,
			 struct pen *pen)
{
	const struct report *report = scene->report;
	bool singly = groups_key(&scene->groups) == GROUP_BY_THREAD;

	for_each_thread_column(column, COLUMN_OF_TIME) {
		const char *cell = say_thread_cell(report, group, column);

		if (column->unit == UNIT_SHARE &&
		    (column->figure != FIGURE_EXPOSED || ibrs_is_in_play(report)))
			draw_figure(pen, column->id, say("%s%s", cell, *cell == '?' ? "" : "%"));
	}
	pen_newline(pen);

	draw_figure(pen, group->nr_cpus > 1 ? "CPUs" : "CPU",
		    say_thread_cell(report, group, thread_column_find("cpus")));
	for_each_thread_column(column, COLUMN_OF_TIME | (singly ? COLUMN_OF_POLICY : 0))
		if (column->unit != UNIT_SHARE && !thread_cell_is_empty(report, group, column))
			draw_figure(pen, say_spaced(column->id),
				    say_thread_cell(report, group, column));
	if (singly && group->actor->thread.ssbd)
		draw_figure(pen, "SSBD", "on");
	if (!groups_are_wide(&scene->groups) && *group->actor->cgroup)
		draw_figure(pen, "cgroup", group->actor->cgroup);
	pen_newline(pen);
}

static void draw_heading(struct pen *pen, const char *heading)
{
	pen_print(pen, STYLE_STRONG, " %s", heading);
	pen_newline(pen);
}

static void draw_part(const struct groups *groups, const struct thread_group *group,
		      const struct actor_time *part, enum thread_state state, struct pen *pen)
{
	struct span whole = group->sums.ns[state == THREAD_RUNNABLE ? FIGURE_WAITED : FIGURE_RAN];
	int width = MAX((int)lround(fmin(part->ns.max / whole.max, 1) * PART_BAR), 1);
	const struct actor *actor = part->actor;

	pen_cell(pen, STYLE_PLAIN, SHARE_WIDTH, say_of(part->ns, whole));
	pen->x++;
	if (state == THREAD_RUNNABLE)
		pen_repeat(pen, STYLE_FAINT, GLYPH_WAITING, width);
	else
		beside_draw_symbol(pen, actor, width);
	pen->x = pen->left + SHARE_WIDTH + 1 + PART_BAR + 1;
	pen_print(pen,
		  state == THREAD_RUNNABLE || beside_is_harmful(actor) ? STYLE_PLAIN : STYLE_FAINT,
		  "%s", beside_name(groups, group, actor, false));
	if (!groups_are_wide(groups) && actor_has_name(actor) && strlen(actor->cgroup) > 1)
		pen_print(pen, STYLE_FAINT, " in %s", say_tenant_of(actor) ?: actor->cgroup);
	pen_newline(pen);
}

static void draw_parts(const struct groups *groups, const struct thread_group *group,
		       enum thread_state state, const char *heading, struct pen *pen)
{
	const struct actor_times *parts = group_parts(group, state);
	const struct span *ns = group->sums.ns;
	double least_ns = LEAST_SHARE *
			  ns[state == THREAD_RUNNABLE ? FIGURE_WAITED : FIGURE_RAN].max;
	struct actor_time rest = { &(const struct actor){ ACTOR_OTHER } };

	if (!parts->count || (state == THREAD_RUNNABLE && !parts->list->actor->kind) ||
	    (parts->list->ns.max < LEAST_SHARE * ns[FIGURE_RAN].max &&
	     !(state == THREAD_RUNNABLE && group->stall_count.min)))
		return;
	draw_heading(pen, heading);
	for_each_part(part, parts) {
		if (part < parts->list + MAX_PARTS && part->ns.max >= least_ns &&
		    (part->actor->kind != ACTOR_OTHER || part->actor->tenant.kind))
			draw_part(groups, group, part, state, pen);
		else
			span_add(&rest.ns, part->ns);
	}
	if (rest.ns.max >= least_ns)
		draw_part(groups, group, &rest, state, pen);
}

static void draw_threads(const struct scene *scene, const struct thread_group *group,
			 struct pen *pen)
{
	const struct report *report = scene->report;
	size_t drawn = 0;

	draw_heading(pen, "Its threads, by the time that they ran");
	for_each_group(thread, &report->workload->threads) {
		if (!groups_join(&scene->groups, thread->actor, group->actor) ||
		    drawn++ >= MAX_THREADS)
			continue;
		pen_cell(pen, STYLE_PLAIN, SHARE_WIDTH,
			 say_share(report, thread->sums.ns[FIGURE_RAN]));
		pen->x++;
		beside_draw_bar(pen, thread, report->account.ns, PART_BAR, true);
		pen_print(pen, STYLE_PLAIN, " %s", thread->actor->thread.comm);
		pen_print(pen, STYLE_FAINT, " (thread %s)", say_id(thread->actor->thread.tid));
		pen_newline(pen);
	}
	if (drawn > MAX_THREADS) {
		pen_print(pen, STYLE_FAINT, " and %zu more", drawn - MAX_THREADS);
		pen_newline(pen);
	}
}

static void draw_group(const struct scene *scene, const struct thread_group *group, struct pen *pen)
{
	const struct groups *groups = &scene->groups;

	pen_rule(pen, say_title(groups, group->actor));
	pen_newline(pen);
	draw_figures(scene, group, pen);
	pen->x++;
	beside_draw_bar(pen, group, group->sums.ns[FIGURE_RAN].max,
			MIN(pen_room(pen) - 1, WIDEST_BAR), false);
	pen_newline(pen);
	draw_parts(groups, group, THREAD_RUNNING, "While it ran, its sibling had", pen);
	draw_parts(groups, group, THREAD_INTERRUPTED, "Of that time, its own CPU was taken by",
		   pen);
	draw_parts(groups, group, THREAD_RUNNABLE, "While it waited, it was behind", pen);
	if (groups_key(groups) != GROUP_BY_THREAD)
		draw_threads(scene, group, pen);
}

static bool has_thread(const struct groups *groups, const struct actor *actor)
{
	return actor && actor_is_of(actor, TASK_KINDS) &&
	       groups_join(groups, actor, groups->all.list[groups->selected].actor);
}

/* As a victim or as a neighbour. A finding names only its worst threads, and all of its CPUs. */
static bool concerns(const struct finding *finding, const void *subject)
{
	const struct contention *contention = &finding->contention;
	const struct groups *groups = subject;
	const struct thread_group *group = &groups->all.list[groups->selected];

	for (int i = 0; i < contention->nr_kept; i++)
		if (has_thread(groups, contention->threads[i]->actor))
			return true;
	for (int i = 0; i < contention->nr_neighbours; i++)
		if (has_thread(groups, contention->neighbours[i]))
			return true;
	if (contention->worst && has_thread(groups, contention->worst->actor))
		return true;
	if (contention->worst && contention->worst->actor &&
	    contention->nr_threads <= (size_t)MAX(contention->nr_kept, 1))
		return false;
	for (size_t i = 0; i < group->nr_cpus; i++)
		if (cpuset_has(&finding->cpus, group->cpus[i]))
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
	draw_group(scene, &groups->all.list[groups->selected], pen);
	pen_newline(pen);
	findings_draw_for(scene->report, concerns, groups, "No finding concerns it", pen);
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
