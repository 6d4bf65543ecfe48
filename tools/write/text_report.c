// SPDX-License-Identifier: GPL-2.0
/* The report for people: who is to blame first, and the whole table last. */
#include <string.h>

#include "model/budget.h"
#include "model/diff.h"
#include "model/gaps.h"
#include "model/groups.h"
#include "model/luck.h"
#include "model/recursion.h"
#include "util/colour.h"
#include "util/numbers.h"
#include "write/formats.h"
#include "write/sentences.h"

#define BIGGEST_FRAMES	8
#define MOST_PROBLEMS	10
#define WRAP_COLUMN	78

static void print_heading(FILE *out, const char *heading)
{
	fprintf(out, "\n%s\n", paint(BOLD, heading));
}

static void print_note(FILE *out, enum colour colour, const char *label, const char *text)
{
	size_t column = strlen(label) + 2;

	fprintf(out, "  %s", paint(colour, label));
	while (*text) {
		size_t len = strcspn(text, " ");

		if (column + 1 + len > WRAP_COLUMN) {
			fputs("\n   ", out);
			column = 3;
		}
		column += fprintf(out, " %.*s", (int)len, text);
		text += len + strspn(text + len, " ");
	}
	fputc('\n', out);
}

static void print_budget(FILE *out, const struct budget *budget, const struct record *record)
{
	long long limit = budget_bytes(budget, record);
	const char *amount;

	if (limit == UNKNOWN)
		return;

	amount = plural(limit, "byte");
	if (budget->relative)
		amount = pool_printf("%s (%s)", budget->text, amount);
	if (record_depth(record) > limit)
		fprintf(out, "  %s of %s by %s\n", paint(RED, "OVER BUDGET"), amount,
			plural(record_depth(record) - limit, "byte"));
	else
		fprintf(out, "  %s of %s, with %s to spare\n", paint(GREEN, "Within budget"),
			amount, commas(limit - record_depth(record)));
}

static void print_doubts(FILE *out, const struct record *record)
{
	const struct frame *entry = syscall_entry(record);
	struct strings problems = record_problems(record);

	for (size_t i = 0; i < record->warnings.count; i++)
		print_note(out, YELLOW, "Warning:", record->warnings.at[i]);
	for (size_t i = 0; i < problems.count && i < MOST_PROBLEMS; i++)
		print_note(out, YELLOW, "Warning:", problems.at[i]);
	if (problems.count > MOST_PROBLEMS)
		print_note(out, YELLOW, "Warning:",
			   pool_printf("%s more are marked in the table.",
				       commas(problems.count - MOST_PROBLEMS)));
	if (entry)
		print_note(out, CYAN, "Note:",
			   pool_printf("The %s of %s may include the random system call offset, which changes by up to %s from call to call unless the kernel runs with randomize_kstack_offset=off.",
				       plural(entry->size, "byte"), entry->function,
				       commas(MAX_RANDOM_OFFSET)));
}

static const char *place_name(const struct place *place)
{
	return paint(FAINT, pool_printf("%s:%lld", place->file, place->line));
}

static void print_locals(FILE *out, const struct frame *frame)
{
	for (size_t i = 0; i < frame->nr_locals; i++) {
		const struct local *local = &frame->locals[i];

		fprintf(out, "%23s  %s: %s", commas(local->size), paint(CYAN, local->name),
			local->type);
		if (strcmp(local->function, source_name(frame)))
			fprintf(out, ", in inlined %s", local->function);
		fputc('\n', out);
	}
}

static void print_share(FILE *out, const struct record *record, const struct group *group)
{
	fprintf(out, "%9s %5s  %s", commas(group->bytes),
		percent(group->bytes, record_depth(record)), group->name);
}

static void print_biggest(FILE *out, const struct record *record)
{
	struct groups groups = groups_by_size(record, BY_SYMBOL);

	print_heading(out, "Biggest frames");
	for (size_t i = 0; i < groups.count && i < BIGGEST_FRAMES; i++) {
		const struct group *group = &groups.at[i];
		const struct frame *frame = group->largest;

		print_share(out, record, group);
		if (group->frames > 1)
			fprintf(out, "  (%s of %s%s)", plural(group->frames, "frame"),
				group->bytes == frame->size * (long long)group->frames ?
				"" : "up to ", commas(frame->size));
		if (frame->nr_places)
			fprintf(out, "  %s", place_name(&frame->places[frame->nr_places - 1]));
		fputc('\n', out);
		print_locals(out, frame);
	}
}

