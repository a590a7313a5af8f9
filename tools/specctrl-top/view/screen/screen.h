/* SPDX-License-Identifier: GPL-2.0-only */
/* The live screen. It draws reports and reads keys; its caller keeps the time. */
#ifndef VIEW_SCREEN_H
#define VIEW_SCREEN_H

#include "analysis/report.h"

/* What a key asks of the caller. */
enum screen_request {
	SCREEN_NOTHING,
	SCREEN_QUIT,
};

struct screen;

/* Returns NULL on a terminal that cannot show one. */
struct screen *screen_open(void);
void screen_close(struct screen *screen);

/* Takes over @report. */
void screen_show(struct screen *screen, struct report *report);

/* Acts on the keys that have been typed, and on a change of size. */
enum screen_request screen_read_keys(struct screen *screen);

#endif
