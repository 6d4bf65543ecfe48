// SPDX-License-Identifier: GPL-2.0
/*
 * Settings go through the module's parameters and not their twins in debugfs,
 * which lockdown refuses to open. Records are only in debugfs.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "input.h"
#include "parse.h"
#include "scan.h"
#include "text.h"
#include "tracer.h"

#define KEPT_WATERMARKS	16

static const char *sysfs(void)
{
	return getenv("STACKHOG_SYSFS") ?: "/sys";
}

static const char *parameter(const char *name)
{
	return pool_printf("%s/module/stackhog/parameters/%s", sysfs(), name);
}

static const char *debug_file(const char *name)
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

static char *read_text(const char *path)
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

static void add_counter(struct trace *trace, const char *line)
{
	const char *end = word_end(line);
	long long count;

	if (after_prefix(line, "missed_") && scan_number(scan_space(end), &count) && count) {
		struct counter *counter = append(trace->missed, trace->nr_missed);

		counter->name = printable_n(line, end - line);
		counter->count = count == UNKNOWN ? MAX_NUMBER : count;
	}
}

int tracer_read_history(struct trace *trace)
{
	char *marks = read_text(debug_file("watermarks"));
	char *stats = marks ? read_text(debug_file("stats")) : NULL;

	if (!stats)
		return -1;
	while (marks)
		parse_watermark(trace, strsep(&marks, "\n"));
	while (stats)
		add_counter(trace, strsep(&stats, "\n"));
	return 0;
}

static int deepest_first(const void *left, const void *right)
{
	const struct watermark *a = left, *b = right;

	return compare_numbers(b->used, a->used) ?: compare_numbers(a->pid, b->pid);
}

static void forget_history(struct trace *trace, struct trace *before)
{
	size_t kept = 0;

	sort(before->watermarks, before->nr_watermarks, sizeof(*before->watermarks), deepest_first);
	for (size_t i = 0; i < trace->nr_watermarks; i++)
		if (!before->nr_watermarks ||
		    !bsearch(&trace->watermarks[i], before->watermarks, before->nr_watermarks,
			     sizeof(*before->watermarks), deepest_first))
			trace->watermarks[kept++] = trace->watermarks[i];
	trace->nr_watermarks = kept;

	kept = 0;
	for (size_t i = 0; i < trace->nr_missed; i++) {
		struct counter counter = trace->missed[i];

		for (size_t j = 0; j < before->nr_missed; j++)
			if (!strcmp(counter.name, before->missed[j].name) &&
			    counter.count >= before->missed[j].count)
				counter.count -= before->missed[j].count;
		if (counter.count)
			trace->missed[kept++] = counter;
	}
	trace->nr_missed = kept;
}

static int read_records(struct trace *trace, const char *name)
{
	char *text = read_text(debug_file(name));

	return text && parse_tables(trace, text, strlen(text), debug_file(name)) >= 0 ? 0 : -1;
}

/* The deepest hog is the record that stack_trace has given us already. */
static int read_hogs(struct trace *trace)
{
	const struct record *top = trace_deepest(trace, false);
	long long depth = top ? record_depth(top) : UNKNOWN;
	const char *comm = top ? top->comm : NULL;
	struct trace hogs = {};

	if (read_records(&hogs, "hogs"))
		return -1;

	for (size_t i = 0; i < hogs.nr_records; i++) {
		struct record *hog = &hogs.records[i];

		/* It may have gone deeper since, and then it is no side show. */
		hog->hog = record_depth(hog) <= depth;
		if (record_depth(hog) != depth || compare_strings(hog->comm, comm))
			*trace_add_record(trace) = *hog;
	}
	return 0;
}

int tracer_read(struct trace *trace, struct trace *before)
{
	const char *through, *filter;
	struct utsname running;

	if (read_records(trace, "stack_trace") || read_records(trace, "irq_stack_trace") ||
	    read_hogs(trace) || tracer_read_history(trace))
		return -1;

	through = tracer_get("through");
	filter = tracer_get("stack_trace_filter");
	if (!through || !filter)
		return -1;
	trace->through = *through ? printable(through) : NULL;
	trace->filter = *filter ? printable(filter) : NULL;
	if (!uname(&running))
		trace->kernel = printable(running.release);

	if (before)
		forget_history(trace, before);
	sort(trace->watermarks, trace->nr_watermarks, sizeof(*trace->watermarks), deepest_first);
	if (trace->nr_watermarks > KEPT_WATERMARKS)
		trace->nr_watermarks = KEPT_WATERMARKS;
	return 0;
}
