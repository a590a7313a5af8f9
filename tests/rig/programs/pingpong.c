// SPDX-License-Identifier: GPL-2.0-only
/*
 * pingpong: instructions per context switch, and per interrupt. It needs a one-CPU guest with
 * QEMU's -icount shift=0,sleep=off, where a nanosecond is an instruction.
 *
 *   switch     half the median round trip of a byte between two processes, over two pipes: a
 *              write, a wake-up, a read and a switch
 *   interrupt  the median time that a timer tick takes from a loop that reads the clock
 */
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "number.h"

enum {
	TRIPS = 2001,
	TICKS = 41,
	GAP_NS = 500, /* far more than a turn of the loop, and less than any interrupt */
	LOOK_AWAY = 100,
};

static long now_ns(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000 + t.tv_nsec;
}

static int compare(const void *a, const void *b)
{
	long x = *(const long *)a, y = *(const long *)b;

	return (x > y) - (x < y);
}

static long median(long *times, int count)
{
	qsort(times, count, sizeof(*times), compare);
	return times[count / 2];
}

static long time_switch(void)
{
	static long trips[TRIPS];
	int there[2], back[2];
	char ball = 0;

	if (pipe(there) || pipe(back))
		err(EX_OSERR, "pipe");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &ball, 1) == 1 && write(back[1], &ball, 1) == 1)
			;
		_exit(0);
	}
	close(back[1]);
	for (int i = 0; i < TRIPS; i++) {
		long start = now_ns();

		if (write(there[1], &ball, 1) != 1 || read(back[0], &ball, 1) != 1)
			errx(EX_OSERR, "the other process does not answer");
		trips[i] = now_ns() - start;
	}
	close(there[1]);
	wait(NULL);
	return median(trips, TRIPS) / 2;
}

static long time_interrupt(void)
{
	long gaps[TICKS], last = now_ns();

	for (int i = 0; i < TICKS;) {
		long now;

		/* Reading the clock is slow work for the emulator. */
		for (int turn = 0; turn < LOOK_AWAY; turn++)
			asm volatile("");
		now = now_ns();
		if (now - last > GAP_NS)
			gaps[i++] = now - last;
		last = now;
	}
	return median(gaps, TICKS);
}

int main(void)
{
	long one_switch = time_switch();

	printf("{\"switch\":%ld,\"interrupt\":%ld}\n", one_switch, time_interrupt());
	return 0;
}
