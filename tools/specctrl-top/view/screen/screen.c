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

const struct view views[NR_VIEWS] = {
	[VIEW_CORES] = { "Cores", false, rows_draw_cores },
	[VIEW_STATES] = { "States", false, rows_draw_states },
	[VIEW_MAP] = { "Map", false, map_draw },
	[VIEW_FINDINGS] = { "Findings", true, findings_draw },
	[VIEW_CORE] = { "Core", true, core_draw },
	[VIEW_HELP] = { "Help", true, help_draw },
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
static void draw_page(struct scene *scene, const struct view *view, struct pen *pen)
{
	static const char *const more[2][2] = { { NULL, "more below" },
						{ "more above", "more above and below" } };
	struct position *position = &scene->positions[view - views];
	int height = MAX(pen->bottom - pen->top, 1), last_first;
	struct pen trial = pen_dry(pen);

	view->draw(scene, &trial);
	last_first = MAX(trial.y - pen->y - height, 0);
	position->first = MIN(position->first, last_first);
	position->per_page = height;

	pen->y -= position->first;
	view->draw(scene, pen);
	frame_draw_more(pen, more[position->first > 0][position->first < last_first]);
}

/* Draws in ncurses's memory only. */
static void compose(struct scene *scene)
{
	struct pen pen = { .right = COLS, .bottom = LINES };
	const struct view *view;

	if (scene->report)
		cores_list(&scene->cores, scene->report, scene->tab == VIEW_MAP);
	scene->core_open &= scene->cores.count > 0;
	view = &views[scene_view(scene)];

	theme_use(STYLE_PLAIN);
	erase();
	frame_draw(scene, &pen);
	if (!scene->report && !scene->help_open)
		pen_print(&pen, STYLE_FAINT,
			  scene->playback->replay ? " Reading..." : " Measuring...");
	else if (view->is_page)
		draw_page(scene, view, &pen);
	else
		view->draw(scene, &pen);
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
