// SPDX-License-Identifier: GPL-2.0
/* The members of a trace by name, and the simplest questions about one. */
#include <ctype.h>
#include <string.h>

#include "model/trace.h"

const struct field trace_fields[] = {
	FIELD(trace, kernel, STRING, false),
	FIELD(trace, through, STRING, false),
	FIELD(trace, filter, STRING, false),
	FIELD(trace, failure, STRING, false),
	{}
};

const struct field trailer_fields[] = {
	FIELD(record, comm, STRING, false),
	FIELD(record, pid, NUMBER, false),
	FIELD(record, cpu, NUMBER, false),
	FIELD(record, stack, STRING, false),
	FIELD(record, context, STRING, false),
	FIELD(record, time, STRING, false),
	FIELD(record, stack_size, NUMBER, false),
	FIELD(record, headroom, NUMBER, false),
	FIELD(record, sizes, STRING, false),
	{}
};

const struct field frame_fields[] = {
	FIELD(frame, row, NUMBER, false),
	FIELD(frame, depth, NUMBER, true),
	FIELD(frame, size, NUMBER, true),
	FIELD(frame, function, STRING, true),
	FIELD(frame, module, STRING, false),
	FIELD(frame, offset, NUMBER, false),
	FIELD(frame, length, NUMBER, false),
	{}
};

const struct field place_fields[] = {
	FIELD(place, function, STRING, true),
	FIELD(place, file, STRING, true),
	FIELD(place, line, NUMBER, true),
	{}
};

const struct field local_fields[] = {
	FIELD(local, name, STRING, true),
	FIELD(local, type, STRING, true),
	FIELD(local, function, STRING, true),
	FIELD(local, size, NUMBER, true),
	{}
};

const struct field tail_call_fields[] = {
	FIELD(tail_call, function, STRING, true),
	FIELD(tail_call, row, NUMBER, true),
	{}
};

const struct field watermark_fields[] = {
	FIELD(watermark, used, NUMBER, true),
	FIELD(watermark, stack_size, NUMBER, true),
	FIELD(watermark, pid, NUMBER, true),
	FIELD(watermark, comm, STRING, true),
	FIELD(watermark, exited, BOOL, false),
	{}
};

struct record *trace_add_record(struct trace *trace)
{
	struct record *record = append(trace->records, trace->nr_records);

	record->entries = UNKNOWN;
	for (const struct field *field = trailer_fields; field->key; field++)
		if (field->type == FIELD_NUMBER)
			*(long long *)field_in(record, field) = UNKNOWN;
	return record;
}

/* The kernel's own tracer names no stack, and only ever sees a task's. */
bool record_on_irq_stack(const struct record *record)
{
	return !compare_strings(record->stack, "irq");
}

const struct record *trace_deepest(const struct trace *trace, bool irq)
{
	const struct record *deepest = NULL;

	for (size_t i = 0; i < trace->nr_records; i++) {
		const struct record *record = &trace->records[i];

		if (record_on_irq_stack(record) == irq &&
		    (!deepest || record_depth(record) > record_depth(deepest)))
			deepest = record;
	}
	return deepest;
}

const char *source_name(const struct frame *frame)
{
	const char *name = frame->function + strspn(frame->function, ".");
	size_t hex = strspn(name, "0123456789abcdefABCDEF");

	if (!*name || *name == '(' || isdigit((unsigned char)*name) ||
	    (hex >= 8 && !name[hex] && frame->offset == UNKNOWN))
		return NO_SYMBOL;

	/* C names have no '.' or '$': what follows one is the compiler's. */
	return pool_strndup(name, 1 + strcspn(name + 1, ".$"));
}

const char *symbol_name(const struct frame *frame)
{
	if (!frame->module)
		return frame->function;
	return pool_printf("%s [%s]", frame->function, frame->module);
}
