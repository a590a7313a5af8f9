/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples this machine at a steady interval, while listening for signals and keys. */
#ifndef RUN_SAMPLING_LOOP_H
#define RUN_SAMPLING_LOOP_H

#include <signal.h>

#include "probe/live/live.h"
#include "run/child.h"
#include "run/options.h"

struct sampling_loop {
	struct root *root;
	struct live *live;
	struct sample *sample; /* This is the latest one. */
	uint64_t interval_ns;
	uint64_t due_ns;
	uint64_t stall_ns;
	bool rounds; /* so that the reports are those that a compact recording will give */

	struct child command; /* sampling_start() forks it for -- COMMAND; else its pid is 0. */
	int signal_fd;
	int signal;	       /* This is the one behind WAKE_SIGNAL. */
	bool signal_from_kill; /* A process sent it, and not the terminal. */
	bool was_signalled;    /* Some signal other than SIGCHLD has come. */
};

enum wake {
	WAKE_DUE,
	WAKE_INPUT,
	WAKE_SIGNAL,
};

/* Starts on this machine, for the CPUs of -c, and takes the first sample. */
void sampling_start(struct sampling_loop *sampling, const struct options *options);

/* Does so on @machine, for the cores of @cpus (NULL means all), and keeps off @victims. */
void sampling_start_on(struct sampling_loop *sampling, const struct options *options,
		       struct root *root, const struct machine *machine, const struct cpuset *cpus,
		       const struct cpuset *victims);
void sampling_stop(struct sampling_loop *sampling);

/* Starts to follow all that runs, as --threads does, or stops that. */
void sampling_follow_all(struct sampling_loop *sampling, bool on);

/* Catches SIGINT and SIGTERM, and SIGHUP unless it is ignored, as under nohup. */
void sampling_catch_stops(struct sampling_loop *sampling);

/* Catches the end of a child, and the signals that should end it before they end us. */
void sampling_catch_for_child(struct sampling_loop *sampling);

/* Passes the signal behind WAKE_SIGNAL on, and returns what child_poll() does. */
int sampling_tend_child(const struct sampling_loop *sampling, const struct child *child);

/* Sleeps until the interval is over, @input_fd (-1 for none) is readable, or a signal comes. */
enum wake sampling_wait(struct sampling_loop *sampling, int input_fd);

/* Changes the interval, which is then counted from the latest sample. */
void sampling_set_interval(struct sampling_loop *sampling, uint64_t interval_ns);

/* Takes a sample, and accounts for the interval that it ends, unless @account is NULL. */
void sampling_sample(struct sampling_loop *sampling, struct account *account);

/* Fails with EX_USAGE if -c names a CPU that @machine lacks. */
void sampling_check_scope(const struct options *options, const struct machine *machine);

#endif
