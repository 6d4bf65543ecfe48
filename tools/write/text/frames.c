// SPDX-License-Identifier: GPL-2.0
/* The frames of binaries, and what changed between two builds, as text. */
#include "util/numbers.h"
#include "write/frame_formats.h"
#include "write/text/text.h"

/* The table is for grep and sort too, so its numbers have no commas and the rest comes last. */
void print_frames_text(FILE *out, const struct frame_list *list)
{
	struct strings notes = frame_list_notes(list);
	size_t over = frames_over_budget(list);

	fprintf(out, "%s\n", paint(BOLD, "   Size  Function"));
	for (size_t i = 0; i < list->count; i++) {
		const struct listed_frame *frame = &list->frames[i];

		fprintf(out, "%s  %s", paint(frame_over_budget(list, frame) ? RED : PLAIN,
					     pool_printf("%7s", listed_amount(frame))),
			listed_name(frame));
		if (frame->kind != KIND_FIXED)
			fprintf(out, "  (%s)", frame_kind_names[frame->kind]);
		fputc('\n', out);
	}

	if (notes.count || list->budget != UNKNOWN)
		fputc('\n', out);
	print_notes(out, CYAN, "Note:", notes);
	if (over)
		fprintf(out, "  %s of %s: %s, the largest in %s\n", paint(RED, "OVER BUDGET"),
			plural(list->budget, "byte"), plural(over, "frame"),
			listed_name(list->frames));
	else if (list->budget != UNKNOWN && !list->blind.count)
		fprintf(out, "  %s of %s\n", paint(GREEN, "Within budget"),
			plural(list->budget, "byte"));
}

void print_builds_text(FILE *out, const struct build_changes *changes)
{
	fprintf(out, "%s\n", paint(BOLD, pool_printf("%s changed (%s -> %s)",
						     changes->count ? plural(changes->count, "frame") :
								      "No frame",
						     commas(changes->nr_old),
						     plural(changes->nr_new, "function"))));
	if (changes->nr_over)
		fprintf(out, "  %s of %s: %s\n", paint(RED, "OVER TOLERANCE"),
			plural(changes->tolerance, "byte"), plural(changes->nr_over, "frame"));
	else if (changes->tolerance != UNKNOWN && !changes->blind.count)
		fprintf(out, "  %s of %s\n", paint(GREEN, "Within tolerance"),
			plural(changes->tolerance, "byte"));
	print_notes(out, CYAN, "Note:", changes->notes);

	for (size_t i = 0; i < changes->count; i++) {
		const struct build_change *change = &changes->at[i];
		const struct listed_frame *either = change->new ?: change->old;
		bool worse = change->kind == CHANGE_GREW || change->kind == CHANGE_CAME;

		if (!i || change->kind != change[-1].kind)
			print_heading(out, pool_printf("What %s", change_names[change->kind]));
		fprintf(out, "%s %8s -> %-8s %s",
			paint(worse ? RED : GREEN, pool_printf("%9s", signed_commas(change->growth))),
			listed_amount(change->old), listed_amount(change->new), change->function);
		if (either->module)
			fprintf(out, " [%s]", either->module);
		if (either->kind != KIND_FIXED)
			fprintf(out, "  (%s)", frame_kind_names[either->kind]);
		fputc('\n', out);
	}
}
