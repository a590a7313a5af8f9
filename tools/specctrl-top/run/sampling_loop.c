// SPDX-License-Identifier: GPL-2.0-only
#include "run/sampling_loop.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "account/account.h"
#include "lib/clock.h"
#include "lib/fail.h"
#include "lib/stream.h"
#include "probe/describe.h"
#include "probe/live/workload_sampler.h"
#include "run/affinity.h"

/* The running threads are sampled this many times in an interval. */
#define THREAD_SAMPLES		  10
#define SHORTEST_THREAD_SAMPLE_NS (50 * NSEC_PER_MSEC)

/* A set that is full stands for "all". */
static void check_present(const char *option, const struct cpuset *cpus,
			  const struct machine *machine)
{
	struct cpuset absent = *cpus;

	cpuset_remove(&absent, &machine->present);
	if (!cpuset_empty(&absent) && !cpuset_empty(&machine->present) &&
	    cpuset_count(cpus) < CPU_LIMIT)
		fail(EX_USAGE, "%s: there is no CPU %d; the CPUs are %s", option,
		     cpuset_first(&absent), cpuset_format(&machine->present));
}

void sampling_check_scope(const struct options *options, const struct machine *machine)
{
	check_present("-c", &options->scope.cpus, machine);
}

static struct sample *take_sample(const struct sampling_loop *sampling)
{
	const struct sample *last = sampling->sample;
	struct sample *sample = live_sample(sampling->live);

	sample->run = last ? last->run : sample->wall_ns / NSEC_PER_MSEC;
	sample->number = last ? last->number + 1 : 1;
	if (sampling->rounds)
		sample_round(sample);
	return sample;
}

static void start(struct sampling_loop *sampling, const struct options *options, struct root *root,
		  const struct machine *machine, const struct cpuset *cpus,
		  const struct cpuset *victims)
{
	struct workload_sampler *sampler = NULL;
	struct cpuset avoided = {};

	sampling->root = root;
	sampling->interval_ns = options->interval_ns;
	sampling->stall_ns = (uint64_t)scope_stall_ns(&options->scope);
	sampling->rounds = options->compact;
	sampling->signal_fd = -1;
	if (workload_is_selected(&options->selectors)) {
		sampler = workload_sampler_new(root, &options->selectors, sampling->command.pid,
					       machine, sampling->stall_ns);
		workload_sampler_cpus(sampler, &avoided);
	}
	cpuset_or(&avoided, victims);

	check_present("-H", &options->housekeeping, machine);
	if (cpuset_empty(&options->housekeeping))
		affinity_keep_away(machine, &avoided);
	else if (!affinity_set(0, &options->housekeeping))
		fail(EX_USAGE, "-H: those CPUs are offline, or outside our cpuset");

	sampling->live = live_start(root, machine, cpus, options->hardware);
	if (sampler)
		live_follow(sampling->live, sampler);
	live_trace_sleeps(sampling->live, options->sleeps);
	sampling->sample = take_sample(sampling);
	sampling->due_ns = sampling->sample->time_ns + sampling->interval_ns;
}

void sampling_start_on(struct sampling_loop *sampling, const struct options *options,
		       struct root *root, const struct machine *machine, const struct cpuset *cpus,
		       const struct cpuset *victims)
{
	*sampling = (struct sampling_loop){};
	start(sampling, options, root, machine, cpus, victims);
}

void sampling_start(struct sampling_loop *sampling, const struct options *options)
{
	const struct scope *scope = &options->scope;
	struct machine machine;
	struct root *root;

	*sampling = (struct sampling_loop){};
	/*
	 * The command must inherit the caller's affinity before we change ours. It could not be put
	 * back later: the kernel leaves offline CPUs out of a mask that it reports, and before
	 * Linux 6.3 out of one that it is given.
	 */
	if (options->program)
		child_fork(&sampling->command, options->program, -1);

	root = root_open(options->root);
	if (!root_is_live(root))
		fail(EX_USAGE,
		     "%s lacks the running kernel's /proc and /sys; only check reads a saved "
		     "machine",
		     root_name(root));
	machine_read(&machine, root);
	sampling_check_scope(options, &machine);
	start(sampling, options, root, &machine, scope->all_cpus ? NULL : &scope->cpus,
	      &scope->cpus);
	machine_free(&machine);
}

