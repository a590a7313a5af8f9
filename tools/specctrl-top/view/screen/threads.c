// SPDX-License-Identifier: GPL-2.0-only
/* The table of threads: a row for each, or for each process or cgroup. */
#include <stdlib.h>

#include "lib/utf8.h"
#include "view/words/actor_text.h"
#include "view/screen/beside.h"
#include "view/screen/frame.h"
#include "view/report/workload_text.h"

#define CURSOR_WIDTH  1
#define SMALLEST_BAR  8
#define LARGEST_BAR   40
#define LEAST_BESIDE  16
#define GOOD_BESIDE   24 /* what a column that can be spared must leave, beyond the first two */
#define MAX_NAMED     3
#define LEAST_PERCENT 1 /* of the running time, for a neighbour to be named */

enum thread_column {
	COLUMN_ID,
	COLUMN_NAME,
	COLUMN_THREADS,
	COLUMN_CPUS,
	COLUMN_RAN,
	COLUMN_WAITED,
	COLUMN_THROTTLED,
	COLUMN_SHARED,
	COLUMN_EXPOSED,
	NR_COLUMNS
};

/* Those of the lowest rank are taken first, and those of rank 0 whatever the room. */
static const struct {
	const char *headings[NR_GROUPINGS];
	int rank;
	enum group_sort sort;
	enum figure figure;
} table[NR_COLUMNS] = {
	[COLUMN_ID] = { { "TID", "PID" } },
	[COLUMN_NAME] = { { "Thread", "Process", "Cgroup" }, 0, SORT_NAME },
	[COLUMN_THREADS] = { { NULL, "Threads", "Threads" }, 3 },
	[COLUMN_CPUS] = { { "CPU", "CPU", "CPU" }, 2 },
	[COLUMN_RAN] = { { "Ran%", "Ran%", "Ran%" }, 0, SORT_RAN, FIGURE_RAN },
	[COLUMN_WAITED] = { { "Wait%", "Wait%", "Wait%" }, 1, SORT_WAITED, FIGURE_WAITED },
	[COLUMN_THROTTLED] = { { "Throttled%", "Throttled%", "Throttled%" },
			       4,
			       0,
			       FIGURE_THROTTLED },
	[COLUMN_SHARED] = { { "Shared%", "Shared%", "Shared%" }, 0, SORT_SHARED, FIGURE_SHARED },
	[COLUMN_EXPOSED] = { { "Exposed%", "Exposed%", "Exposed%" },
			     0,
			     SORT_EXPOSED,
			     FIGURE_EXPOSED },
};

static const char *const nouns[NR_GROUPINGS][2] = {
	{ "thread", "threads" },
	{ "process", "processes" },
	{ "cgroup", "cgroups" },
};

static const char *const sort_names[NR_GROUP_SORTS] = {
	[SORT_LOST] = "time not alone", [SORT_RAN] = "running time", [SORT_WAITED] = "waiting",
	[SORT_SHARED] = "shared",	[SORT_EXPOSED] = "exposed",  [SORT_NAME] = "name",
};

/* A column that is left out has no width. */
struct widths {
	int columns[NR_COLUMNS];
	int bar;
};

static const char *say_cell(const struct scene *scene, const struct group *group,
			    enum thread_column column)
{
	const struct thread *thread = &group->sum.actor->thread;

	switch (column) {
	case COLUMN_ID:
		return say_id(scene->groups.grouping == BY_THREAD ? thread->tid : thread->pid);
	case COLUMN_NAME:
		return groups_name(&scene->groups, group->sum.actor);
	case COLUMN_THREADS:
		return say("%d", group->nr_threads);
	case COLUMN_CPUS:
		return say_thread_cpus(&group->sum);
	default:
		return say_thread_percent(scene->report, &group->sum, table[column].figure);
	}
}

/* A column grows to fit, and stays so: one that came and went would shift all the others. */
static int widest_cell(struct scene *scene, enum thread_column column, int first, int end)
{
	const struct groups *groups = &scene->groups;
	const char *heading = table[column].headings[groups->grouping];
	int *width = &scene->thread_widths[groups->grouping][column];

	if (!heading || (column == COLUMN_EXPOSED && !ibrs_is_in_play(scene->report)))
		return 0;
	*width = MAX(*width, (int)strlen(column >= COLUMN_RAN ? "100.0" : ""));
	*width = MAX(*width, (int)strlen(heading));
	for (int i = first; i < end; i++)
		*width = MAX(*width, utf8_width(say_cell(scene, &groups->list[i], column)));
	return *width;
}

static struct widths choose_widths(struct scene *scene, int room, int first, int end)
{
	int spare = room - CURSOR_WIDTH - (1 + SMALLEST_BAR) - (1 + LEAST_BESIDE);
	struct widths widths = {};

	_Static_assert(NR_COLUMNS <= ARRAY_SIZE(scene->thread_widths[0]), "a width for each");
	for (int rank = 0; rank < NR_COLUMNS; rank++) {
		for (enum thread_column column = 0; column < NR_COLUMNS; column++) {
			bool sorted = table[column].sort &&
				      table[column].sort == scene->groups.sort;
			int width;

			if (rank != (sorted ? 0 : table[column].rank))
				continue;
			width = widest_cell(scene, column, first, end);
			if (column == COLUMN_NAME)
				width = MIN(width, MAX(room / 3, 15));
			if (!width || (rank && spare - (rank > 2 ? GOOD_BESIDE : 0) <= width))
				continue;
			widths.columns[column] = width;
			spare -= 1 + width;
		}
	}
	widths.bar = MIN(SMALLEST_BAR + MAX(spare, 0) / 2, LARGEST_BAR);
	return widths;
}