static void print_modules(FILE *out, const struct record *record)
{
	struct groups groups = groups_by_size(record, BY_MODULE);

	print_heading(out, "By module");
	for (size_t i = 0; i < groups.count; i++) {
		print_share(out, record, &groups.at[i]);
		fprintf(out, "  (%s)\n", plural(groups.at[i].frames, "frame"));
	}
}

/* A line under the Location column. @margin shows whether it is in a fold. */
static void print_aside(FILE *out, const char *margin, const char *text)
{
	fprintf(out, "%22s%s%s\n", "", margin, text);
}

static void print_row(FILE *out, const struct record *record, size_t i, const char *margin)
{
	const struct frame *frame = &record->frames[i];
	struct strings flags = frame_flags(record, i);
	struct gap gap = gap_after(record, i);

	fprintf(out, "%4lld) %8lld %7lld%s%s", frame->row, frame->depth, frame->size, margin,
		frame->function);
	if (frame->offset >= 0)
		fprintf(out, "+0x%llx", frame->offset);
	if (frame->length >= 0)
		fprintf(out, "/0x%llx", frame->length);
	if (frame->module)
		fprintf(out, " [%s]", frame->module);
	if (frame->nr_places)
		fprintf(out, "  %s", place_name(&frame->places[frame->nr_places - 1]));
	for (size_t j = 0; j < flags.count; j++)
		fprintf(out, "  %s", paint(YELLOW, pool_printf("<- %s", flags.at[j])));
	fputc('\n', out);

	/* Outermost first, so that each line is called from the one above. */
	for (size_t j = frame->nr_places; j > 1; j--)
		print_aside(out, margin, pool_printf("  inlined %s  %s",
						     frame->places[j - 2].function,
						     place_name(&frame->places[j - 2])));
	for (size_t j = 0; j < frame->stale.count; j++)
		print_aside(out, margin, paint(FAINT, pool_printf("? %s", frame->stale.at[j])));
	if (gap.present)
		print_aside(out, margin, paint(YELLOW, pool_printf("... %s", gap_summary(&gap))));
}

static void print_cycle(FILE *out, const struct record *record, const struct cycle *cycle)
{
	long long first = record->frames[cycle->start].row;

	print_aside(out, " ,- ", paint(CYAN, pool_printf("recursion: %s", cycle_summary(cycle))));
	for (size_t i = 0; i < cycle->frames; i++)
		print_row(out, record, cycle->start + i, " | ");
	print_aside(out, " `- ",
		    paint(CYAN, pool_printf("repeats down to row %lld: %s in all",
					    first + (long long)(cycle->frames * cycle->turns) - 1,
					    plural(cycle->bytes * cycle->turns, "byte"))));
}

static void print_table(FILE *out, const struct record *record, bool all)
{
	struct cycles cycles = all ? (struct cycles){} : find_cycles(record);
	size_t next = 0;

	print_heading(out, "  Row    Depth    Size   Location");
	for (size_t i = 0; i < record->nr_frames;) {
		if (next < cycles.count && cycles.at[next].start == i) {
			print_cycle(out, record, &cycles.at[next]);
			i += cycles.at[next].frames * cycles.at[next].turns;
			next++;
		} else {
			print_row(out, record, i++, "   ");
		}
	}

	for (size_t i = 0; i < record->nr_tail_calls; i++)
		print_note(out, CYAN, "Tail call:",
			   pool_printf("%s has no frame, having jumped to row %lld's function.",
				       record->tail_calls[i].function, record->tail_calls[i].row));
}

static void print_record(FILE *out, const struct record *record, bool all)
{
	fprintf(out, "  %s\n", record_circumstances(record));
	print_doubts(out, record);
	print_biggest(out, record);
	print_modules(out, record);
	print_table(out, record, all);
}

