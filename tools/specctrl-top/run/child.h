/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a command of the user's, and reports its end as a shell would. */
#ifndef RUN_CHILD_H
#define RUN_CHILD_H

#include <sys/types.h>

#include "lib/base.h"

/* The exit status of a program that a signal ended is this, plus the signal. */
#define KILLED_BY 128

struct child {
	const char *name;
	pid_t pid;
	int socket; /* We send the word to start on this, and the child sends an errno back. */
};

/*
 * Forks a process that waits for child_release(), and ends if we do before that. It will run
 * @argv with no signal blocked, and with @out_fd for its output unless that is -1.
 */
void child_fork(struct child *child, char *const argv[], int out_fd);

/* Lets the command start. If it cannot be run, this fails with 126 or 127. */
void child_release(struct child *child);

/* Returns its exit status, 128 plus the signal that killed it, or -1 while it still runs. */
int child_poll(const struct child *child);

#endif
