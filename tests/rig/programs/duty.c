// SPDX-License-Identifier: GPL-2.0-only
/* duty BUSY_US SLEEP_US: a load that spins in user mode, sleeps, and repeats until killed. */
#include <time.h>
#include <unistd.h>

#include "number.h"

#define MAX_US 1000000000

static long now_us(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000 + t.tv_nsec / 1000;
}

static void spin(long us)
{
	/* Reading the clock may enter the kernel, so do it seldom. */
	for (long end = now_us() + us; now_us() < end;)
		for (int i = 0; i < 4000; i++)
			asm volatile("");
}

int main(int argc, char **argv)
{
	long busy, nap;

	if (argc != 3)
		errx(EX_USAGE, "usage: duty BUSY_US SLEEP_US");
	busy = whole_argument("BUSY_US", argv[1], 0, MAX_US);
	nap = whole_argument("SLEEP_US", argv[2], 0, MAX_US);

	/* Starting takes an emulated machine a while, and the harness waits for this. */
	warnx("running");
	for (;;) {
		spin(busy);
		if (nap)
			usleep(nap);
	}
}
