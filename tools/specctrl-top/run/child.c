// SPDX-License-Identifier: GPL-2.0-only
#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/fail.h"
#include "run/affinity.h"

#define CANNOT_RUN 126
#define NOT_FOUND  127

static __noreturn void become(char *const argv[], const struct cpuset *cpus, int out_fd,
			      int error_fd)
{
	sigset_t none;
	int error;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (affinity_set(cpus) && (out_fd < 0 || dup2(out_fd, STDOUT_FILENO) >= 0))
		execvp(argv[0], argv);
	error = errno;
	_exit(write(error_fd, &error, sizeof(error)) < 0 ? CANNOT_RUN : NOT_FOUND);
}

pid_t child_start(char *const argv[], const struct cpuset *cpus, int out_fd)
{
	int errors[2], error;
	pid_t child;

	/* Were it ignored, the kernel would throw the child's status away. */
	signal(SIGCHLD, SIG_DFL);
	child = pipe2(errors, O_CLOEXEC) ? -1 : fork();
	if (child < 0)
		fail(EX_OSERR, "cannot start %s: %m", argv[0]);
	if (!child)
		become(argv, cpus, out_fd, errors[1]);

	/* A successful exec closes the pipe with nothing in it. */
	close(errors[1]);
	if (read(errors[0], &error, sizeof(error)) == sizeof(error)) {
		errno = error;
		fail(error == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %m", argv[0]);
	}
	close(errors[0]);
	return child;
}

int child_poll(pid_t child)
{
	int status;

	if (waitpid(child, &status, WNOHANG) != child)
		return -1;
	return WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) : WEXITSTATUS(status);
}
