// SPDX-License-Identifier: GPL-2.0-only
/* The table of threads: a row for each, or for each group of them. */
#include <stdlib.h>

#include "lib/utf8.h"
#include "view/screen/beside.h"
#include "view/screen/frame.h"
#include "view/table/thread_cell.h"
#include "view/words/actor_text.h"

#define CURSOR_WIDTH   1
#define SMALLEST_BAR   8
#define LARGEST_BAR    40
#define LEAST_CULPRITS 16
#define GOOD_CULPRITS  24 /* what a column that can be spared must leave, past rank 2 */
#define MAX_NAMED      3
#define LEAST_PERCENT  1 /* of the time that it wanted a CPU, for a culprit to be named */

/* A column of the screen's. The first three depend on the grouping, and have no @column. */
struct thread_field {
	const char *heading;
	int rank;
	const struct thread_column *column;
	int width; /* 0 if it is left out */
};

enum {
	FIELD_ID,
	FIELD_NAME,
	FIELD_THREADS,
};

struct thread_fields {
	struct thread_field list[MAX_THREAD_COLUMNS];
	int count;
	int bar;
};

static struct thread_fields list_fields(const struct groups *groups)
{
	const struct grouping *grouping = &groupings[groups->grouping];
	bool singly = grouping->key == GROUP_BY_THREAD;
	struct thread_fields fields = {
		{ [FIELD_ID] = { grouping->id_heading },
		  [FIELD_NAME] = { grouping->heading },
		  [FIELD_THREADS] = { singly ? NULL : "Threads", 3 } },
		FIELD_THREADS + 1,
	};

	for_each_thread_column(column,
			       COLUMN_OF_PLACE | COLUMN_OF_TIME | (singly ? COLUMN_OF_POLICY : 0))
		fields.list[fields.count++] = (struct thread_field){
			column->heading, column == groups->sort ? 0 : column->rank, column
		};
	return fields;
}

static const char *say_cell(const struct scene *scene, const struct thread_group *group,
			    const struct thread_fields *fields, int field)
{
	const struct thread *thread = &group->actor->thread;

	switch (field) {
	case FIELD_ID:
		return say_id(groups_key(&scene->groups) == GROUP_BY_THREAD ? thread->tid :
									      thread->pid);
	case FIELD_NAME:
		return groups_name(&scene->groups, group->actor);
	case FIELD_THREADS:
		return say("%zu", group->nr_threads);
	default:
		return say_thread_cell(scene->report, group, fields->list[field].column);
	}
}

static bool has_nothing_to_show(const struct scene *scene, const struct thread_column *column,
				int first, int end)
{
	if (!column || !(column->flags & COLUMN_IF_ANY) || column == scene->groups.sort)
		return false;
	if (column == thread_column_find("exposed"))
		return !ibrs_is_in_play(scene->report);
	for (int i = first; i < end; i++)
		if (!thread_cell_is_empty(scene->report, &scene->groups.all.list[i], column))
			return false;
	return true;
}

/* A column grows to fit, and stays so: one that came and went would shift all the others. */
static int widest_cell(struct scene *scene, const struct thread_fields *fields, int field,
		       int first, int end)
{
	const struct thread_column *column = fields->list[field].column;
	const char *heading = fields->list[field].heading;
	int *width = &scene->thread_widths[scene->groups.grouping][field];

	if (!heading || (!*width && has_nothing_to_show(scene, column, first, end)))
		return 0;
	*width = MAX(*width, (int)strlen(column && column->unit == UNIT_SHARE ? "100.0" : ""));
	*width = MAX(*width, (int)strlen(heading));
	for (int i = first; i < end; i++)
		*width = MAX(*width, utf8_width(say_cell(scene, &scene->groups.all.list[i], fields,
							 field)));
	return *width;
}

