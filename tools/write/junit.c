// SPDX-License-Identifier: GPL-2.0
/* Test cases as JUnit XML. */
#include "util/printable.h"
#include "write/cases.h"
#include "write/formats.h"

static const char *const elements[] = {
	[CASE_PASSED] = "system-out",
	[CASE_FAILED] = "failure",
	[CASE_ERROR] = "error",
	[CASE_SKIPPED] = "skipped",
};

static void print_case(FILE *out, const char *suite, const struct test_case *test)
{
	const char *element = elements[test->outcome];

	fprintf(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">\n      <%s", suite,
		xml(test->name), element);
	if (test->outcome != CASE_PASSED)
		fprintf(out, " message=\"%s\"", xml(test->lines.at[0]));
	fprintf(out, ">%s</%s>\n    </testcase>\n", xml(strings_join(test->lines, "\n")), element);
}

void print_junit_suite(FILE *out, struct suite suite)
{
	size_t counts[NR_OUTCOMES] = {};
	const char *totals;

	for (size_t i = 0; i < suite.count; i++)
		counts[suite.at[i].outcome]++;
	totals = pool_printf("name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", suite.name,
			     suite.count, counts[CASE_FAILED], counts[CASE_ERROR]);

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	fprintf(out, "<testsuites %s>\n  <testsuite %s skipped=\"%zu\" time=\"0\">\n", totals, totals,
		counts[CASE_SKIPPED]);
	for (size_t i = 0; i < suite.count; i++)
		print_case(out, suite.name, &suite.at[i]);
	fputs("  </testsuite>\n</testsuites>\n", out);
}

int print_junit(FILE *out, const struct trace *trace, __always_unused bool all)
{
	print_junit_suite(out, trace_suite(trace));
	return 0;
}

int print_diff_junit(FILE *out, const struct comparison *comparison)
{
	print_junit_suite(out, comparison_suite(comparison));
	return 0;
}
