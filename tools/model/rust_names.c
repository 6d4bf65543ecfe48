// SPDX-License-Identifier: GPL-2.0
/* Rust's symbols, as they are spelled in the source. */
#include <string.h>

#include "model/oops.h"
#include "model/rust_names.h"
#include "util/demangle.h"

/* A module may follow the name, as in "name [module]". */
static void demangle_name(const char **name)
{
	size_t len = *name && **name == '_' ? strcspn(*name, " ") : 0;
	const char *symbol, *path;

	if (!len)
		return;
	symbol = (*name)[len] ? pool_strndup(*name, len) : *name;
	path = demangle(symbol);
	if (path != symbol)
		*name = (*name)[len] ? pool_printf("%s%s", path, *name + len) : path;
}

static void demangle_frame(struct frame *frame)
{
	const char *symbol = frame->function;

	demangle_name(&frame->function);
	if (frame->function != symbol)
		frame->symbol = symbol;
	for (size_t i = 0; i < frame->source.nr_places; i++)
		demangle_name(&frame->source.places[i].function);
}

static void demangle_records(struct record *records, size_t count)
{
	for (struct record *record = records; count--; record++) {
		for (size_t i = 0; i < record->nr_frames; i++)
			demangle_frame(&record->frames[i]);
		for (size_t i = 0; i < record->nr_tail_calls; i++)
			demangle_name(&record->tail_calls[i].function);
		if (record->oops && record->oops->pc)
			demangle_frame(record->oops->pc);
		demangle_name(&record->from);
		demangle_name(&record->reach_function);
	}
}

void demangle_trace(struct trace *trace)
{
	demangle_records(trace->records, trace->nr_records);
	demangle_records(trace->paths.at, trace->paths.count);
	demangle_records(trace->steady_paths.at, trace->steady_paths.count);
	demangle_records(trace->halves.at, trace->halves.count);
	demangle_records(trace->oopses.at, trace->oopses.count);

	for (size_t i = 0; i < trace->nr_functions; i++) {
		demangle_name(&trace->functions[i].function);
		demangle_name(&trace->functions[i].from);
	}
	for (size_t i = 0; i < trace->nr_frame_depths; i++)
		demangle_name(&trace->frame_depths[i].function);
}