static void print_hogs(FILE *out, const struct trace *trace)
{
	print_heading(out, "Other deep tasks, with their biggest frames (--all shows each in full)");
	for (size_t i = 0; i < trace->nr_records; i++) {
		const struct record *record = &trace->records[i];
		const struct group *top;

		if (!record->hog)
			continue;
		top = groups_by_size(record, BY_SYMBOL).at;
		fprintf(out, "%9s %5s  %-16s %s, %s\n", commas(record_depth(record)),
			percent(record_depth(record), record->stack_size), record->comm ?: "",
			top->name, commas(top->bytes));
	}
}

void print_text(FILE *out, const struct trace *trace, bool all)
{
	struct strings notes = trace_notes(trace);
	size_t shown = 0;

	if (!trace->nr_records)
		fprintf(out, "%s\n", paint(BOLD, "No stack was recorded."));
	for (size_t i = 0; i < trace->nr_records; i++) {
		if (trace->records[i].hog && !all)
			continue;
		fprintf(out, "%s\n", paint(BOLD, record_verdict(&trace->records[i])));
		print_budget(out, &trace->budget, &trace->records[i]);
		shown++;
	}
	if (trace->failure)
		print_note(out, RED, "Failed:", pool_printf("The command %s.", trace->failure));
	for (size_t i = 0; i < notes.count; i++)
		print_note(out, CYAN, "Note:", notes.at[i]);

	for (size_t i = 0; i < trace->nr_records; i++) {
		if (trace->records[i].hog && !all)
			continue;
		if (shown > 1)
			print_heading(out, pool_printf("== %s", record_verdict(&trace->records[i])));
		print_record(out, &trace->records[i], all);
	}
	if (shown < trace->nr_records)
		print_hogs(out, trace);
}

static void print_change(FILE *out, const struct change *change)
{
	fprintf(out, "%s %8s -> %-8s %s",
		paint(change->growth > 0 ? RED : GREEN,
		      pool_printf("%9s", signed_commas(change->growth))),
		change->old_frames ? commas(change->old_bytes) : "-",
		change->new_frames ? commas(change->new_bytes) : "-", change->function);
	if (change->module)
		fprintf(out, " [%s]", change->module);
	if (change->old_frames > 1 || change->new_frames > 1)
		fprintf(out, "  (%zu -> %zu frames)", change->old_frames, change->new_frames);
	fputc('\n', out);
}

static void print_growth(FILE *out, const struct pair *pair, long long tolerance)
{
	const char *how = pair->growth > 0 ? "grew by" : "shrank by";
	long long bytes = pair->growth > 0 ? pair->growth : -pair->growth;

	fprintf(out, "%s\n",
		paint(BOLD, pool_printf("The %s stack %s (%s -> %s)",
					record_on_irq_stack(pair->new) ? "interrupt" : "task",
					bytes ? pool_printf("%s %s", how, plural(bytes, "byte")) :
						"is unchanged",
					commas(record_depth(pair->old)),
					commas(record_depth(pair->new)))));
	if (pair->discount)
		fprintf(out, "  not counting %s in %s, which holds the random system call offset\n",
			signed_commas(pair->discount), pair->entry->function);
	if (tolerance != UNKNOWN)
		fprintf(out, "  %s of %s\n", pair->growth > tolerance ?
			paint(RED, "OVER TOLERANCE") : paint(GREEN, "Within tolerance"),
			plural(tolerance, "byte"));
}

void print_diff_text(FILE *out, const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->nr_pairs; i++)
		print_growth(out, &comparison->pairs[i], comparison->tolerance);
	for (size_t i = 0; i < comparison->notes.count; i++)
		print_note(out, CYAN, "Note:", comparison->notes.at[i]);

	for (size_t i = 0; i < comparison->nr_pairs; i++) {
		const struct pair *pair = &comparison->pairs[i];

		if (pair->nr_changes)
			fprintf(out, "\nold: %s\nnew: %s\n", record_verdict(pair->old),
				record_verdict(pair->new));
		for (size_t j = 0; j < pair->nr_changes; j++) {
			const struct change *change = &pair->changes[j];

			if (!j || change->kind != change[-1].kind)
				print_heading(out, pool_printf("What %s", change_names[change->kind]));
			print_change(out, change);
		}
	}
}
