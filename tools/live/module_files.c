// SPDX-License-Identifier: GPL-2.0
/*
 * Read and write the running module's files.
 *
 * Settings go through the module's parameters, because lockdown refuses to open
 * the same settings in debugfs. Results are only in debugfs.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "live/module_files.h"
#include "util/message.h"
#include "util/pool.h"
#include "util/read_file.h"

static const char *sysfs(void)
{
	return getenv("STACKHOG_SYSFS") ?: "/sys";
}

static const char *parameter(const char *name)
{
	return pool_printf("%s/module/stackhog/parameters/%s", sysfs(), name);
}

const char *debug_file(const char *name)
{
	return pool_printf("%s/kernel/debug/stackhog/%s", sysfs(), name);
}

static int file_error(const char *verb, const char *path)
{
	int error = errno;

	return fail("cannot %s %s: %s%s", verb, path, strerror(error),
		    error == EACCES ? "; run this as root, with sudo" :
		    error == EPERM ? "; see dmesg, since lockdown may be the cause" : "");
}

bool tracer_loaded(void)
{
	return !access(parameter(""), F_OK);
}

int tracer_check(void)
{
	const char *path = debug_file("stack_trace");

	if (!access(path, R_OK))
		return 0;
	if (!tracer_loaded())
		return fail("the module is not loaded; load it with \"sudo modprobe stackhog\", or name a saved file");
	if (errno == ENOENT)
		return fail("debugfs is not mounted; run \"sudo mount -t debugfs none %s/kernel/debug\"",
			    sysfs());
	return file_error("read", path);
}

int tracer_lock(void)
{
	int fd = open(parameter(""), O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return file_error("open", parameter(""));
	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		close(fd);
		return fail("another \"stackhog run\" is using the tracer; wait for it to end");
	}
	return fd;
}

char *read_text(const char *path)
{
	size_t len;
	char *text = read_file(path, &len);

	if (!text)
		file_error("read", path);
	return text;
}

const char *tracer_get(const char *setting)
{
	char *text = read_text(parameter(setting)), *out = text;

	if (!text)
		return NULL;
	for (char *rest = text, *word; (word = strtok_r(rest, " \t\n", &rest));) {
		size_t len = strlen(word);

		if (out != text)
			*out++ = ',';
		out = (char *)memmove(out, word, len) + len;
	}
	*out = '\0';
	return text;
}

int tracer_set(const char *setting, const char *value)
{
	/* The newline also makes sure that an empty value reaches the module. */
	const char *line = pool_printf("%s\n", value), *path = parameter(setting);
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	ssize_t written;

	if (fd < 0)
		return file_error("write", path);
	written = write(fd, line, strlen(line));
	if (written != (ssize_t)strlen(line))
		fail("the module refused %s=%s: %s; dmesg says why", setting, value,
		     strerror(written < 0 ? errno : E2BIG));
	close(fd);
	return written == (ssize_t)strlen(line) ? 0 : -1;
}
