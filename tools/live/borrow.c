// SPDX-License-Identifier: GPL-2.0
/* Borrow the module's settings. The caller holds signals meanwhile. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "live/borrow.h"
#include "live/module_files.h"
#include "util/message.h"

enum { ENABLED, THROUGH, FILTER };

static struct setting {
	const char *name;
	const char *saved;
} settings[] = {
	[ENABLED] = { .name = "enabled" },
	[THROUGH] = { .name = "through" },
	[FILTER] = { .name = "stack_trace_filter" },
};

static pid_t guard;
static int guard_pipe;

/* Writing what is there already can cost the records, or a pass over all text. */
static int change(const struct setting *setting, const char *value)
{
	const char *now = tracer_get(setting->name);

	if (!now)
		return -1;
	return strcmp(now, value) ? tracer_set(setting->name, value) : 0;
}

static int write_back(void)
{
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (change(&settings[i], settings[i].saved))
			result = fail("%s could not be restored to \"%s\"", settings[i].name,
				      settings[i].saved);
	return result;
}

/*
 * CI systems end a job that overruns with SIGKILL, often to its whole process
 * group. So leave a process outside the group, to clean up if we vanish.
 */
static int start_guard(void)
{
	int ends[2];
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		return fail("pipe: %s", strerror(errno));

	guard = fork();
	if (!guard) {
		setsid();
		close(ends[1]);
		_exit(read(ends[0], &byte, 1) || write_back());
	}
	close(ends[0]);
	guard_pipe = ends[1];
	return guard < 0 ? fail("fork: %s", strerror(errno)) : 0;
}

int settings_save(bool leave_off)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		settings[i].saved = tracer_get(settings[i].name);
		if (!settings[i].saved)
			return -1;
		if (tracer_can_set(settings[i].name, settings[i].saved))
			return fail("%s could not be restored afterwards; shorten it or empty it first",
				    settings[i].name);
	}
	if (leave_off)
		settings[ENABLED].saved = "0";
	return start_guard();
}

int settings_apply(const char *through, const char *filter)
{
	/* "through" forgets the records, so let a bad filter be refused first. */
	return change(&settings[FILTER], filter ?: "") ?:
	       change(&settings[THROUGH], through ?: "") ?:
	       change(&settings[ENABLED], "1");
}

int settings_restore(void)
{
	int result = tracer_loaded() ? write_back() : 0;

	kill(guard, SIGKILL);
	waitpid(guard, NULL, 0);
	close(guard_pipe);
	return result;
}
