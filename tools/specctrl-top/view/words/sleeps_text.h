/* SPDX-License-Identifier: GPL-2.0-only */
/* A report's sleeps: in words, and as histograms in text. */
#ifndef VIEW_WORDS_SLEEPS_TEXT_H
#define VIEW_WORDS_SLEEPS_TEXT_H

#include <stdio.h>

#include "view/words/say.h"

/* "200-500 us" or "over 100 ms" */
const char *say_bin(const struct sleep_bin *bin);

/* "timer hrtimer_wakeup, for poller (pid 77)" */
const char *say_waker(const struct waker *waker);

/* "C6 needs 600 us", for the line that parts the bins. The CPU must have a target. */
const char *say_target(const struct report *report, const struct cpu_sleeps *sleeps);

/* How many of a CPU's sleeps were too short, and what ended most of those, in a few sentences. */
const char *sleeps_text(const struct report *report, const struct cpu_sleeps *sleeps);

/* The second of those sentences alone, or NULL if no sleep was too short. */
const char *sleeps_waker_text(const struct cpu_sleeps *sleeps);

/* How to get a tracer that did not load. */
const char *untraced_hint(enum untraced untraced, const char *refusal);

/* What could not be seen. These return NULL where nothing is missing. */
const char *sleeps_untraced_text(const struct report *report);
const char *sleeps_lost_text(const struct report *report);

/* The bins worth drawing: from the first to the last that is used or is next to the target. */
struct bin_range {
	int first, end;
	uint64_t most; /* sleeps in one of them */
};

struct bin_range sleeps_bin_range(const struct cpu_sleeps *sleeps);

static inline bool bin_starts_at_target(const struct cpu_sleeps *sleeps, int bin)
{
	return sleeps->target_us && sleeps->bins[bin].from_us == sleeps->target_us;
}

static inline double sleeps_percent(uint64_t part, uint64_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

/* Does nothing for a report without sleeps. A @width of 0 leaves long lines whole. */
void sleeps_print(const struct report *report, FILE *out, int width);

#endif