static void draw_cell(struct pen *pen, const struct widths *widths, enum thread_column column,
		      enum style style, const char *text)
{
	int width = widths->columns[column];

	/* The cgroups of a machine differ at their ends. */
	if (column == COLUMN_NAME && utf8_width(text) > width) {
		while (*text && (utf8_width(text) >= width || utf8_continues(*text)))
			text++;
		pen->x++;
		pen_repeat(pen, style, GLYPH_CUT, 1);
		pen_cell(pen, style, 1 - width, text);
	} else if (width) {
		pen->x++;
		pen_cell(pen, style, column == COLUMN_NAME ? -width : width, text);
	}
}

static void draw_headings(const struct groups *groups, const struct widths *widths, struct pen *pen)
{
	pen->x += CURSOR_WIDTH;
	for (enum thread_column column = 0; column < NR_COLUMNS; column++)
		draw_cell(pen, widths, column,
			  groups->sort && table[column].sort == groups->sort ? STYLE_ACCENT :
									       STYLE_STRONG,
			  table[column].headings[groups->grouping]);
	pen->x++;
	pen_cell(pen, STYLE_STRONG, -widths->bar, "Time");
	pen_print(pen, STYLE_STRONG, " Beside");
	pen_newline(pen);
}

static enum style style_of(const struct report *report, const struct group *group,
			   enum thread_column column)
{
	struct span ns = group->sum.sums.ns[table[column].figure];

	if (column < COLUMN_RAN)
		return column == COLUMN_NAME ? STYLE_PLAIN : STYLE_FAINT;
	if (ns.max < 0.0005 * report->account.ns)
		return STYLE_FAINT;
	if (column == COLUMN_RAN || over_threshold(report, ns) != YES)
		return STYLE_PLAIN;
	return column == COLUMN_EXPOSED ? STYLE_HARM :
	       column == COLUMN_SHARED	? STYLE_SHARED :
					  STYLE_RISK;
}

/* Those that did harm, the largest first, for as long as they fit; or else the largest of all. */
static void draw_neighbours(const struct groups *groups, const struct group *group, struct pen *pen)
{
	const struct actor_times *beside = &group->sum.beside;
	double least_ns = group->sum.sums.ns[FIGURE_RAN].max * LEAST_PERCENT / 100;
	int named = 0;

	for (size_t i = 0; i < beside->count && named < MAX_NAMED; i++) {
		const struct actor_time *part = &beside->list[i];
		const char *name = beside_name(groups, group, part->actor, true);
		const char *share = say(" %s", say_of_running(&group->sum, part->ns));
		int room = pen_room(pen) - (int)strlen(share) - (named ? (int)strlen(", ") : 0);

		if (!beside_is_harmful(part->actor) || part->ns.max < least_ns)
			continue;
		if (named && utf8_width(name) > room)
			break;
		pen_print(pen, STYLE_FAINT, named++ ? ", " : "");
		pen_cell(pen, STYLE_PLAIN, -MIN(utf8_width(name), MAX(room, 1)), name);
		pen_print(pen, STYLE_PLAIN, "%s", share);
	}
	if (!named)
		pen_print(pen, STYLE_FAINT, "%s",
			  least_ns && beside->count ?
				  beside_name(groups, group, beside->list->actor, true) :
				  "-");
}

static void draw_row(const struct scene *scene, const struct widths *widths, int index,
		     struct pen *pen)
{
	const struct groups *groups = &scene->groups;
	const struct group *group = &groups->list[index];

	pen_repeat(pen, STYLE_ACCENT, index == groups->selected ? GLYPH_CURSOR : GLYPH_BLANK, 1);
	for (enum thread_column column = 0; column < NR_COLUMNS; column++)
		draw_cell(pen, widths, column, style_of(scene->report, group, column),
			  say_cell(scene, group, column));
	pen->x++;
	beside_draw_bar(pen, &group->sum, groups->longest_ns, widths->bar, true);
	pen->x++;
	draw_neighbours(groups, group, pen);
	pen_newline(pen);
}

static void draw_tally(const struct scene *scene, struct pen *pen, int first, int end)
{
	const struct groups *groups = &scene->groups;
	const char *title = say("%s%d %s", scene->report->workload->other_ns.max ? "over " : "",
				groups->total, nouns[groups->grouping][groups->total != 1]);

	frame_draw_tally(scene, pen,
			 &(struct list_tally){ title, groups->filter, sort_names[groups->sort],
					       groups_falling(groups), first, end, groups->count });
}

void threads_draw(struct scene *scene, struct pen *pen)
{
	struct position *position = &scene->positions[VIEW_THREADS];
	const struct groups *groups = &scene->groups;
	int height = MAX(pen->bottom - pen->y - 2, 1), end;
	struct widths widths;

	if (!scene->report->workload) {
		frame_draw_untraced(scene, pen, TRACE_THREADS);
		return;
	}
	position->per_page = height;
	position_reveal(position, groups->selected, groups->count, height);
	end = MIN(position->first + height, groups->count);
	widths = choose_widths(scene, pen_room(pen), position->first, end);

	draw_tally(scene, pen, position->first, end);
	draw_headings(groups, &widths, pen);
	for (int i = position->first; i < end; i++)
		draw_row(scene, &widths, i, pen);
	neighbours_draw_preview(scene, pen);
}
