// SPDX-License-Identifier: GPL-2.0
/* The values of --format, and the printers for each. */
#include <string.h>

#include "cmd/formats.h"
#include "util/message.h"
#include "write/formats.h"

const struct format formats[] = {
	{ .name = "text", .print = print_text, .print_diff = print_diff_text },
	{ .name = "json", .print = print_json, .print_diff = print_diff_json },
	{ .name = "folded", .print = print_folded, .print_diff = print_diff_folded },
	{ .name = "svg", .print = print_svg, .print_diff = print_diff_svg },
	{ .name = "junit", .print = print_junit, .print_diff = print_diff_junit },
	{ .name = "ktap", .print = print_ktap, .print_diff = print_diff_ktap },
	{ .name = "prometheus", .print = print_prometheus },
	{}
};

const char *format_names(void)
{
	const char *names = formats->name;

	for (const struct format *format = formats + 1; format->name; format++)
		names = pool_printf("%s%s%s", names, format[1].name ? ", " : " or ", format->name);
	return names;
}

const struct format *find_format(const char *name)
{
	for (const struct format *format = formats; format->name; format++)
		if (!strcmp(name, format->name))
			return format;
	fail("--format takes %s, not \"%s\"", format_names(), name);
	return NULL;
}
