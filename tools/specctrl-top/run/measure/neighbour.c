// SPDX-License-Identifier: GPL-2.0-only
#include "run/measure/neighbour.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/fail.h"
#include "probe/live/task.h"
#include "run/affinity.h"

#define SIGNAL_RUN SIGUSR1
#define SIGNAL_END SIGUSR2

/* What has been let go on may fork for ever. A few passes find the children of lower pids. */
#define MAX_PASSES 4

static bool is_listed(const struct id_list *list, int pid)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->ids[i] == pid)
			return true;
	return false;
}

/* A process may fork before its signal arrives, so this looks until it finds no new one. */
static void signal_descendants(pid_t keeper, int signal)
{
	struct id_list family = {}, all = {};
	struct root *root = root_open(NULL);
	size_t known;
	int passes = 0;

	do {
		known = family.count;
		task_list(&all, root, 0);
		for (size_t i = 0; i < all.count; i++) {
			struct task task;

			if (is_listed(&family, all.ids[i]) ||
			    !task_read(&task, root, all.ids[i], all.ids[i]) ||
			    (task.parent != keeper && !is_listed(&family, task.parent)))
				continue;
			kill(all.ids[i], signal);
			family.ids = must_grow(family.ids, family.count, sizeof(*family.ids));
			family.ids[family.count++] = all.ids[i];
		}
	} while (family.count > known && (signal != SIGCONT || ++passes < MAX_PASSES));
	free(family.ids);
	free(all.ids);
	root_close(root);
}

static pid_t start_command(const char *command)
{
	pid_t pid = fork();
	sigset_t none;
	int null;

	if (pid)
		return pid;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	null = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (dup2(null, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0)
		execl("/bin/sh", "sh", "-c", command, NULL);
	_exit(EX_OSERR);
}

static bool await(int signal)
{
	sigset_t wanted;
	int got;

	sigemptyset(&wanted);
	sigaddset(&wanted, signal);
	sigaddset(&wanted, SIGNAL_END);
	return !sigwait(&wanted, &got) && got == signal;
}

/*
 * Returns the command's status, 0 once all that it started has ended too, or -1 if we are to end.
 */
static int run_once(const char *command)
{
	pid_t shell = start_command(command), ended;
	int status;

	if (shell < 0)
		return EX_OSERR;
	while (await(SIGCHLD)) {
		while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
			if (ended == shell && status)
				return WIFSIGNALED(status) ? KILLED_BY + WTERMSIG(status) :
							     WEXITSTATUS(status);
		if (ended < 0)
			return 0;
	}
	return -1;
}

/* It keeps out of reach of what ends its parent: the terminal, the process group and the name. */
static __noreturn void keep(const char *command, pid_t parent)
{
	int status = 0;

	setsid();
	prctl(PR_SET_NAME, "neighbour-guard");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prctl(PR_SET_PDEATHSIG, SIGNAL_END);
	if (getppid() == parent && await(SIGNAL_RUN))
		while (!status)
			status = run_once(command);
	do
		signal_descendants(getpid(), SIGKILL);
	while (wait(NULL) > 0);
	_exit(MAX(status, 0));
}

void neighbour_prepare(struct child *keeper, const char *command, int cpu)
{
	pid_t parent = getpid();
	sigset_t all, before;

	signal(SIGCHLD, SIG_DFL);
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	*keeper = (struct child){ command, fork() };
	if (!keeper->pid)
		keep(command, parent);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (keeper->pid < 0)
		fail(EX_OSERR, "cannot start the command of --neighbour: %m");
	affinity_pin(keeper->pid, cpu);
}

void neighbour_run(const struct child *keeper)
{
	kill(keeper->pid, SIGNAL_RUN);
	signal_descendants(keeper->pid, SIGCONT);
}

void neighbour_stop(const struct child *keeper)
{
	signal_descendants(keeper->pid, SIGSTOP);
}

void neighbour_end(const struct child *keeper)
{
	/* One that has been reaped may have left its pid to a stranger. */
	if (!waitpid(keeper->pid, NULL, WNOHANG) && !kill(keeper->pid, SIGNAL_END))
		waitpid(keeper->pid, NULL, 0);
}
