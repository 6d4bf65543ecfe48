// SPDX-License-Identifier: GPL-2.0
/* Traces and comparisons as JSON. */
#include <json.h>

#include "model/budget.h"
#include "model/diff.h"
#include "model/gaps.h"
#include "model/recursion.h"
#include "write/formats.h"
#include "write/sentences.h"

static json_object *put(json_object *object, const char *key, json_object *value)
{
	if (json_object_object_add(object, key, value))
		must(NULL);
	return value;
}

static json_object *push(json_object *list, json_object *value)
{
	if (json_object_array_add(list, must(value)))
		must(NULL);
	return value;
}

static json_object *put_array(json_object *object, const char *key)
{
	return put(object, key, must(json_object_new_array()));
}

static void put_number(json_object *object, const char *key, long long n)
{
	put(object, key, n == UNKNOWN ? NULL : must(json_object_new_int64(n)));
}

static void put_string(json_object *object, const char *key, const char *s)
{
	put(object, key, s ? must(json_object_new_string(s)) : NULL);
}

static void put_bool(json_object *object, const char *key, bool b)
{
	put(object, key, must(json_object_new_boolean(b)));
}

static void put_fields(json_object *object, const void *from, const struct field *field)
{
	for (; field->key; field++) {
		const void *slot = field_in(from, field);

		if (field->type == FIELD_NUMBER)
			put_number(object, field->key, *(const long long *)slot);
		else if (field->type == FIELD_BOOL)
			put_bool(object, field->key, *(const bool *)slot);
		else
			put_string(object, field->key, *(const char *const *)slot);
	}
}

/* This and put_list() leave an empty list out. */
static void put_strings(json_object *object, const char *key, struct strings strings)
{
	json_object *list = strings.count ? put_array(object, key) : NULL;

	for (size_t i = 0; i < strings.count; i++)
		push(list, json_object_new_string(strings.at[i]));
}

static void put_list(json_object *object, const char *key, const struct field *fields,
		     const void *array, size_t size, size_t count)
{
	json_object *list = count ? put_array(object, key) : NULL;

	for (size_t i = 0; i < count; i++)
		put_fields(push(list, json_object_new_object()),
			   (const char *)array + i * size, fields);
}

static void put_frame(json_object *object, const struct record *record, size_t i)
{
	const struct frame *frame = &record->frames[i];

	put_fields(object, frame, frame_fields);
	put_strings(object, "flags", frame_flags(record, i));
	put_strings(object, "stale", frame->stale);
	put_list(object, "source", place_fields, frame->places,
		 sizeof(*frame->places), frame->nr_places);
	put_list(object, "locals", local_fields, frame->locals,
		 sizeof(*frame->locals), frame->nr_locals);
}

static void put_recursion(json_object *object, const struct record *record)
{
	struct cycles cycles = find_cycles(record);
	json_object *list = cycles.count ? put_array(object, "recursion") : NULL;

	for (size_t i = 0; i < cycles.count; i++) {
		json_object *item = push(list, json_object_new_object());

		put_number(item, "row", record->frames[cycles.at[i].start].row);
		put_number(item, "frames", cycles.at[i].frames);
		put_number(item, "bytes", cycles.at[i].bytes);
		put_number(item, "turns", cycles.at[i].turns);
	}
}

static void put_record(json_object *object, const struct record *record)
{
	json_object *frames;

	put_number(object, "depth", record_depth(record));
	put_fields(object, record, trailer_fields);
	put_number(object, "entries", record->entries);
	put_bool(object, "hog", record->hog);
	put_strings(object, "warnings", record->warnings);
	put_strings(object, "problems", record_problems(record));
	put_list(object, "tail_calls", tail_call_fields, record->tail_calls,
		 sizeof(*record->tail_calls), record->nr_tail_calls);
	put_recursion(object, record);

	frames = put_array(object, "frames");
	for (size_t i = 0; i < record->nr_frames; i++)
		put_frame(push(frames, json_object_new_object()), record, i);
}

static json_object *new_document(void)
{
	json_object *root = must(json_object_new_object());

	put_number(root, "version", SAVED_VERSION);
	return root;
}

static void print_document(FILE *out, json_object *root)
{
	int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
		    JSON_C_TO_STRING_NOSLASHESCAPE;

	fputs(must((char *)json_object_to_json_string_ext(root, flags)), out);
	fputc('\n', out);
	json_object_put(root);
}

void print_json(FILE *out, const struct trace *trace)
{
	json_object *root = new_document(), *records, *missed;

	put_fields(root, trace, trace_fields);
	put_strings(root, "command", trace->command);
	put_string(root, "budget", trace->budget.text);
	put_bool(root, "over_budget", budget_exceeded(trace));
	put_strings(root, "notes", trace_notes(trace));

	records = put_array(root, "records");
	for (size_t i = 0; i < trace->nr_records; i++)
		put_record(push(records, json_object_new_object()), &trace->records[i]);

	put_list(root, "watermarks", watermark_fields, trace->watermarks,
		 sizeof(*trace->watermarks), trace->nr_watermarks);
	missed = put(root, "missed", must(json_object_new_object()));
	for (size_t i = 0; i < trace->nr_missed; i++)
		put_number(missed, trace->missed[i].name, trace->missed[i].count);
	print_document(out, root);
}

static void put_pair(json_object *object, const struct pair *pair)
{
	json_object *changes;

	put_string(object, "stack", record_on_irq_stack(pair->new) ? "irq" : "task");
	put_number(object, "old_depth", record_depth(pair->old));
	put_number(object, "new_depth", record_depth(pair->new));
	put_number(object, "random_offset", pair->discount);
	put_number(object, "growth", pair->growth);

	changes = put_array(object, "changes");
	for (size_t i = 0; i < pair->nr_changes; i++) {
		const struct change *change = &pair->changes[i];
		json_object *item = push(changes, json_object_new_object());

		put_string(item, "function", change->function);
		put_string(item, "module", change->module);
		put_string(item, "change", change_names[change->kind]);
		put_number(item, "old_size", change->old_bytes);
		put_number(item, "new_size", change->new_bytes);
		put_number(item, "old_frames", change->old_frames);
		put_number(item, "new_frames", change->new_frames);
		put_number(item, "growth", change->growth);
	}
}

void print_diff_json(FILE *out, const struct comparison *comparison)
{
	json_object *root = new_document(), *stacks;

	put_number(root, "tolerance", comparison->tolerance);
	put_bool(root, "over_tolerance", comparison->exceeded);
	put_strings(root, "notes", comparison->notes);
	stacks = put_array(root, "stacks");
	for (size_t i = 0; i < comparison->nr_pairs; i++)
		put_pair(push(stacks, json_object_new_object()), &comparison->pairs[i]);
	print_document(out, root);
}