/* Those of the lowest rank are taken first, and those of rank 0 whatever the room. */
static struct thread_fields choose_fields(struct scene *scene, int room, int first, int end)
{
	int spare = room - CURSOR_WIDTH - (1 + SMALLEST_BAR) - (1 + LEAST_CULPRITS);
	struct thread_fields fields = list_fields(&scene->groups);

	for (int rank = 0; rank < fields.count; rank++) {
		for (int field = 0; field < fields.count; field++) {
			int width;

			if (rank != fields.list[field].rank)
				continue;
			width = widest_cell(scene, &fields, field, first, end);
			if (field == FIELD_NAME)
				width = MIN(width, MAX(room / 3, 15));
			if (!width || (rank && spare - (rank > 2 ? GOOD_CULPRITS : 0) <= width))
				continue;
			fields.list[field].width = width;
			spare -= 1 + width;
		}
	}
	fields.bar = MIN(SMALLEST_BAR + MAX(spare, 0) / 2, LARGEST_BAR);
	return fields;
}

static void draw_cell(struct pen *pen, const struct thread_fields *fields, int field,
		      enum style style, const char *text)
{
	int width = fields->list[field].width;

	/* The cgroups of a machine differ at their ends. */
	if (field == FIELD_NAME && utf8_width(text) > width) {
		while (*text && (utf8_width(text) >= width || utf8_continues(*text)))
			text++;
		pen->x++;
		pen_repeat(pen, style, GLYPH_CUT, 1);
		pen_cell(pen, style, 1 - width, text);
	} else if (width) {
		pen->x++;
		pen_cell(pen, style, field == FIELD_NAME ? -width : width, text);
	}
}

static void draw_headings(const struct groups *groups, const struct thread_fields *fields,
			  struct pen *pen)
{
	pen->x += CURSOR_WIDTH;
	for (int field = 0; field < fields->count; field++) {
		const struct thread_column *column = field == FIELD_NAME ?
							     thread_column_find("comm") :
							     fields->list[field].column;

		draw_cell(pen, fields, field,
			  column && column == groups->sort ? STYLE_ACCENT : STYLE_STRONG,
			  fields->list[field].heading);
	}
	pen->x++;
	pen_cell(pen, STYLE_STRONG, -fields->bar, "Time");
	pen_print(pen, STYLE_STRONG, " Lost to");
	pen_newline(pen);
}

static enum style style_of(const struct report *report, const struct thread_group *group,
			   const struct thread_column *column)
{
	struct span ns;

	if (!column || !(column->flags & COLUMN_OF_TIME))
		return STYLE_FAINT;
	if (column->unit != UNIT_SHARE)
		return group->stall_count.min ? STYLE_RISK : STYLE_FAINT;
	ns = thread_value(report, group, column).number;
	if (ns.max < 0.0005 * report->account.ns)
		return STYLE_FAINT;
	if (column->figure == FIGURE_RAN || over_threshold(report, ns) != YES)
		return STYLE_PLAIN;
	return column->figure == FIGURE_EXPOSED ? STYLE_HARM :
	       column->figure == FIGURE_SHARED	? STYLE_SHARED :
						  STYLE_RISK;
}

struct culprit {
	const struct actor_time *part;
	enum thread_state state;
};

/*
 * Returns the largest that did harm of those not yet @taken, on the thread's own CPU or beside it.
 */
static struct culprit next_culprit(const struct thread_group *group, size_t taken[THREAD_THROTTLED])
{
	struct culprit most = {};

	for (enum thread_state state = 0; state < THREAD_THROTTLED; state++) {
		const struct actor_times *parts = group_parts(group, state);

		while (taken[state] < parts->count &&
		       !(state == THREAD_RUNNING ?
				 beside_is_harmful(parts->list[taken[state]].actor) :
				 parts->list[taken[state]].actor->kind))
			taken[state]++;
		if (taken[state] < parts->count &&
		    (!most.part || parts->list[taken[state]].ns.max > most.part->ns.max))
			most = (struct culprit){ &parts->list[taken[state]], state };
	}
	taken[most.state] += !!most.part;
	return most;
}

