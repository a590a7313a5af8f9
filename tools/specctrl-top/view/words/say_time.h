/* SPDX-License-Identifier: GPL-2.0-only */
/* Phrases for times. Those of the clock are in the reader's time zone. */
#ifndef VIEW_WORDS_SAY_TIME_H
#define VIEW_WORDS_SAY_TIME_H

#include "view/words/say.h"

/* "4h56m40s" or "2.5s", which --from and --to take. */
const char *say_duration(double ns);

/* "03:10:00" */
const char *say_clock(uint64_t wall_ns);

/* "2026-01-31 03:10:00 +0100", which --from and --to take too. */
const char *say_date(uint64_t wall_ns);

/* Whether midnight, or a change of summer time, may lie between two times. */
bool day_changes(uint64_t from_ns, uint64_t to_ns);
bool zone_changes(uint64_t from_ns, uint64_t to_ns);

/* The shortest of those, with or without the zone, that names one time of a run. */
const char *say_time_within(uint64_t wall_ns, uint64_t from_ns, uint64_t to_ns);

/* Formats as strftime() does. */
__attribute__((format(strftime, 1, 0))) const char *say_time(const char *format, uint64_t wall_ns);

#endif
