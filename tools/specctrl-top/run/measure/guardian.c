// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/guardian.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/fail.h"

static pid_t guardian;
static int lifeline; /* The guardian acts when this closes. */

/* It keeps out of reach of what ends its parent: the terminal, the process group and the name. */
static void stand_guard(const char *name, int line)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, name);
	while (read(line, &byte, 1) > 0)
		;
}

static void release_guardian(void)
{
	close(lifeline);
	waitpid(guardian, NULL, 0);
}

void guardian_start(const char *name, void (*undo)(void))
{
	int ends[2];

	guardian = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (guardian < 0)
		fail(EX_OSERR, "cannot start the process that puts things back: %m");
	if (!guardian) {
		close(ends[1]);
		stand_guard(name, ends[0]);
		undo();
		_exit(0);
	}
	close(ends[0]);
	lifeline = ends[1];
	atexit(release_guardian);
}
