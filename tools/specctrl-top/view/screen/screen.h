/* SPDX-License-Identifier: GPL-2.0-only */
/* The screen. It draws reports and reads keys; its caller keeps the time, and owns the reports. */
#ifndef VIEW_SCREEN_SCREEN_H
#define VIEW_SCREEN_SCREEN_H

#include "model/report.h"

/* What a key asks of the caller. */
enum screen_request {
	SCREEN_NOTHING,
	SCREEN_QUIT,
	SCREEN_PAUSE,
	SCREEN_MORE, /* a longer interval, or a faster replay */
	SCREEN_LESS,
	SCREEN_STEP,
	SCREEN_STEP_BACK,
	SCREEN_SEEK,
	SCREEN_SEEK_BACK,
	SCREEN_FIRST,
	SCREEN_LAST,
	SCREEN_TRACE_THREADS,
	SCREEN_TRACE_SLEEPS,
	SCREEN_UNTRACE,
};

/* The tracers that cost more than the default view does. */
#define TRACE_THREADS BIT(0)
#define TRACE_SLEEPS  BIT(1)

/* How the reports are coming. Intervals are numbered from 1. */
struct playback {
	bool replay;
	bool paused;
	long number;		/* of the interval on show */
	uint64_t interval_ns;	/* live */
	long length;		/* of a replay, in intervals; 0 until a pipe has ended */
	double speed;		/* how much faster than life a replay runs */
	unsigned int tracers;	/* that are running */
	unsigned int stoppable; /* those of them that a view asked for, and not an option */
};

static inline bool playback_at_end(const struct playback *playback)
{
	return playback->length && playback->number == playback->length;
}

struct screen;

/*
 * Returns NULL on a terminal that cannot show one. @playback is looked at until the screen is
 * closed. So long, too, the screen has the signals: it gives the terminal back whatever they do.
 */
struct screen *screen_open(const struct playback *playback);
void screen_close(struct screen *screen);

/* Adds an interval to the graphs and the stalls, whether or not it is ever shown. */
void screen_remember(struct screen *screen, const struct account *account, long number);

/* @report must last until another is shown. @number is that of its interval. */
void screen_show(struct screen *screen, const struct report *report, long number);
void screen_draw(struct screen *screen);

/* Readable when there is a key, a signal or a new size to deal with. */
int screen_fd(void);

/* Deals with those, up to the first that is the caller's business. Call until SCREEN_NOTHING. */
enum screen_request screen_next_request(struct screen *screen);

#endif
