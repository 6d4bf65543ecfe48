// SPDX-License-Identifier: GPL-2.0
/* Run another program, passing on the signals that are sent to us. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/child.h"
#include "util/pool.h"

static sigset_t held, inherited;

void signals_hold(void)
{
	/* Job control has to stop us along with the child, or the shell hangs. */
	static const int left_alone[] = { SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT };

	sigfillset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(left_alone); i++)
		sigdelset(&held, left_alone[i]);

	/* If it is ignored, the child's status is thrown away. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &held, &inherited);
}

void signals_release(void)
{
	sigprocmask(SIG_SETMASK, &inherited, NULL);
}

/* The terminal signals its whole foreground group: do not make one ^C into two. */
static bool child_has_it(const siginfo_t *info, pid_t child)
{
	return info->si_code == SI_KERNEL && info->si_signo != SIGHUP &&
	       info->si_signo != SIGALRM && getpgid(child) == getpgrp();
}

static const char *await(pid_t child)
{
	siginfo_t info;
	int status;

	while (waitpid(child, &status, WNOHANG) != child)
		if (sigwaitinfo(&held, &info) > 0 && info.si_signo != SIGCHLD &&
		    !child_has_it(&info, child))
			kill(child, info.si_signo);

	/* A signal to the whole group may have ended the child before we took ours. */
	while (status && sigtimedwait(&held, NULL, &(struct timespec){}) > 0)
		;

	if (WIFSIGNALED(status))
		return pool_printf("was killed by signal %d (%s)", WTERMSIG(status),
				   strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		return pool_printf("exited with status %d", WEXITSTATUS(status));
	return NULL;
}

/* Only returns on failure. */
static void become(char *const argv[], bool stdout_to_stderr, bool (*prepare)(void))
{
	if (prepare && !prepare())
		return;
	/* SIGKILL cannot be passed on, but the child need not outlive it. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	signals_release();
	if (!stdout_to_stderr || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
		execvp(argv[0], argv);
}

const char *child_run_after(bool (*prepare)(void), char *const argv[], bool stdout_to_stderr)
{
	const char *failure = NULL;
	int report[2], error = 0;
	pid_t child;

	if (pipe2(report, O_CLOEXEC))
		return pool_printf("could not be started: %s", strerror(errno));

	child = fork();
	if (!child) {
		become(argv, stdout_to_stderr, prepare);
		error = errno;
		_exit(write(report[1], &error, sizeof(error)) < 0 ? 126 : 127);
	}
	if (child < 0)
		error = errno;
	close(report[1]);

	if (child > 0) {
		failure = await(child);
		if (read(report[0], &error, sizeof(error)) != sizeof(error))
			error = 0;
	}
	close(report[0]);
	return error ? pool_printf("could not be started: %s", strerror(error)) : failure;
}

const char *child_run(char *const argv[], bool stdout_to_stderr)
{
	return child_run_after(NULL, argv, stdout_to_stderr);
}
