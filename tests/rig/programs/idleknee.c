// SPDX-License-Identifier: GPL-2.0-only
/*
 * idleknee [TRIPS]: instructions per idle entry and exit. It needs a one-CPU guest with
 * idle=poll and QEMU's -icount shift=0,sleep=off, where a nanosecond is an instruction.
 *
 * A nanosleep(d) round trip takes max(path, d + exit). When the timer expires while idle
 * entry has interrupts off, it is taken as soon as they are back on: the CPU goes through
 * entry and exit and waits for nothing, so the round trip is all work. Sweep d downwards,
 * find the knee where the ramp meets that plateau, and read the path off it.
 *
 *   path  the median round trip on the plateau
 *   exit  the part of it that a sleep does not hide
 *   mean  of TRIPS round trips there: adds ticks, and a tracer's work in user space
 */
#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>

#include "number.h"

enum {
	RAMP_NS = 12000, /* a sleep well above the knee */
	STEP_NS = 16,
	JITTER_NS = 64,
	SAMPLES = 15,
	WARM_UPS = 20,
	MISSES = 100, /* a tracer that drains its buffer can spoil many trips in a row */
};

static long now_ns(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000 + t.tv_nsec;
}

static long time_sleeps(long ns, long count)
{
	struct timespec span = { .tv_nsec = ns };
	long start = now_ns();

	while (count--)
		nanosleep(&span, NULL);
	return now_ns() - start;
}

static int compare(const void *a, const void *b)
{
	long x = *(const long *)a, y = *(const long *)b;

	return (x > y) - (x < y);
}

static long median_trip(long ns)
{
	long trips[SAMPLES];

	for (int i = 0; i < SAMPLES; i++)
		trips[i] = time_sleeps(ns, 1);
	qsort(trips, SAMPLES, sizeof(*trips), compare);
	return trips[SAMPLES / 2];
}

static long find_knee(long exit_cost)
{
	long ns = RAMP_NS;

	for (int misses = 0; ns > STEP_NS && misses < MISSES; misses++) {
		if (median_trip(ns) - ns < exit_cost + JITTER_NS) {
			ns -= STEP_NS;
			misses = -1;
		}
	}
	return ns;
}

int main(int argc, char **argv)
{
	long trips, exit_cost, knee, path;

	if (argc > 2)
		errx(EX_USAGE, "usage: idleknee [TRIPS]");
	trips = argc > 1 ? whole_argument("TRIPS", argv[1], 1, 100000000) : 2000;

	prctl(PR_SET_TIMERSLACK, 1);
	for (int i = 0; i < WARM_UPS; i++)
		median_trip(RAMP_NS);
	exit_cost = median_trip(RAMP_NS) - RAMP_NS;
	knee = find_knee(exit_cost);
	path = median_trip(knee);
	printf("{\"knee\":%ld,\"exit\":%ld,\"path\":%ld,\"mean\":%.1f}\n", knee, exit_cost, path,
	       (double)time_sleeps(knee, trips) / (double)trips);
	return 0;
}
