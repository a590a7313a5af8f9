/* SPDX-License-Identifier: GPL-2.0-only */
/* The screen's loop, which keeps its time and feeds it reports, of this machine or a recording. */
#ifndef RUN_PLAYER_H
#define RUN_PLAYER_H

#include "run/feed.h"
#include "view/screen/screen.h"

struct player {
	void (*start)(struct player *player);
	/* Sleeps until the screen needs us, or else until the next report is due: true for that. */
	bool (*wait)(struct player *player);
	void (*advance)(struct player *player);
	void (*obey)(struct player *player, enum screen_request request);

	struct playback playback;
	struct screen *screen;
	struct report *report; /* the one on show */
	long intervals;	       /* that count towards -n */
};

/* These return false, having done nothing, if the options or the terminal call for batch output. */
bool player_run(struct player *player, const struct options *options);
bool play_live(struct sampling_loop *sampling, const struct options *options);
bool play_recording(struct recorded_feed *recorded, const struct options *options);

/* Takes over @report. */
void player_show(struct player *player, struct report *report, long number);

/* The nearest of the rising @steps that is beyond @value in the direction asked for, if any. */
double player_step(const double *steps, int count, double value, enum screen_request request);

#endif
