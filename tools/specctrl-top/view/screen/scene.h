/* SPDX-License-Identifier: GPL-2.0-only */
/* What is on the screen: the keys change this, and the views draw it. */
#ifndef VIEW_SCREEN_SCENE_H
#define VIEW_SCREEN_SCENE_H

#include "view/screen/cores.h"
#include "view/screen/groups.h"
#include "view/screen/graph.h"
#include "view/screen/screen.h"
#include "view/screen/stall_log.h"
#include "view/screen/steady_fix.h"

enum view_id {
	VIEW_CORES,
	VIEW_STATES,
	VIEW_MAP,
	VIEW_FINDINGS,
	VIEW_THREADS,
	NR_TABS,
	VIEW_CORE = NR_TABS, /* these open over a tab */
	VIEW_NEIGHBOURS,
	VIEW_STALLS,
	VIEW_STRIP,
	VIEW_SLEEPS,
	VIEW_HELP,
	NR_VIEWS
};

#define NO_PAGE VIEW_CORES

/* Where a view has scrolled to, and how far the keys go in it, as it was last drawn. */
struct position {
	int first;    /* the first line in sight */
	int per_line; /* cores */
	int per_page; /* cores, threads, or the lines of a page */
};

struct scene {
	const struct playback *playback;
	const struct report *report; /* NULL until the first interval is over */
	struct cores cores;
	struct groups groups;
	struct graph graph;
	struct stall_log stalls;
	struct steady_fix fix;
	int thread_widths[NR_GROUPINGS]
			 [MAX_THREAD_COLUMNS]; /* of the columns of the threads' table */

	enum view_id tab, page;
	bool help_open;
	bool typing; /* the filter */
	struct position positions[NR_VIEWS];
};

struct view {
	const char *name;
	bool is_page;	    /* text to scroll through, and not cores to choose from */
	enum view_id under; /* the page that closing it leaves, or NO_PAGE */
};

extern const struct view views[NR_VIEWS];

static inline enum view_id scene_view(const struct scene *scene)
{
	return scene->help_open ? VIEW_HELP : scene->page ?: scene->tab;
}

static inline bool scene_has_stalls_open(const struct scene *scene)
{
	return scene->page == VIEW_STALLS || scene->page == VIEW_STRIP;
}

static inline char *scene_filter(struct scene *scene)
{
	return scene->tab == VIEW_THREADS ? scene->groups.filter : scene->cores.filter;
}

/* Scrolls no further than it must for @line, of @count, to be among the @height in sight. */
static inline void position_reveal(struct position *position, int line, int count, int height)
{
	int first = MAX(MIN(position->first, line), line - height + 1);

	position->first = MAX(MIN(first, count - height), 0);
}

/* The views, each in the file of its name. A page leaves the pen below its last line. */
void rows_draw_cores(struct scene *scene, struct pen *pen);
void rows_draw_states(struct scene *scene, struct pen *pen);
void map_draw(struct scene *scene, struct pen *pen);
void findings_draw(struct scene *scene, struct pen *pen);
void core_draw(struct scene *scene, struct pen *pen);
void threads_draw(struct scene *scene, struct pen *pen);
void neighbours_draw(struct scene *scene, struct pen *pen);
void stalls_draw(struct scene *scene, struct pen *pen);
void strip_draw(struct scene *scene, struct pen *pen);
void sleeps_draw(struct scene *scene, struct pen *pen);
void help_draw(struct scene *scene, struct pen *pen);

/* Parts that one view lends another. */
void core_draw_preview(struct scene *scene, struct pen *pen);
void rows_draw_selected(struct scene *scene, struct pen *pen);
int rows_selected_height(const struct scene *scene, const struct pen *pen);
void neighbours_draw_preview(struct scene *scene, struct pen *pen);
void strip_explain(struct pen *pen);
void header_draw(const struct scene *scene, struct pen *pen, int most_lines);

/* The findings that concern @subject, or all of them if that is NULL; and else the words @none. */
void findings_draw_for(const struct report *report,
		       bool (*concerns)(const struct finding *finding, const void *subject),
		       const void *subject, const char *none, struct pen *pen);

#endif
