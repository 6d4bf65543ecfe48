// SPDX-License-Identifier: GPL-2.0
/* Test cases in the kernel's dialect of TAP. See Documentation/dev-tools/ktap.rst there. */
#include "write/cases.h"
#include "write/formats.h"

/* A '#' would start a directive, so a name could have its own failure skipped. */
static void print_name(FILE *out, const char *name)
{
	for (; *name; name++) {
		if (*name == '#')
			fputs("\\x23", out);
		else
			fputc(*name, out);
	}
}

void print_ktap_suite(FILE *out, struct suite suite)
{
	fprintf(out, "KTAP version 1\n1..%zu\n", suite.count);
	for (size_t i = 0; i < suite.count; i++) {
		const struct test_case *test = &suite.at[i];
		bool skipped = test->outcome == CASE_SKIPPED;

		/* Diagnostics come before the result that they belong to. */
		for (size_t j = skipped; j < test->lines.count; j++)
			fprintf(out, "# %s: %s\n", suite.name, test->lines.at[j]);
		fprintf(out, "%s %zu ", skipped || test->outcome == CASE_PASSED ? "ok" : "not ok",
			i + 1);
		print_name(out, test->name);
		if (skipped)
			fprintf(out, " # SKIP %s", test->lines.at[0]);
		fputs(test->outcome == CASE_ERROR ? " # ERROR\n" : "\n", out);
	}
}

int print_ktap(FILE *out, const struct trace *trace, __always_unused bool all)
{
	print_ktap_suite(out, trace_suite(trace));
	return 0;
}

int print_diff_ktap(FILE *out, const struct comparison *comparison)
{
	print_ktap_suite(out, comparison_suite(comparison));
	return 0;
}
