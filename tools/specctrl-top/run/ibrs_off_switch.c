// SPDX-License-Identifier: GPL-2.0-only
#include "run/ibrs_off_switch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/fail.h"

#define ENABLED "/sys/module/ibrs_off/parameters/enabled"
#define CPUS	"/sys/module/ibrs_off/parameters/cpus"

static pid_t guardian;
static int lifeline; /* the guardian acts when this closes */

static bool write_parameter(const char *path, const char *value)
{
	FILE *file = fopen(path, "we");

	if (!file)
		return false;
	fprintf(file, "%s\n", value);
	return !fclose(file);
}

/* In the order that never has a CPU clear IBRS that is meant to hold it. */
static bool apply(bool enabled, const struct cpuset *cpus)
{
	char *list = cpuset_format(cpus);
	bool done = (enabled || write_parameter(ENABLED, "N")) && write_parameter(CPUS, list) &&
		    (!enabled || write_parameter(ENABLED, "Y"));

	free(list);
	return done;
}

/* Out of reach of what ends its parent: the terminal, the process group and the name. */
static __noreturn void stand_guard(const struct ibrs_off_module *found, int line)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "ibrs_off-guard");
	while (read(line, &byte, 1) > 0)
		;

	/* With the module gone there is nothing to put back. */
	if (!apply(found->enabled, &found->cpus) && errno != ENOENT)
		fprintf(stderr,
			"specctrl-top: cannot put ibrs_off back to enabled=%c cpus=%s: %m\n",
			found->enabled ? 'Y' : 'N', cpuset_format(&found->cpus));
	_exit(0);
}

static void release_guardian(void)
{
	close(lifeline);
	waitpid(guardian, NULL, 0);
}

void ibrs_off_guard(const struct ibrs_off_module *found)
{
	int lock = open(ENABLED, O_WRONLY | O_CLOEXEC), ends[2];

	if (lock < 0)
		fail(EX_OSERR, "cannot switch ibrs_off (%m): measure needs root");
	/* The guardian inherits the lock, so no second measure takes our setting for the user's. */
	if (flock(lock, LOCK_EX | LOCK_NB))
		fail(EX_OSERR, "another measure is switching ibrs_off; wait for it to end");

	guardian = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (guardian < 0)
		fail(EX_OSERR, "cannot start the process that restores ibrs_off: %m");
	if (!guardian) {
		close(ends[1]);
		stand_guard(found, ends[0]);
	}
	close(ends[0]);
	lifeline = ends[1];
	atexit(release_guardian);
}

void ibrs_off_switch(const struct ibrs_off_module *found, const struct cpuset *cpus, bool clear)
{
	struct cpuset covered = {};
	bool any;

	if (found->enabled)
		covered = found->cpus;
	if (clear)
		cpuset_or(&covered, cpus);
	else
		cpuset_remove(&covered, cpus);

	any = !cpuset_empty(&covered);
	if (!apply(any, any ? &covered : cpus))
		fail(EX_OSERR, "cannot switch ibrs_off: %m");
}
