// SPDX-License-Identifier: GPL-2.0
/* The frames of binaries, and what changed between two builds, as JSON. */
#include "write/frame_formats.h"
#include "write/json_values.h"

void print_frames_json(FILE *out, const struct frame_list *list)
{
	json_object *root = new_document(), *functions;

	put_string(root, "budget", list->budget == UNKNOWN ? NULL : pool_printf("%lld", list->budget));
	put_bool(root, "over_budget", frames_over_budget(list));
	put_strings(root, "blind", list->blind);
	put_strings(root, "notes", frame_list_notes(list));

	functions = put_array(root, "functions");
	for (size_t i = 0; i < list->count; i++) {
		const struct listed_frame *frame = &list->frames[i];
		json_object *item = push(functions, json_object_new_object());

		put_string(item, "function", frame->function);
		put_string(item, "module", frame->module);
		put_number(item, "size", listed_size(frame));
		put_string(item, "kind", frame_kind_names[frame->kind]);
		if (frame->kind == KIND_DYNAMIC)
			put_number(item, "at_least", frame->bytes);
		put_string(item, "source", frame->source);
	}
	print_document(out, root);
}

void print_builds_json(FILE *out, const struct build_changes *changes)
{
	json_object *root = new_document(), *list;

	put_number(root, "tolerance", changes->tolerance);
	put_bool(root, "over_tolerance", changes->nr_over);
	put_strings(root, "blind", changes->blind);
	put_strings(root, "notes", changes->notes);

	list = put_array(root, "changes");
	for (size_t i = 0; i < changes->count; i++) {
		const struct build_change *change = &changes->at[i];
		const struct listed_frame *either = change->new ?: change->old;
		json_object *item = push(list, json_object_new_object());

		put_string(item, "function", change->function);
		put_string(item, "module", either->module);
		put_string(item, "change", change_names[change->kind]);
		put_number(item, "old_size", listed_size(change->old));
		put_number(item, "new_size", listed_size(change->new));
		put_string(item, "kind", frame_kind_names[either->kind]);
		put_number(item, "growth", either->kind == KIND_UNREADABLE ? UNKNOWN : change->growth);
		put_bool(item, "over_tolerance", change->over);
	}
	print_document(out, root);
}
