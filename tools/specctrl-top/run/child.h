/* SPDX-License-Identifier: GPL-2.0-only */
/* Running a command of the user's, and reporting its end as a shell would. */
#ifndef RUN_CHILD_H
#define RUN_CHILD_H

#include <sys/types.h>

#include "lib/cpuset.h"

/* The exit status of a program that a signal ended is this, plus the signal. */
#define KILLED_BY 128

/*
 * Starts @argv on @cpus with no signal blocked, and with @out_fd for its output unless that is
 * -1. If it cannot be run, this fails with 126 or 127.
 */
pid_t child_start(char *const argv[], const struct cpuset *cpus, int out_fd);

/* Returns its exit status, 128 plus the signal that killed it, or -1 while it still runs. */
int child_poll(pid_t child);

#endif
