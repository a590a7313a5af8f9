// SPDX-License-Identifier: GPL-2.0-only
#include "run/player.h"

#include <unistd.h>

static bool wants_screen(const struct options *options)
{
	const struct layout *layout = &options->layout;

	return options->format == FORMAT_ANY && !options->program && !options->output &&
	       !layout->show && !layout->hide && !layout->summary_only && !layout->quiet &&
	       isatty(STDOUT_FILENO) && isatty(STDIN_FILENO);
}

void player_show(struct player *player, struct report *report, long number)
{
	screen_show(player->screen, report, number);
	report_free(player->report);
	player->report = report;
	player->playback.number = number;
}

double player_step(const double *steps, int count, double value, enum screen_request request)
{
	for (int i = 0; i < count; i++) {
		if (request == SCREEN_MORE && steps[i] > value)
			return steps[i];
		if (request == SCREEN_LESS && steps[count - 1 - i] < value)
			return steps[count - 1 - i];
	}
	return value;
}

/* Returns false if it is time to quit. */
static bool obey_keys(struct player *player)
{
	for (enum screen_request request; (request = screen_next_request(player->screen));) {
		if (request == SCREEN_QUIT)
			return false;
		/* A tracer takes a while to load, and the key should show its effect at once. */
		if (request >= SCREEN_TRACE_THREADS)
			screen_draw(player->screen);
		player->obey(player, request);
	}
	return true;
}

/* Returns false if it was told to quit before the count was up. */
static bool play(struct player *player, long count)
{
	screen_draw(player->screen);
	player->start(player);
	while (!count || (player->intervals < count && !playback_at_end(&player->playback))) {
		screen_draw(player->screen);
		if (player->wait(player))
			player->advance(player);
		if (!obey_keys(player))
			return false;
	}
	return true;
}

bool player_run(struct player *player, const struct options *options)
{
	struct output output;
	bool counted_out;

	player->screen = wants_screen(options) ? screen_open(&player->playback) : NULL;
	if (!player->screen)
		return false;
	counted_out = play(player, options->count);
	screen_close(player->screen);

	/* The screen has taken the last report with it, before anybody could read it. */
	if (counted_out) {
		output_open(&output, options, stdout);
		output_report(&output, player->report);
	}
	report_free(player->report);
	return true;
}
