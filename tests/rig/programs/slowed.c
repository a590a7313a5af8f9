// SPDX-License-Identifier: GPL-2.0-only
/*
 * slowed CPU SIBLING PERCENT MILLISECONDS [WHEN [FILE]]: a benchmark, for a rig in which nothing
 * slows a CPU. It runs on CPU for so long, and PERCENT longer for as much of it as the ledger has
 * WHEN hold: "ibrs" on SIBLING (the default), SIBLING "awake", or "ssbd" on CPU. It keeps the
 * microseconds of work that it has done in FILE, and at the end it prints its rate.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "ledger.h"
#include "number.h"

#define USAGE	"usage: slowed CPU SIBLING PERCENT MILLISECONDS [ibrs|awake|ssbd [FILE]]"
#define STEP_NS 2000000

static long cpu, sibling;
static int msr;

static double now_ns(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

/* Whether the sibling was awake for most of the time since the last call. */
static int sibling_was_awake(void)
{
	static uint64_t last_now, last_asleep;
	uint64_t now = ledger_read(msr, sibling, NOW);
	uint64_t asleep = ledger_read(msr, sibling, ASLEEP_ON) +
			  ledger_read(msr, sibling, ASLEEP_OFF);
	int awake = 2 * (asleep - last_asleep) < now - last_now;

	last_now = now;
	last_asleep = asleep;
	return awake;
}

static int is_slowed(const char *when)
{
	if (!strcmp(when, "ibrs"))
		return !!(ledger_read(msr, sibling, SPEC_CTRL) & 1);
	if (!strcmp(when, "ssbd"))
		return !!(ledger_read(msr, cpu, SPEC_CTRL) & 4);
	if (!strcmp(when, "awake"))
		return sibling_was_awake();
	errx(EX_USAGE, USAGE);
}

static void write_total(int fd, double ns)
{
	char text[32];
	int length = snprintf(text, sizeof(text), "%15.0f\n", ns / 1000);

	if (pwrite(fd, text, length, 0) != length)
		err(EX_IOERR, "cannot write the total");
}

int main(int argc, char **argv)
{
	double slowdown, work, done = 0, start, last;
	char path[32];
	int total;

	if (argc < 5 || argc > 7)
		errx(EX_USAGE, USAGE);
	cpu = whole_argument("CPU", argv[1], 0, LEDGER_CPUS - 1);
	sibling = whole_argument("SIBLING", argv[2], 0, LEDGER_CPUS - 1);
	slowdown = 1 + real_argument("PERCENT", argv[3], 0, 1000) / 100;
	work = real_argument("MILLISECONDS", argv[4], 1, 1e6) * 1e6;
	snprintf(path, sizeof(path), "/dev/cpu/%ld/msr", cpu);
	msr = open(path, O_RDONLY);
	if (msr < 0)
		err(EX_UNAVAILABLE, "%s", path);
	total = open(argc > 6 ? argv[6] : "/dev/null", O_WRONLY | O_CREAT, 0644);
	write_total(total, 0);
	if (argc > 6)
		fputs("slowed: running\n", stderr);

	for (start = last = now_ns(); done < work;) {
		double speed = is_slowed(argc > 5 ? argv[5] : "ibrs") ? 1 / slowdown : 1, now;

		do
			now = now_ns();
		while (now < last + STEP_NS);
		done += (now - last) * speed;
		last = now;
		write_total(total, done);
	}
	printf("run 1 of 1\nrate: %.3f Mpps\n", 10 * done / (last - start));
	return 0;
}
