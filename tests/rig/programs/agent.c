// SPDX-License-Identifier: GPL-2.0-only
/*
 * agent PORT: the guest's PID 1. It starts and stops commands for the host, and sleeps
 * with no timer in between. Each message on the port is a line:
 *
 *   from the host   start JOB      runs /run/share/JOB.sh, with output to JOB.out and JOB.err
 *                   stop PID       kills that process group and reaps all of it
 *   to the host     ready 0 0
 *                   started JOB PID
 *                   exited PID STATUS
 *                   stopped PID 0
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "number.h"

static int port;

static void tell(const char *event, long subject, long value)
{
	if (dprintf(port, "%s %ld %ld\n", event, subject, value) < 0)
		err(EX_IOERR, "cannot write to the host");
}

static void redirect(int fd, const char *path, int flags)
{
	int file = open(path, flags | O_CLOEXEC, 0666);

	if (file < 0 || dup2(file, fd) < 0)
		err(EX_OSERR, "cannot open %s", path);
}

static void become_job(long job)
{
	char path[64];
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
	snprintf(path, sizeof(path), "/run/share/%ld.out", job);
	redirect(STDOUT_FILENO, path, O_WRONLY | O_APPEND);
	snprintf(path, sizeof(path), "/run/share/%ld.err", job);
	redirect(STDERR_FILENO, path, O_WRONLY | O_APPEND);
	snprintf(path, sizeof(path), "/run/share/%ld.sh", job);
	execl("/bin/bash", "bash", path, NULL);
	err(127, "cannot run bash");
}

static void start(long job)
{
	pid_t pid = fork();

	if (pid < 0)
		err(EX_OSERR, "cannot fork");
	if (!pid)
		become_job(job);
	tell("started", job, pid);
}

static void reap(pid_t which, int flags)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(which, &status, flags)) > 0)
		tell("exited", pid,
		     WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

/* Orphans become children of PID 1, so it can wait for the whole group. */
static void stop(pid_t pid)
{
	/* A job that has only just been forked leads no group yet. */
	if (!kill(pid, SIGKILL))
		reap(pid, 0);
	kill(-pid, SIGKILL);
	reap(-pid, 0);
	tell("stopped", pid, 0);
}

static void serve_request(void)
{
	char line[64];
	size_t n;

	for (n = 0; n < sizeof(line) - 1; n++) {
		if (read(port, &line[n], 1) != 1)
			errx(EX_IOERR, "the host has gone");
		if (line[n] == '\n')
			break;
	}
	line[n] = '\0';

	if (!strncmp(line, "start ", 6))
		start(whole_argument("JOB", line + 6, 0, 1 << 30));
	else if (!strncmp(line, "stop ", 5))
		stop((pid_t)whole_argument("PID", line + 5, 2, 1 << 30));
	else
		errx(EX_PROTOCOL, "unknown request '%s'", line);
}

int main(int argc, char **argv)
{
	struct signalfd_siginfo info;
	sigset_t child;
	int deaths;

	if (argc != 2 || getpid() != 1)
		errx(EX_USAGE, "usage: agent PORT, as a guest's PID 1");
	port = open(argv[1], O_RDWR | O_CLOEXEC);
	if (port < 0)
		err(EX_UNAVAILABLE, "cannot open %s", argv[1]);

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	deaths = signalfd(-1, &child, SFD_CLOEXEC);
	if (deaths < 0)
		err(EX_OSERR, "cannot watch for children");

	tell("ready", 0, 0);
	for (;;) {
		struct pollfd fds[] = { { port, POLLIN, 0 }, { deaths, POLLIN, 0 } };

		poll(fds, 2, -1);
		if (fds[0].revents)
			serve_request();
		if (fds[1].revents && read(deaths, &info, sizeof(info)) > 0)
			reap(-1, WNOHANG);
	}
}
