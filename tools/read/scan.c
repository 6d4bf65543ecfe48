// SPDX-License-Identifier: GPL-2.0
/* Words, numbers and locations, with whatever a mailer has put between them. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "read/scan.h"
#include "util/printable.h"

#define HEX_DIGITS	"0123456789abcdefABCDEF"

/* The length of the space at @p, if there is one. */
static size_t space_at(const char *p)
{
	int c;
	size_t len = utf8_decode(p, &c);

	switch (c) {
	case ' ':
	case '\t':
	case '\v':
	case '\f':
	case 0xa0:
	case -0xa0:		/* the same no-break space, in Latin-1 */
	case 0x2000 ... 0x200b:
	case 0x202f:
	case 0x205f:
	case 0x3000:
	case 0xfeff:		/* a byte order mark, wherever cat has left it */
		return len;
	case '&':
		return after_prefix(p, "&nbsp;") ? strlen("&nbsp;") : 0;
	default:
		return 0;
	}
}

const char *skip_space(const char *p)
{
	size_t len;

	while (p && (len = space_at(p)))
		p += len;
	return p;
}

const char *skip_quoting(const char *p)
{
	p = skip_space(p);
	while (*p == '>' || *p == '|')
		p = skip_space(p + 1);
	return p;
}

const char *word_end(const char *p)
{
	int c;

	while (*p && !space_at(p))
		p += utf8_decode(p, &c);
	return p;
}

const char *rest_of_line(const char *p)
{
	const char *start = skip_space(p), *end = start;

	for (p = start; *p; p = skip_space(end))
		end = word_end(p);
	return printable_n(start, end - start);
}

const char *scan_space(const char *p)
{
	return p && space_at(p) ? skip_space(p) : NULL;
}

const char *scan_literal(const char *p, const char *literal)
{
	return p ? after_prefix(p, literal) : NULL;
}

const char *scan_number(const char *p, long long *number)
{
	/* Word processors turn the hyphen into a real minus sign. */
	const char *digits = scan_literal(p, "-") ?: scan_literal(p, "\u2212") ?: p;
	long long value;
	char *end;

	if (!p || !isdigit((unsigned char)*digits))
		return NULL;

	value = strtoll(digits, &end, 10);
	if (value > MAX_NUMBER)
		*number = UNKNOWN;
	else
		*number = digits == p ? value : -value;
	return end;
}

static const char *scan_hex(const char *p, long long *number)
{
	const char *digits = scan_literal(p, "0x");
	size_t len = digits ? strspn(digits, HEX_DIGITS) : 0;

	if (!len || len > 8)
		return NULL;
	*number = strtoll(p, NULL, 16);
	return digits + len;
}

/* "[name]", or "[name build-id]". */
const char *scan_module(const char *p, struct location *location)
{
	const char *name = scan_literal(skip_space(p), "["), *end, *close;

	if (!name)
		return NULL;

	end = word_end(name);
	close = memchr(name, ']', end - name);
	if (close) {
		end = close;
	} else {
		close = skip_space(end);
		close += strspn(close, HEX_DIGITS);
	}
	/* Neither "[...]" nor the next line's time stamp is a module. */
	if (*close != ']' || end == name || name + strspn(name, "0123456789.") == end)
		return NULL;

	location->module = name;
	location->module_end = end;
	return close + 1;
}

static enum likeness likeness_of(const char *word, const char *end)
{
	const char *digits = after_prefix(word, "0x") ?: word;
	size_t len = strspn(digits, HEX_DIGITS);

	if (digits + len == end && len >= (digits == word ? 8 : 1))
		return LIKE_LOCATION;
	if (after_prefix(word, "(null)") || after_prefix(word, NO_SYMBOL) ||
	    after_prefix(word, "(____ptrval____)") || after_prefix(word, "(ptrval)"))
		return LIKE_LOCATION;
	return word == end ? LIKE_NOTHING : LIKE_NAME;
}

const char *scan_location(const char *p, struct location *location)
{
	const char *end, *plus;

	*location = (struct location){ .offset = UNKNOWN, .length = UNKNOWN };
	if (!p)
		return NULL;

	end = word_end(p);
	plus = memrchr(p, '+', end - p);
	location->name = p;
	location->name_end = end;
	location->likeness = likeness_of(p, end);

	if (plus && plus > p) {
		const char *slash = scan_hex(plus + 1, &location->offset);

		scan_hex(scan_literal(slash, "/"), &location->length);
		/* The line may have been cut anywhere in "+0x". */
		if (slash || !strncmp(plus, "+0x", end - plus)) {
			location->name_end = plus;
			location->likeness = LIKE_LOCATION;
		}
	}
	return scan_module(end, location) ?: end;
}

const char *scan_header(const char *p, long long *entries)
{
	const char *end;
	long long count;

	p = scan_space(scan_literal(p, "Depth"));
	p = scan_space(scan_literal(p, "Size"));
	p = scan_literal(p, "Location");

	end = scan_number(scan_literal(skip_space(p), "("), &count);
	end = scan_literal(scan_space(end), "entries)");
	*entries = end ? count : UNKNOWN;
	return end ?: p;
}
