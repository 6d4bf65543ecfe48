// SPDX-License-Identifier: GPL-2.0
/* Read the module's files that have one item on each line. */
#include <string.h>

#include "read/listings.h"
#include "read/scan.h"
#include "util/message.h"
#include "util/numbers.h"
#include "util/printable.h"

static int parse_lines(void *to, bool (*parse)(void *to, const char *line), char *text,
		       const char *name)
{
	for (size_t number = 1; text; number++) {
		const char *line = skip_space(strsep(&text, "\n"));

		if (number > MAX_ROWS)
			return fail("%s: more than %s lines, which is the limit", name,
				    commas(MAX_ROWS));
		if (*line && *line != '#' && !parse(to, line))
			return fail("%s:%zu: cannot understand this line; use the command and the module of one release",
				    name, number);
	}
	return 0;
}

/* Like the other scanners, this passes NULL through. */
static const char *scan_word(const char *p, const char **word)
{
	const char *start = skip_space(p), *end;

	if (!start || !*start)
		return NULL;
	end = word_end(start);
	*word = printable_n(start, end - start);
	return end;
}

static bool parse_pattern(void *to, const char *p)
{
	struct patterns *patterns = to;
	struct pattern *pattern = append(patterns->at, patterns->count);

	p = scan_word(p, &pattern->setting);
	p = scan_word(p, &pattern->state);
	return scan_word(p, &pattern->text);
}

int parse_patterns(struct patterns *patterns, char *text, const char *name)
{
	return parse_lines(patterns, parse_pattern, text, name);
}
