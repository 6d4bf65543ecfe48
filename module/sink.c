// SPDX-License-Identifier: GPL-2.0
/* Somewhere for text to go: a buffer that grows, or the kernel log. */

/* No prefix, so that a table can be cut out of the log as it is. */
#undef pr_fmt
#define pr_fmt(fmt) fmt

#include <linux/mm.h>
#include <linux/printk.h>
#include <linux/slab.h>

#include "sink.h"

/* Doubling keeps the time for a long text in step with its length. */
static void grow(struct sink *sink, size_t needed)
{
	size_t capacity = max3(needed, 2 * sink->capacity, (size_t)SZ_4K);
	char *text = kvmalloc(capacity, GFP_KERNEL);

	if (!text) {
		sink->error = -ENOMEM;
		return;
	}
	if (sink->length)
		memcpy(text, sink->text, sink->length);
	kvfree(sink->text);
	sink->text = text;
	sink->capacity = capacity;
}

/* For the log, a line ends with the call whose format ends in a newline. */
void sink_printf(struct sink *sink, const char *format, ...)
{
	while (!sink->error) {
		size_t room = sink->capacity - sink->length, length;
		va_list args;

		va_start(args, format);
		length = vsnprintf(room ? sink->text + sink->length : NULL, room, format, args);
		va_end(args);
		if (length < room || sink->log) {
			sink->length += min(length, room - 1);
			break;
		}
		grow(sink, sink->length + length + 1);
	}

	if (sink->log && format[strlen(format) - 1] == '\n') {
		pr_warn("%.*s\n", (int)strcspn(sink->text, "\n"), sink->text);
		sink->length = 0;
	}
}

/* The length of the UTF-8 character at @text, if it is whole and no control; else 0. */
static int printable(const unsigned char *text)
{
	int length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2, i;

	if (*text < 0x80)
		return *text >= ' ' && *text != 0x7f && *text != '\\';
	if (*text < 0xc2 || *text > 0xf4)
		return 0;
	for (i = 1; i < length; i++)
		if ((text[i] & 0xc0) != 0x80)
			return 0;
	/* The C1 controls, and the line and paragraph separators. */
	if ((text[0] == 0xc2 && text[1] < 0xa0) ||
	    (text[0] == 0xe2 && text[1] == 0x80 && (text[2] | 1) == 0xa9))
		return 0;
	return length;
}

/* Text that somebody else chose, and that must not start a line or move a cursor. */
void sink_escaped(struct sink *sink, const char *text)
{
	const unsigned char *at = (const unsigned char *)text;

	while (*at) {
		int run = 0, length;

		while ((length = printable(at + run)))
			run += length;
		if (run)
			sink_printf(sink, "%.*s", run, at);
		else
			sink_printf(sink, "\\x%02x", *at);
		at += run ?: 1;
	}
}
