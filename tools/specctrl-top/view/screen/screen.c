// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/screen.h"

#include <stdlib.h>

#include "lib/fail.h"
#include "view/say.h"
#include "view/screen/frame.h"
#include "view/screen/keys.h"
#include "view/screen/terminal.h"

struct screen {
	struct scene scene;
};

static void (*const draw_view[NR_VIEWS])(struct scene *scene, struct pen *pen) = {
	[VIEW_CORES] = rows_draw_cores,	 [VIEW_STATES] = rows_draw_states, [VIEW_MAP] = map_draw,
	[VIEW_FINDINGS] = findings_draw, [VIEW_CORE] = core_draw,	   [VIEW_HELP] = help_draw,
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
	history_free(&screen->scene.history);
	cores_free(&screen->scene.cores);
	free(screen);
}

void screen_remember(struct screen *screen, const struct account *account, long number)
{
	history_add(&screen->scene.history, account, number);
}

void screen_show(struct screen *screen, const struct report *report)
{
	screen->scene.report = report;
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

/* Draws in ncurses's memory only. */
static void compose(struct scene *scene)
{
	struct pen pen = { .right = COLS, .bottom = LINES };
	enum view_id view;

	if (scene->report)
		cores_list(&scene->cores, scene->report, scene->tab == VIEW_MAP);
	scene->core_open &= scene->cores.count > 0;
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

int screen_fd(const struct screen *screen)
{
	return terminal_fd();
}

enum screen_request screen_next_request(struct screen *screen)
{
	enum screen_request request = SCREEN_NOTHING;

	while (!request) {
		int key = terminal_key();

		if (key == TERMINAL_GONE)
			return SCREEN_QUIT;
		if (key == TERMINAL_NO_KEY)
			break;
		/* A key acts on what the one before it left, though that was never sent. */
		compose(&screen->scene);
		request = keys_press(&screen->scene, key);
	}
	return request;
}
