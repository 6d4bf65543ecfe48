/* SPDX-License-Identifier: GPL-2.0 */
/* Somewhere for text to go: a buffer that grows, or the kernel log. */
#ifndef STACKHOG_SINK_H
#define STACKHOG_SINK_H

#include <linux/compiler.h>
#include <linux/types.h>

/* All zeroes is an empty buffer. Its text is for kvfree(). */
struct sink {
	char *text;
	size_t length;
	size_t capacity;
	bool log;	/* text is the caller's, and holds one line at a time */
	int error;
};

#define LOG_SINK(line) { .text = (line), .capacity = sizeof(line), .log = true }

__printf(2, 3) void sink_printf(struct sink *sink, const char *format, ...);
void sink_escaped(struct sink *sink, const char *text);

#endif
