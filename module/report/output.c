// SPDX-License-Identifier: GPL-2.0
/*
 * Send lines to a buffer or to the kernel log, and keep other people's text harmless.
 *
 * Context: any, a crash included.
 */

/* There is no prefix, so that a table can be cut out of the log as it is. */
#undef pr_fmt
#define pr_fmt(fmt) fmt

#include <linux/printk.h>

#include "report/output.h"

enum stale stale_style;

void output_to_buffer(struct output *out, char *buffer, size_t size)
{
	seq_buf_init(&out->buf, buffer, size);
	out->log = false;
	out->stale = READ_ONCE(stale_style);
}

void output_to_log(struct output *out, char line[LOG_LINE_BYTES])
{
	output_to_buffer(out, line, LOG_LINE_BYTES);
	out->log = true;
}

void output_end_line(struct output *out)
{
	if (out->log) {
		pr_warn("%.*s\n", (int)seq_buf_used(&out->buf), out->buf.buffer);
		seq_buf_clear(&out->buf);
	} else {
		output_text(out, "\n");
	}
}

/* Whether a character beyond ASCII only shows a glyph, and leaves the text around it alone. */
static bool is_harmless(u32 c)
{
	static const struct { u32 first, last; } harmful[] = {
		{ 0x80, 0x9f },				/* controls */
		{ 0x061c, 0x061c }, { 0x200e, 0x200f },	/* direction marks */
		{ 0x2028, 0x202e },			/* line breaks, direction overrides */
		{ 0x2066, 0x2069 },			/* direction isolates */
		{ 0xd800, 0xdfff },			/* surrogates */
		{ 0xfffe, 0xffff }, { 0x110000, U32_MAX },	/* not characters */
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(harmful); i++)
		if (c >= harmful[i].first && c <= harmful[i].last)
			return false;
	return true;
}

/*
 * The length of the character at @text if it is valid UTF-8 and harmless, or else 0.
 * The kernel's utf8_to_utf32() would make this module depend on CONFIG_NLS.
 */
static int harmless_length(const u8 *text)
{
	static const u32 shortest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	int length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2, i;
	u32 c = *text & (0x7f >> length);

	if (*text < 0x80)
		return *text >= ' ' && *text != 0x7f && *text != '\\';
	if (*text < 0xc0 || *text >= 0xf8)
		return 0;
	for (i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		c = c << 6 | (text[i] & 0x3f);
	}
	return c >= shortest[length] && is_harmless(c) ? length : 0;
}

/* Add text that somebody else chose, writing \xNN for each byte that could do harm. */
void output_escaped(struct output *out, const char *text)
{
	const u8 *at = (const u8 *)text;

	while (*at) {
		int run = 0, length;

		while ((length = harmless_length(at + run)))
			run += length;
		if (run)
			output_text(out, "%.*s", run, at);
		else
			output_text(out, "\\x%02x", *at);
		at += run ?: 1;
	}
}
