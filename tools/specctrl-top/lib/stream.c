// SPDX-License-Identifier: GPL-2.0-only
#include "lib/stream.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "lib/clock.h"

#define PATIENCE_NS NSEC_PER_SEC

static bool stop_was_read;

struct stream stream_of(int fd)
{
	struct stat status = {};

	fstat(fd, &status);
	return (struct stream){ fd, S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ||
					    isatty(fd) };
}

static void interrupt(int signal)
{
}

/*
 * A timer ends the write, since O_NONBLOCK would reach every process that shares the pipe or the
 * terminal. It repeats, in case it first fires before the write has begun.
 */
static ssize_t write_within(int fd, const char *data, size_t size, uint64_t ns)
{
	struct timespec limit = clock_timespec(MAX(ns, NSEC_PER_MSEC));
	struct timeval period = { limit.tv_sec, limit.tv_nsec / (long)NSEC_PER_USEC };
	struct sigaction action = { .sa_handler = interrupt }, old_action;
	struct itimerval timer = { period, period }, old_timer;
	sigset_t alarm, old_mask;
	ssize_t count;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	sigaction(SIGALRM, &action, &old_action);
	sigprocmask(SIG_UNBLOCK, &alarm, &old_mask);
	setitimer(ITIMER_REAL, &timer, &old_timer);

	count = write(fd, data, size);
	/* Another process may have made the descriptor non-blocking. */
	if (count < 0 && errno == EAGAIN)
		count = MIN(poll(&(struct pollfd){ fd, POLLOUT }, 1, -1), 0);

	setitimer(ITIMER_REAL, &old_timer, NULL);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	sigaction(SIGALRM, &old_action, NULL);
	return count;
}

size_t stream_offer(struct stream *stream, const char *data, size_t size, uint64_t deadline_ns)
{
	size_t done = 0;

	for (uint64_t now; done < size && !stream->error && (now = clock_now()) < deadline_ns;) {
		ssize_t count = stream->may_stall ? write_within(stream->fd, data + done,
								 size - done, deadline_ns - now) :
						    write(stream->fd, data + done, size - done);

		if (count >= 0)
			done += count;
		else if (errno != EINTR)
			stream->error = errno;
	}
	return done;
}

static bool asked_to_end(void)
{
	static const int stops[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP };
	struct sigaction action;
	sigset_t pending;

	sigpending(&pending);
	for_each_entry(stop, stops)
		if (sigismember(&pending, *stop) && !sigaction(*stop, NULL, &action) &&
		    (*stop != SIGHUP || action.sa_handler != SIG_IGN))
			return true;
	return stop_was_read;
}

bool stream_write(struct stream *stream, const char *data, size_t size)
{
	while (size && !stream->error) {
		size_t count = stream_offer(stream, data, size, clock_now() + PATIENCE_NS);

		if (!count && !stream->error && asked_to_end())
			stream->error = ETIMEDOUT;
		data += count;
		size -= count;
	}
	return !stream->error;
}

static ssize_t write_for_file(void *cookie, const char *data, size_t size)
{
	struct stream *stream = cookie;

	if (stream_write(stream, data, size))
		return (ssize_t)size;
	errno = stream->error;
	return 0;
}

FILE *stream_file(struct stream *stream)
{
	return fopencookie(stream, "w", (cookie_io_functions_t){ .write = write_for_file });
}

void stream_stop_waiting(void)
{
	stop_was_read = true;
}

bool stream_was_told_to_stop(void)
{
	return stop_was_read;
}

const char *stream_strerror(int error)
{
	return error == ETIMEDOUT ? "its reader has stalled" : strerror(error);
}
