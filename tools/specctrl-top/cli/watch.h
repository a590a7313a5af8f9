/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampling this machine on a steady beat, while listening for signals and keys. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include <signal.h>

#include "cli/options.h"
#include "source/live.h"

struct watch {
	struct root *root;
	struct live *live;
	struct sample *sample; /* the latest */
	uint64_t interval_ns;
	uint64_t due_ns;

	struct cpuset callers_cpus; /* as we were started, for a command of the user's */
	int signal_fd;
	int signal;	       /* the one behind WAKE_SIGNAL, */
	bool signal_from_kill; /* and whether a process sent it, and not the terminal */
};

enum wake {
	WAKE_DUE,
	WAKE_INPUT,
	WAKE_SIGNAL,
};

/* Starts on this machine, for the CPUs of -c, and takes the first sample. */
void watch_start(struct watch *watch, const struct options *options);

/* The same, on @machine as read from @root, for the cores of @cpus (NULL for all), off @victims. */
void watch_start_on(struct watch *watch, const struct options *options, struct root *root,
		    const struct machine *machine, const struct cpuset *cpus,
		    const struct cpuset *victims);
void watch_stop(struct watch *watch);

/* From now on, @signals end watch_wait() and not the program. */
void watch_catch(struct watch *watch, const sigset_t *signals);

/* Catches SIGINT and SIGTERM, and SIGHUP unless it is ignored, as under nohup. */
void watch_catch_stops(struct watch *watch);

/* Catches the end of a child, and the signals that should end it before they end us. */
void watch_catch_for_child(struct watch *watch);

/* After WAKE_SIGNAL: passes the signal on, and returns what child_poll() does. */
int watch_tend_child(const struct watch *watch, pid_t child);

/* Sleeps until the interval is over, @input_fd (-1 for none) is readable, or a signal comes. */
enum wake watch_wait(struct watch *watch, int input_fd);

/* Starts a new beat, counted from the latest sample. */
void watch_set_interval(struct watch *watch, uint64_t interval_ns);

/* Takes a sample, and gives the interval that it ends, unless @interval is NULL. */
void watch_sample(struct watch *watch, struct interval *interval);

/* Fails with EX_USAGE if -c names a CPU that @machine lacks. */
void watch_check_scope(const struct options *options, const struct machine *machine);

#endif
