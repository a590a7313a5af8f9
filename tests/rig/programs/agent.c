// SPDX-License-Identifier: GPL-2.0-only
/*
 * agent PORT: the guest's PID 1. It starts and stops commands for the host, and sleeps
 * with no timer in between. Each message on the port is a line:
 *
 *   from the host   start JOB      runs /run/share/JOB.sh, with output to JOB.out and JOB.err
 *                   stop PID       kills that process group and reaps all of it
 *                   put SIZE NAME  writes the next SIZE bytes to /run/share/NAME
 *                   get NAME       sends that file, for a guest that has no 9p
 *   to the host     ready 0 0
 *                   started JOB PID
 *                   exited PID STATUS
 *                   stopped PID 0
 *                   data 0 HEX     a piece of the file
 *                   sent 0 ERRNO
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "number.h"

#define PIECE_SIZE 1024

static int port, share;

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

/* The request is "SIZE NAME". */
static void receive_file(char *request)
{
	long left = whole_argument("SIZE", strsep(&request, " "), 0, 1 << 30);
	int file = request ? openat(share, request, O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
	char piece[PIECE_SIZE];

	if (file < 0)
		err(EX_CANTCREAT, "cannot create a file for the host");
	while (left) {
		ssize_t size = read(port, piece, left < PIECE_SIZE ? left : PIECE_SIZE);

		if (size <= 0 || write(file, piece, size) != size)
			err(EX_IOERR, "cannot receive %s", request);
		left -= size;
	}
	close(file);
}

static void send_file(const char *name)
{
	int file = openat(share, name, O_RDONLY);
	unsigned char piece[PIECE_SIZE];
	char hex[2 * PIECE_SIZE + 1];
	ssize_t size = -1;

	while (file >= 0 && (size = read(file, piece, sizeof(piece))) > 0) {
		for (ssize_t i = 0; i < size; i++)
			snprintf(hex + 2 * i, 3, "%02x", piece[i]);
		if (dprintf(port, "data 0 %s\n", hex) < 0)
			err(EX_IOERR, "cannot write to the host");
	}
	tell("sent", 0, size < 0 ? errno : 0);
	if (file >= 0)
		close(file);
}

static void serve_request(void)
{
	char line[256];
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
	else if (!strncmp(line, "put ", 4))
		receive_file(line + 4);
	else if (!strncmp(line, "get ", 4))
		send_file(line + 4);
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
	share = open("/run/share", O_PATH | O_CLOEXEC);
	if (share < 0)
		err(EX_UNAVAILABLE, "cannot open /run/share");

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
