// SPDX-License-Identifier: GPL-2.0
/*
 * .ARM.exidx, the unwind table of 32-bit Arm. A function's entry is a short
 * program that takes its frame down, and the frame is what that program pops.
 */
#include "util/pool.h"

#include "frames/depths.h"

#define ENTRY_BYTES	8
#define CANNOT_UNWIND	1
#define COMPACT		0x80000000U
#define FINISH		0xb0

struct program {
	const u8 *words;
	size_t next, length;	/* in bytes */
};

/* The first byte of a word is its most significant one. */
static unsigned int take(struct program *program)
{
	return program->next < program->length ? program->words[program->next++ ^ 3] : FINISH;
}

static int take_large_step(struct program *program)
{
	unsigned int words = 0, byte = 0x80;

	for (unsigned int shift = 0; shift < 21 && (byte & 0x80); shift += 7) {
		byte = take(program);
		words |= (byte & 0x7f) << shift;
	}
	return byte & 0x80 ? DEPTH_UNTOLD : (int)(0x204 + 4 * words);
}

/* The bytes that one operation pops. Those that use a frame pointer tell nothing. */
static int popped_by(struct program *program, unsigned int operation)
{
	unsigned int registers;

	switch (operation) {
	case 0x00 ... 0x3f:
		return 4 * (operation + 1);
	case 0x80 ... 0x8f:	/* any of r4 to r15, where bit 9 is sp */
		registers = (operation & 15) << 8 | take(program);
		return registers && !(registers & BIT(9)) ? 4 * (int)hweight32(registers) :
		       DEPTH_UNTOLD;
	case 0xa0 ... 0xaf:	/* a run from r4, and perhaps lr */
		return 4 * ((operation & 7) + 1 + !!(operation & 8));
	case 0xb1:		/* any of r0 to r3 */
		return 4 * hweight32(take(program));
	case 0xb2:
		return take_large_step(program);
	case 0xc8 ... 0xc9:	/* VFP registers */
		return 8 * ((take(program) & 15) + 1);
	case 0xd0 ... 0xd7:
		return 8 * ((operation & 7) + 1);
	}
	return DEPTH_UNTOLD;
}

/* @room is how many bytes there are at @words. */
static int run(const u8 *words, u64 room)
{
	struct program program = { .words = words, .length = 4 };
	unsigned int operation, personality = take(&program);
	int depth = 0;

	if (personality == 0x81 || personality == 0x82)
		program.length += 4 * take(&program);
	else if (personality != 0x80)
		return DEPTH_UNTOLD;
	if (program.length > room)
		return DEPTH_UNTOLD;

	while ((operation = take(&program)) != FINISH) {
		int bytes = popped_by(&program, operation);

		if (bytes < 0 || __builtin_add_overflow(depth, bytes, &depth))
			return DEPTH_UNTOLD;
	}
	return depth;
}

/* Where the 31-bit offset at @offset of @section leads. */
static u32 follow(const struct image *image, const struct section *section, size_t offset)
{
	return section->header.sh_addr + offset +
	       sign_extend32(image_number(image, section->bytes + offset, 4), 30);
}

static bool holds(const struct section *section, u32 address)
{
	return section && (section->header.sh_flags & SHF_ALLOC) &&
	       address >= section->header.sh_addr &&
	       address - section->header.sh_addr + 4 <= section->header.sh_size;
}

/* A program that does not fit in its entry is in another section, often the same as last time. */
static int run_at(const struct image *image, struct section **last, u32 address)
{
	u64 offset;

	for (size_t i = 1; i < image->nr_sections && !holds(*last, address); i++)
		*last = &image->sections[i];
	if (!holds(*last, address) || !section_load(image, *last))
		return DEPTH_UNTOLD;
	offset = address - (*last)->header.sh_addr;
	return run((*last)->bytes + offset, (*last)->header.sh_size - offset);
}

static void read_index(const struct image *image, struct section *index, struct depths *depths)
{
	struct section *programs = NULL;

	for (size_t at = 0; at + ENTRY_BYTES <= index->header.sh_size; at += ENTRY_BYTES) {
		u32 word = image_number(image, index->bytes + at + 4, 4);

		if (word != CANNOT_UNWIND)
			*append(depths->at, depths->count) = (struct depth){
				.address = follow(image, index, at) & ~1U,
				.bytes = word & COMPACT ? run(index->bytes + at + 4, 4) :
					 run_at(image, &programs, follow(image, index, at + 4)),
			};
	}
}

static void *open_exidx(const struct image *image)
{
	struct depths *depths = pool_alloc(sizeof(*depths));

	/* Other architectures give this section type other meanings. */
	for (size_t i = 1; image->machine->number == EM_ARM && i < image->nr_sections; i++) {
		struct section *section = &image->sections[i];

		if (section->header.sh_type == SHT_ARM_EXIDX && section_load(image, section) &&
		    section->exact)
			read_index(image, section, depths);
	}
	depths_sort(depths);
	return depths->count ? depths : NULL;
}

/* A function without an entry of its own may be assembly that has none, so it gets no answer. */
static int depth_at(void *table, u64 address, u64 *end)
{
	const struct depth *entry = depths_find(table, address, end);

	*end = UINT64_MAX;
	return entry && entry->address == address ? entry->bytes : DEPTH_UNTOLD;
}

const struct table_kind exidx_tables = {
	.name = "exidx", .open = open_exidx, .depth_at = depth_at, .body_only = true,
};