/* Those that did harm, the largest first, for as long as they fit; or else what it ran beside. */
static void draw_culprits(const struct groups *groups, const struct thread_group *group,
			  struct pen *pen)
{
	struct span wanted = group->sums.ns[FIGURE_RAN];
	size_t taken[THREAD_THROTTLED] = {};
	int named = 0;

	span_add(&wanted, group->sums.ns[FIGURE_WAITED]);
	for (; named < MAX_NAMED; named++) {
		struct culprit culprit = next_culprit(group, taken);
		const char *name, *share;
		int room;

		if (!culprit.part || culprit.part->ns.max < wanted.max * LEAST_PERCENT / 100)
			break;
		name = beside_name(groups, group, culprit.part->actor, true);
		if (culprit.state == THREAD_RUNNABLE)
			name = say("behind %s", name);
		else if (culprit.state == THREAD_INTERRUPTED)
			name = say("own %s", name);
		share = say(" %s", say_of(culprit.part->ns, wanted));
		room = pen_room(pen) - (int)strlen(share) - (named ? (int)strlen(", ") : 0);
		if (named && utf8_width(name) > room)
			break;
		pen_print(pen, STYLE_FAINT, named ? ", " : "");
		pen_cell(pen, STYLE_PLAIN, -MIN(utf8_width(name), MAX(room, 1)), name);
		pen_print(pen, STYLE_PLAIN, "%s", share);
	}
	if (!named)
		pen_print(pen, STYLE_FAINT, "%s",
			  group->beside.count && group->beside.list->actor->kind == ACTOR_UNKNOWN ?
				  "unknown" :
				  "-");
}

static void draw_row(const struct scene *scene, const struct thread_fields *fields, int index,
		     struct pen *pen)
{
	const struct groups *groups = &scene->groups;
	const struct thread_group *group = &groups->all.list[index];

	pen_repeat(pen, STYLE_ACCENT, index == groups->selected ? GLYPH_CURSOR : GLYPH_BLANK, 1);
	for (int field = 0; field < fields->count; field++)
		draw_cell(pen, fields, field,
			  field == FIELD_NAME ?
				  STYLE_PLAIN :
				  style_of(scene->report, group, fields->list[field].column),
			  say_cell(scene, group, fields, field));
	pen->x++;
	beside_draw_bar(pen, group, groups->longest_ns, fields->bar, true);
	pen->x++;
	draw_culprits(groups, group, pen);
	pen_newline(pen);
}

static void draw_tally(const struct scene *scene, struct pen *pen, int first, int end)
{
	const struct groups *groups = &scene->groups;
	const struct grouping *grouping = &groupings[groups->grouping];
	const char *title = say("%s%d %s", scene->report->workload->other_ns.max ? "over " : "",
				groups->total,
				groups->total == 1 ? grouping->noun : grouping->plural);
	const char *sort = "time lost";

	if (groups->sort)
		sort = groups->sort->unit == UNIT_TEXT ? "name" : groups->sort->id;
	frame_draw_tally(scene, pen,
			 &(struct list_tally){ title, groups->filter, sort, groups_falling(groups),
					       first, end, groups->count });
}

void threads_draw(struct scene *scene, struct pen *pen)
{
	struct position *position = &scene->positions[VIEW_THREADS];
	const struct groups *groups = &scene->groups;
	int height = MAX(pen->bottom - pen->y - 2, 1), end;
	struct thread_fields fields;

	if (!scene->report->workload) {
		frame_draw_untraced(scene, pen, TRACE_THREADS);
		return;
	}
	position->per_page = height;
	position_reveal(position, groups->selected, groups->count, height);
	end = MIN(position->first + height, groups->count);
	fields = choose_fields(scene, pen_room(pen), position->first, end);

	draw_tally(scene, pen, position->first, end);
	draw_headings(groups, &fields, pen);
	for (int i = position->first; i < end; i++)
		draw_row(scene, &fields, i, pen);
	neighbours_draw_preview(scene, pen);
}
