// SPDX-License-Identifier: GPL-2.0-only
#include "cli/watch.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/affinity.h"
#include "cli/child.h"
#include "lib/clock.h"
#include "lib/fail.h"

/* How often the running threads are glanced at. */
#define GLANCES		   10
#define SHORTEST_GLANCE_NS (50 * NSEC_PER_MSEC)

static void check_present(const char *option, const struct cpuset *cpus,
			  const struct machine *machine)
{
	struct cpuset absent = *cpus;

	cpuset_remove(&absent, &machine->present);
	if (!cpuset_empty(&absent) && !cpuset_empty(&machine->present))
		fail(EX_USAGE, "%s: there is no CPU %d; the CPUs are %s", option,
		     cpuset_first(&absent), cpuset_format(&machine->present));
}

void watch_check_scope(const struct options *options, const struct machine *machine)
{
	check_present("-c", &options->scope.cpus, machine);
}

void watch_start_on(struct watch *watch, const struct options *options, struct root *root,
		    const struct machine *machine, const struct cpuset *cpus,
		    const struct cpuset *victims)
{
	*watch = (struct watch){ .root = root,
				 .interval_ns = options->interval_ns,
				 .signal_fd = -1 };

	affinity_get(&watch->callers_cpus);
	check_present("-H", &options->housekeeping, machine);
	if (cpuset_empty(&options->housekeeping))
		affinity_keep_away(machine, victims);
	else if (!affinity_set(&options->housekeeping))
		fail(EX_USAGE, "-H: those CPUs are offline, or outside our cpuset");

	watch->live = live_start(root, machine, cpus, options->hardware);
	watch->sample = live_sample(watch->live);
	watch->due_ns = watch->sample->time_ns + watch->interval_ns;
}

void watch_start(struct watch *watch, const struct options *options)
{
	const struct scope *scope = &options->scope;
	struct root *root = root_open(NULL);
	struct machine machine;

	machine_read(&machine, root);
	watch_check_scope(options, &machine);
	watch_start_on(watch, options, root, &machine, scope->all_cpus ? NULL : &scope->cpus,
		       &scope->cpus);
	machine_free(&machine);
}

void watch_stop(struct watch *watch)
{
	sample_free(watch->sample);
	live_stop(watch->live);
	root_close(watch->root);
	if (watch->signal_fd >= 0)
		close(watch->signal_fd);
}

void watch_catch(struct watch *watch, const sigset_t *signals)
{
	sigprocmask(SIG_BLOCK, signals, NULL);
	watch->signal_fd = signalfd(watch->signal_fd, signals, SFD_CLOEXEC);
	if (watch->signal_fd < 0)
		fail(EX_OSERR, "cannot listen for signals: %m");
}

void watch_catch_stops(struct watch *watch)
{
	static const int stops[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action;
	sigset_t signals;

	sigemptyset(&signals);
	for_each_entry(stop, stops)
		if (*stop != SIGHUP ||
		    (!sigaction(*stop, NULL, &action) && action.sa_handler != SIG_IGN))
			sigaddset(&signals, *stop);
	watch_catch(watch, &signals);
}

void watch_catch_for_child(struct watch *watch)
{
	static const int heard[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP };
	sigset_t signals;

	sigemptyset(&signals);
	for_each_entry(signal, heard)
		sigaddset(&signals, *signal);
	watch_catch(watch, &signals);
}

int watch_tend_child(const struct watch *watch, pid_t child)
{
	/* What the terminal sends, it has sent to the child too. */
	if (watch->signal != SIGCHLD && watch->signal_from_kill)
		kill(child, watch->signal);
	return child_poll(child);
}

static bool read_signal(struct watch *watch)
{
	struct signalfd_siginfo info;

	if (read(watch->signal_fd, &info, sizeof(info)) != sizeof(info))
		return false;
	watch->signal = (int)info.ssi_signo;
	watch->signal_from_kill = info.ssi_code <= 0;
	return true;
}

enum wake watch_wait(struct watch *watch, int input_fd)
{
	uint64_t glance_ns = MAX(watch->interval_ns / GLANCES, SHORTEST_GLANCE_NS);
	struct pollfd events[] = { { watch->signal_fd, POLLIN }, { input_fd, POLLIN } };

	for (;;) {
		uint64_t now = clock_now(), left = watch->due_ns > now ? watch->due_ns - now : 0;
		struct timespec timeout = clock_timespec(MIN(left, glance_ns));
		int ready = ppoll(events, ARRAY_SIZE(events), &timeout, NULL);

		if (ready < 0 && errno != EINTR)
			fail(EX_OSERR, "cannot wait for the interval to end: %m");
		if (ready > 0 && events[0].revents && read_signal(watch))
			return WAKE_SIGNAL;
		if (ready > 0 && events[1].revents)
			return WAKE_INPUT;
		if (!ready && left <= glance_ns)
			return WAKE_DUE;
		live_glance(watch->live);
	}
}

void watch_set_interval(struct watch *watch, uint64_t interval_ns)
{
	watch->interval_ns = interval_ns;
	watch->due_ns = watch->sample->time_ns + interval_ns;
}

void watch_sample(struct watch *watch, struct interval *interval)
{
	struct sample *sample = live_sample(watch->live);

	if (interval)
		interval_between(interval, watch->sample, sample);
	sample_free(watch->sample);
	watch->sample = sample;

	/* Beats are counted from the start, so that they do not drift; missed ones are skipped. */
	while (watch->due_ns < sample->time_ns + watch->interval_ns / 2)
		watch->due_ns += watch->interval_ns;
}
