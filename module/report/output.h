/* SPDX-License-Identifier: GPL-2.0 */
/* Where lines of text go: to a buffer, or to the kernel log. */
#ifndef STACKHOG_OUTPUT_H
#define STACKHOG_OUTPUT_H

#include <linux/kallsyms.h>
#include <linux/seq_buf.h>

/* The longest line that is logged whole. */
#define LOG_LINE_BYTES (KSYM_SYMBOL_LEN + 128)

/* Whether and how to show return addresses that earlier calls have left on the stack. */
enum stale { STALE_OFF, STALE_INLINE, STALE_COLUMN };

/* The setting. */
extern enum stale stale_style;

struct output {
	struct seq_buf buf;
	bool log;		/* @buf holds one line at a time */
	enum stale stale;
};

/* Add to the current line. */
#define output_text(out, ...) seq_buf_printf(&(out)->buf, __VA_ARGS__)

/* Add to the current line, and end it. */
#define output_line(out, ...) ({ output_text(out, __VA_ARGS__); output_end_line(out); })

void output_to_buffer(struct output *out, char *buffer, size_t size);
void output_to_log(struct output *out, char line[LOG_LINE_BYTES]);
void output_end_line(struct output *out);
void output_escaped(struct output *out, const char *text);

#endif
