// SPDX-License-Identifier: GPL-2.0-only
#include "run/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/fail.h"

#define CANNOT_RUN 126
#define NOT_FOUND  127

static __noreturn void wait_and_exec(char *const argv[], int out_fd, int parent)
{
	sigset_t none;
	char start;
	int error;

	if (read(parent, &start, sizeof(start)) != sizeof(start))
		_exit(CANNOT_RUN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (out_fd < 0 || dup2(out_fd, STDOUT_FILENO) >= 0)
		execvp(argv[0], argv);
	error = errno;
	send(parent, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(CANNOT_RUN);
}

void child_fork(struct child *child, char *const argv[], int out_fd)
{
	int ends[2];

	/* If SIGCHLD were ignored, the kernel would throw the child's status away. */
	signal(SIGCHLD, SIG_DFL);
	child->name = argv[0];
	child->pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
	if (child->pid < 0)
		fail(EX_OSERR, "cannot start %s: %m", child->name);
	if (!child->pid) {
		close(ends[0]);
		wait_and_exec(argv, out_fd, ends[1]);
	}
	close(ends[1]);
	child->socket = ends[0];
}

void child_release(struct child *child)
{
	int error;

	/* A successful exec closes the socket with nothing in it, and so does the child's death. */
	send(child->socket, "", 1, MSG_NOSIGNAL);
	if (read(child->socket, &error, sizeof(error)) == sizeof(error)) {
		errno = error;
		fail(error == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %m", child->name);
	}
	close(child->socket);
}

int child_poll(const struct child *child)
{
	int status;

	if (waitpid(child->pid, &status, WNOHANG) != child->pid)
		return -1;
	return WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);
}
