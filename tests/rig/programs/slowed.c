// SPDX-License-Identifier: GPL-2.0-only
/*
 * slowed CPU SIBLING PERCENT MILLISECONDS: a benchmark, for a rig in which IBRS costs nothing. It
 * runs on CPU for so long, and PERCENT longer for as much of it as the ledger has SIBLING
 * holding IBRS. Then it prints its rate.
 */
#include <fcntl.h>
#include <stdio.h>
#include <time.h>

#include "ledger.h"
#include "number.h"

#define STEP_NS 2000000

static double now_ns(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

int main(int argc, char **argv)
{
	double slowdown, work, done = 0, start, last;
	char path[32];
	long sibling;
	int msr;

	if (argc != 5)
		errx(EX_USAGE, "usage: slowed CPU SIBLING PERCENT MILLISECONDS");
	snprintf(path, sizeof(path), "/dev/cpu/%ld/msr",
		 whole_argument("CPU", argv[1], 0, LEDGER_CPUS - 1));
	sibling = whole_argument("SIBLING", argv[2], 0, LEDGER_CPUS - 1);
	slowdown = 1 + real_argument("PERCENT", argv[3], 0, 1000) / 100;
	work = real_argument("MILLISECONDS", argv[4], 1, 1e6) * 1e6;
	msr = open(path, O_RDONLY);
	if (msr < 0)
		err(EX_UNAVAILABLE, "%s", path);

	for (start = last = now_ns(); done < work;) {
		double speed = ledger_read(msr, sibling, SPEC_CTRL) & 1 ? 1 / slowdown : 1, now;

		do
			now = now_ns();
		while (now < last + STEP_NS);
		done += (now - last) * speed;
		last = now;
	}
	printf("run 1 of 1\nrate: %.3f Mpps\n", 10 * done / (last - start));
	return 0;
}