void sampling_stop(struct sampling_loop *sampling)
{
	sample_free(sampling->sample);
	live_stop(sampling->live);
	root_close(sampling->root);
	if (sampling->signal_fd >= 0)
		close(sampling->signal_fd);
}

void sampling_follow_all(struct sampling_loop *sampling, bool on)
{
	static const struct workload_selectors all = { .threads = true };

	live_follow(sampling->live,
		    on ? workload_sampler_new(sampling->root, &all, 0, &sampling->sample->machine,
					      sampling->stall_ns) :
			 NULL);
}

/* From now on, @signals end sampling_wait() and not the program. */
static void sampling_catch(struct sampling_loop *sampling, const sigset_t *signals)
{
	sigprocmask(SIG_BLOCK, signals, NULL);
	sampling->signal_fd = signalfd(sampling->signal_fd, signals, SFD_CLOEXEC);
	if (sampling->signal_fd < 0)
		fail(EX_OSERR, "cannot listen for signals: %m");
}

void sampling_catch_stops(struct sampling_loop *sampling)
{
	static const int stops[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action;
	sigset_t signals;

	sigemptyset(&signals);
	for_each_entry(stop, stops)
		if (*stop != SIGHUP ||
		    (!sigaction(*stop, NULL, &action) && action.sa_handler != SIG_IGN))
			sigaddset(&signals, *stop);
	sampling_catch(sampling, &signals);
}

void sampling_catch_for_child(struct sampling_loop *sampling)
{
	static const int caught[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP };
	sigset_t signals;

	sigemptyset(&signals);
	for_each_entry(signal, caught)
		sigaddset(&signals, *signal);
	sampling_catch(sampling, &signals);
}

int sampling_tend_child(const struct sampling_loop *sampling, const struct child *child)
{
	/* What the terminal sends, it has sent to the child too. */
	if (sampling->signal != SIGCHLD && sampling->signal_from_kill)
		kill(child->pid, sampling->signal);
	return child_poll(child);
}

static bool read_signal(struct sampling_loop *sampling)
{
	struct signalfd_siginfo info;

	if (read(sampling->signal_fd, &info, sizeof(info)) != sizeof(info))
		return false;
	sampling->signal = (int)info.ssi_signo;
	sampling->signal_from_kill = info.ssi_code <= 0;
	/* A command may outlive the signal, and then so do we. */
	if (sampling->signal != SIGCHLD && !sampling->command.pid)
		stream_stop_waiting();
	sampling->was_signalled |= sampling->signal != SIGCHLD;
	return true;
}

enum wake sampling_wait(struct sampling_loop *sampling, int input_fd)
{
	uint64_t thread_sample_ns = MAX(sampling->interval_ns / THREAD_SAMPLES,
					SHORTEST_THREAD_SAMPLE_NS);
	struct pollfd events[] = { { sampling->signal_fd, POLLIN }, { input_fd, POLLIN } };

	for (;;) {
		uint64_t now = clock_now(),
			 left = sampling->due_ns > now ? sampling->due_ns - now : 0;
		struct timespec timeout = clock_timespec(MIN(left, thread_sample_ns));
		int ready = ppoll(events, ARRAY_SIZE(events), &timeout, NULL);

		if (ready < 0 && errno != EINTR)
			fail(EX_OSERR, "cannot wait for the interval to end: %m");
		if (ready > 0 && events[0].revents && read_signal(sampling))
			return WAKE_SIGNAL;
		if (ready > 0 && events[1].revents)
			return WAKE_INPUT;
		if (!ready && left <= thread_sample_ns)
			return WAKE_DUE;
		live_sample_running_threads(sampling->live);
	}
}

void sampling_set_interval(struct sampling_loop *sampling, uint64_t interval_ns)
{
	sampling->interval_ns = interval_ns;
	sampling->due_ns = sampling->sample->time_ns + interval_ns;
}

void sampling_sample(struct sampling_loop *sampling, struct account *account)
{
	struct sample *sample = take_sample(sampling);

	if (account)
		account_between(account, sampling->sample, sample);
	sample_free(sampling->sample);
	sampling->sample = sample;

	/* Deadlines count from the start, so that they do not drift. Missed ones are skipped. */
	while (sampling->due_ns < sample->time_ns + sampling->interval_ns / 2)
		sampling->due_ns += sampling->interval_ns;
}
