// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/screen.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "view/words/say.h"
#include "view/screen/frame.h"
#include "view/screen/keys.h"
#include "view/screen/terminal.h"

struct screen {
	struct scene scene;
};

static void (*const draw_view[NR_VIEWS])(struct scene *scene, struct pen *pen) = {
	[VIEW_CORES] = rows_draw_cores,
	[VIEW_STATES] = rows_draw_states,
	[VIEW_MAP] = map_draw,
	[VIEW_FINDINGS] = findings_draw,
	[VIEW_THREADS] = threads_draw,
	[VIEW_CORE] = core_draw,
	[VIEW_NEIGHBOURS] = neighbours_draw,
	[VIEW_STALLS] = stalls_draw,
	[VIEW_STRIP] = strip_draw,
	[VIEW_SLEEPS] = sleeps_draw,
	[VIEW_HELP] = help_draw,
};

struct screen *screen_open(const struct playback *playback)
{
	struct screen *screen;

	if (!terminal_open())
		return NULL;
	theme_start();
	screen = must_calloc(1, sizeof(*screen));
	screen->scene.playback = playback;
	screen->scene.cores.chosen_cpu = -1;
	return screen;
}

void screen_close(struct screen *screen)
{
	terminal_close();
	graph_free(&screen->scene.graph);
	stall_log_free(&screen->scene.stalls);
	cores_free(&screen->scene.cores);
	groups_free(&screen->scene.groups);
	steady_fix_free(&screen->scene.fix);
	free(screen);
}

void screen_remember(struct screen *screen, const struct account *account, long number)
{
	graph_add(&screen->scene.graph, account, number);
	stall_log_add(&screen->scene.stalls, account, number);
}

void screen_show(struct screen *screen, const struct report *report, long number)
{
	struct scene *scene = &screen->scene;

	/* Whoever names a workload has come for its threads. */
	if (!scene->report && report->workload && scene->tab == VIEW_CORES && !scene->typing)
		scene->tab = VIEW_THREADS;
	scene->report = report;
	stall_log_list(&scene->stalls, report, number);
	steady_fix_update(&scene->fix, report,
			  number == scene->playback->number + 1 && !scene->playback->paused);
}

/* How long a page is shows only by writing it, so that is first done with no ink. */
static void draw_page(struct scene *scene, enum view_id view, struct pen *pen)
{
	static const char *const more[2][2] = { { NULL, "more below" },
						{ "more above", "more above and below" } };
	struct position *position = &scene->positions[view];
	int height = MAX(pen->bottom - pen->top, 1), last_first;
	struct pen trial = pen_dry(pen);

	draw_view[view](scene, &trial);
	last_first = MAX(trial.y - pen->y - height, 0);
	position->first = MIN(position->first, last_first);
	position->per_page = height;

	pen->y -= position->first;
	draw_view[view](scene, pen);
	frame_draw_more(pen, more[position->first > 0][position->first < last_first]);
}

static void list_afresh(struct scene *scene)
{
	const struct report *report = scene->report;

	cores_list(&scene->cores, report, scene->tab == VIEW_MAP);
	groups_list(&scene->groups, scene->tab == VIEW_THREADS ? report : NULL);
	if (scene->tab == VIEW_THREADS ? !report->workload && views[scene->page].is_page :
					 !scene->cores.count)
		scene->page = views[scene->page].under;
}

/* Draws in ncurses's memory only. */
static void compose(struct scene *scene)
{
	struct pen pen = { .right = COLS, .bottom = LINES };
	enum view_id view;

	if (scene->report)
		list_afresh(scene);
	view = scene_view(scene);

	theme_use(STYLE_PLAIN);
	erase();
	frame_draw(scene, &pen);
	if (!scene->report && !scene->help_open)
		pen_print(&pen, STYLE_FAINT,
			  scene->playback->replay ? " Reading..." : " Measuring...");
	else if (views[view].is_page)
		draw_page(scene, view, &pen);
	else
		draw_view[view](scene, &pen);
	say_forget();
}

void screen_draw(struct screen *screen)
{
	compose(&screen->scene);
	refresh();
}

int screen_fd(void)
{
	return terminal_fd();
}

static enum screen_request tracer_wanted(const struct scene *scene)
{
	const struct playback *playback = scene->playback;

	if (playback->replay)
		return SCREEN_NOTHING;
	if (scene->tab == VIEW_THREADS && !(playback->tracers & TRACE_THREADS))
		return SCREEN_TRACE_THREADS;
	if (scene->page == VIEW_SLEEPS && !(playback->tracers & TRACE_SLEEPS))
		return SCREEN_TRACE_SLEEPS;
	return SCREEN_NOTHING;
}

enum screen_request screen_next_request(struct screen *screen)
{
	enum screen_request request = SCREEN_NOTHING;

	while (!request) {
		int key = terminal_key();

		if (key == TERMINAL_GONE)
			return SCREEN_QUIT;
		/* A view that is only passed through, by keys typed ahead, starts no tracer. */
		if (key == TERMINAL_NO_KEY)
			return tracer_wanted(&screen->scene);
		/* A key acts on what the one before it left, though that was never sent. */
		compose(&screen->scene);
		request = keys_press(&screen->scene, key);
	}
	return request;
}
