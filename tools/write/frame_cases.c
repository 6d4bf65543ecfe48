// SPDX-License-Identifier: GPL-2.0
/* The verdicts on binaries as test cases: one for each frame that fails, or one that passes. */
#include "util/numbers.h"
#include "write/cases.h"
#include "write/frame_formats.h"

static void conclude(struct suite *suite, struct strings blind, struct strings notes,
		     const char *success)
{
	struct test_case *test;

	for (size_t i = 0; i < blind.count; i++)
		add_case(suite, "every file can be read", CASE_ERROR, blind.at[i]);
	if (suite->count)
		return;
	test = add_case(suite, "frames", CASE_PASSED, success);
	for (size_t i = 0; i < notes.count; i++)
		strings_add(&test->lines, notes.at[i]);
}

static struct suite frames_suite(const struct frame_list *list)
{
	struct suite suite = { .name = "stackhog" };

	for (size_t i = 0; i < list->count; i++)
		if (frame_over_budget(list, &list->frames[i]))
			add_case(&suite, listed_name(&list->frames[i]), CASE_FAILED,
				 pool_printf("a frame of %s bytes is over the budget of %lld",
					     listed_amount(&list->frames[i]), list->budget));
	conclude(&suite, list->budget == UNKNOWN ? (struct strings){} : list->blind,
		 frame_list_notes(list), !list->count ? "there are no functions" :
		 pool_printf("the largest of %s is %s bytes, in %s", plural(list->count, "frame"),
			     listed_amount(list->frames), listed_name(list->frames)));
	return suite;
}

static struct suite builds_suite(const struct build_changes *changes)
{
	struct suite suite = { .name = "stackhog" };

	for (size_t i = 0; i < changes->count; i++) {
		const struct build_change *change = &changes->at[i];

		if (change->over)
			add_case(&suite, listed_name(change->new), CASE_FAILED,
				 pool_printf("the frame went from %s to %s bytes, with a tolerance of %lld",
					     change->old ? listed_amount(change->old) : "0",
					     listed_amount(change->new), changes->tolerance));
	}
	conclude(&suite, changes->blind, changes->notes,
		 pool_printf("%s changed", plural(changes->count, "frame")));
	return suite;
}

void print_frames_junit(FILE *out, const struct frame_list *list)
{
	print_junit_suite(out, frames_suite(list));
}

void print_builds_junit(FILE *out, const struct build_changes *changes)
{
	print_junit_suite(out, builds_suite(changes));
}

void print_frames_ktap(FILE *out, const struct frame_list *list)
{
	print_ktap_suite(out, frames_suite(list));
}

void print_builds_ktap(FILE *out, const struct build_changes *changes)
{
	print_ktap_suite(out, builds_suite(changes));
}
