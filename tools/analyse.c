// SPDX-License-Identifier: GPL-2.0
/* Totals, recursion and inconsistencies in one record. */
#include <ctype.h>
#include <string.h>

#include "analyse.h"

/* The longest turn that is looked for. A level of tunnelling takes about 20. */
#define MAX_TURN	128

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

static int by_name(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return strcmp(a->name, b->name) ?:
	       compare_numbers(b->bytes, a->bytes) ?:
	       compare_numbers(a->largest->row, b->largest->row);
}

static int by_size(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return compare_numbers(b->bytes, a->bytes) ?:
	       compare_numbers(a->largest->row, b->largest->row);
}

static const char *group_name(const struct frame *frame, enum group_by by)
{
	if (by == BY_MODULE)
		return frame->module ?: KERNEL_NAME;
	return by == BY_SYMBOL ? symbol_name(frame) : source_name(frame);
}

struct groups group_frames(const struct record *record, enum group_by by)
{
	struct group *all = pool_alloc(record->nr_frames * sizeof(*all));
	size_t count = 1;

	for (size_t i = 0; i < record->nr_frames; i++) {
		const struct frame *frame = &record->frames[i];

		all[i] = (struct group){ group_name(frame, by), frame, frame->size, 1 };
	}
	sort(all, record->nr_frames, sizeof(*all), by_name);

	for (size_t i = 1; i < record->nr_frames; i++) {
		if (strcmp(all[i].name, all[count - 1].name)) {
			all[count++] = all[i];
		} else {
			all[count - 1].bytes += all[i].bytes;
			all[count - 1].frames++;
		}
	}
	return (struct groups){ all, count };
}

struct groups groups_by_size(const struct record *record, enum group_by by)
{
	struct groups groups = group_frames(record, by);

	sort(groups.at, groups.count, sizeof(*groups.at), by_size);
	return groups;
}

struct gap gap_after(const struct record *record, size_t i)
{
	const struct frame *frame = &record->frames[i];
	struct gap gap = { .rows = UNKNOWN, .bytes = frame->depth - frame->size };

	if (i + 1 < record->nr_frames) {
		gap.rows = frame[1].row - frame->row - 1;
		gap.bytes -= frame[1].depth;
	} else if (record->entries != UNKNOWN) {
		gap.rows = record->entries - frame->row - 1;
	}
	gap.present = gap.rows == UNKNOWN ? gap.bytes > 0 : gap.rows > 0;
	return gap;
}

bool frame_adds_up(const struct record *record, size_t i)
{
	struct gap gap = gap_after(record, i);

	return gap.present ? gap.bytes >= 0 : !gap.bytes;
}

struct strings frame_flags(const struct record *record, size_t i)
{
	struct strings flags = {};

	if (record->frames[i].size < 0)
		strings_add(&flags, "negative size");
	if (!frame_adds_up(record, i))
		strings_add(&flags, "does not add up");
	return flags;
}

/*
 * Number the frames so that those which may be folded together are equal.
 * Offsets are ignored, since the last turn leaves by another call than the
 * rest. A row with anything wrong equals no other, so that it stays in view.
 */
static long long *fold_keys(const struct record *record)
{
	long long *keys = pool_alloc(record->nr_frames * sizeof(*keys));

	for (size_t i = 0; i < record->nr_frames; i++) {
		const struct frame *frame = &record->frames[i];

		keys[i] = -1 - (long long)i;
		if (frame_flags(record, i).count || gap_after(record, i).present ||
		    !strcmp(source_name(frame), NO_SYMBOL))
			continue;

		keys[i] = i;
		for (size_t back = 1; back <= i && back <= MAX_TURN; back++) {
			const struct frame *other = frame - back;

			if (keys[i - back] >= 0 && other->size == frame->size &&
			    !strcmp(other->function, frame->function) &&
			    !compare_strings(other->module, frame->module)) {
				keys[i] = keys[i - back];
				break;
			}
		}
	}
	return keys;
}

struct cycles find_cycles(const struct record *record)
{
	/* For each length of turn, the first frame found to differ from the next turn's. */
	size_t differs[MAX_TURN + 1] = {};
	const long long *keys = fold_keys(record);
	size_t n = record->nr_frames;
	struct cycles cycles = {};

	for (size_t i = 0; i < n;) {
		struct cycle best = { .start = i };

		for (size_t len = 1; len <= MAX_TURN && i + 2 * len <= n; len++) {
			size_t j = differs[len] > i ? differs[len] : i, turns;

			/* Resuming where the last search stopped keeps this linear. */
			while (j + len < n && keys[j] == keys[j + len])
				j++;
			differs[len] = j;

			turns = 1 + (j - i) / len;
			if ((turns - 1) * len >= 2 && turns * len > best.turns * best.frames) {
				best.frames = len;
				best.turns = turns;
			}
		}

		for (size_t j = 0; j < best.frames; j++)
			best.bytes += record->frames[i + j].size;
		if (best.turns)
			*append(cycles.at, cycles.count) = best;
		i += best.turns * best.frames ?: 1;
	}
	return cycles;
}

const struct frame *syscall_entry(const struct record *record)
{
	/* The callers of add_random_kstack_offset(), and what they get inlined into. */
	static const char *const entries[] = {
		"do_syscall_64", "do_int80_emulation", "int80_emulation",	/* x86 */
		"do_int80_syscall_32", "__do_fast_syscall_32", "do_fast_syscall_32",
		"invoke_syscall", "el0_svc_common",				/* arm64 */
		"do_trap_ecall_u",						/* riscv */
		"system_call_exception",					/* powerpc */
		"__do_syscall",							/* s390 */
		"do_syscall",							/* loongarch */
	};

	for (size_t i = 0; i < record->nr_frames; i++) {
		const char *name = source_name(&record->frames[i]);

		for (size_t j = 0; j < ARRAY_SIZE(entries); j++)
			if (!record->frames[i].module && !strcmp(name, entries[j]))
				return &record->frames[i];
	}
	return NULL;
}
