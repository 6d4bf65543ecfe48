// SPDX-License-Identifier: GPL-2.0
/* Read a file, and hand it to the reader that its contents call for. */
#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

#include "read/input.h"
#include "read/saved.h"
#include "read/scan.h"
#include "read/table_kinds.h"
#include "read/tables.h"
#include "util/message.h"
#include "util/read_file.h"

/* PowerShell's ">" writes UTF-16. */
static const char *utf16_flavour(const char *text, size_t len)
{
	if (len < 4)
		return NULL;
	if (after_prefix(text, "\xff\xfe") || (text[0] && !text[1] && text[2] && !text[3]))
		return "UTF-16LE";
	if (after_prefix(text, "\xfe\xff") || (!text[0] && text[1] && !text[2] && text[3]))
		return "UTF-16BE";
	return NULL;
}

static char *to_utf8(char *text, size_t *len, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t room = 2 * *len;
	char *utf8 = pool_alloc(room + 1), *out = utf8;
	bool ok;

	if (converter == (iconv_t)-1)
		return NULL;
	/* EINVAL is a file that was cut off in the middle of a character. */
	ok = iconv(converter, &text, len, &out, &room) != (size_t)-1 || errno == EINVAL;
	iconv_close(converter);
	*len = out - utf8;
	return ok ? utf8 : NULL;
}

static const char *skip_blank_lines(const char *p)
{
	p = skip_space(p);
	while (*p == '\r' || *p == '\n')
		p = skip_space(p + 1);
	return p;
}

int trace_parse(struct trace *trace, char *text, size_t len, const char *name)
{
	const char *encoding = utf16_flavour(text, len), *start;
	bool has_json;
	int tables;

	if (after_prefix(text, "\x1f\x8b") || after_prefix(text, "\xfd\x37zXZ") ||
	    after_prefix(text, "\x28\xb5\x2f\xfd"))
		return fail("%s is compressed; unpack it first", name);

	if (encoding) {
		text = to_utf8(text, &len, encoding);
		if (!text)
			return fail("%s: cannot decode it as %s; save it as UTF-8", name, encoding);
	}

	start = skip_blank_lines(text);
	if (*start == '{' && strchr("\"}", *skip_blank_lines(start + 1)))
		return saved_read(trace, start, text + len - start, name);

	has_json = strstr(start, "\"records\":");
	tables = parse_tables(trace, text, len, name);
	if (!tables && has_json)
		return fail("%s: there is other text before the JSON; remove it", name);
	if (!tables)
		return fail("%s: no stack table found; expected stackhog's JSON, or rows like \"%s\"",
			    name, "0)  2296  64  kthread+0xd2/0x100");
	return tables < 0 ? -1 : separate_tables(trace, name);
}

int trace_load(struct trace *trace, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = is_stdin ? "standard input" : path;
	size_t len;
	char *text = is_stdin ? read_all(STDIN_FILENO, &len) : read_file(path, &len);

	if (text)
		return trace_parse(trace, text, len, name);
	if (errno == EFBIG)
		return fail("%s is larger than %d MiB, which is the limit; cut out the tables",
			    name, MAX_INPUT_MIB);
	return fail("%s: %s", name, strerror(errno));
}
