// SPDX-License-Identifier: GPL-2.0
/*
 * Put a question to a decoder about the raw code on standard input, which starts at address 0.
 *
 *	decode_probe ISA lengths			where each instruction starts
 *	decode_probe ISA size LENGTH			frame_size()
 *	decode_probe ISA at LENGTH OFFSET		frame_size_at()
 *	decode_probe ISA jumps LENGTH TARGET		code_jumps_to()
 *	decode_probe s390x chain LENGTH OFFSET		s390x_unstored_chain()
 */
#include <stdio.h>
#include <stdlib.h>

#include "decode/isa.h"

static u8 text[16 << 20];
static size_t text_size;

static bool read_text(const struct code *code, code_addr_t address, void *to, size_t size)
{
	return address < text_size && size <= text_size - address &&
	       memcpy(to, text + address, size);
}

static void print_lengths(const struct code *code)
{
	struct decoder decoder = {};

	for (size_t address = 0; address < text_size;) {
		struct instruction insn = {};

		if (!code->isa->decode(code, address, &decoder, &insn))
			return;
		printf("%zu\n", address);
		address += insn.length;
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		const struct isa *isa;
	} isas[] = {
		{ "x86_64", &isa_x86_64 }, { "arm64", &isa_arm64 }, { "riscv64", &isa_riscv64 },
		{ "ppc64le", &isa_ppc64le }, { "armhf", &isa_arm }, { "microblaze", &isa_microblaze },
		{ "i386", &isa_i386 }, { "s390x", &isa_s390x },
	};
	struct code code = { .read = read_text };

	for (size_t i = 0; i < ARRAY_SIZE(isas); i++)
		if (!strcmp(argv[1], isas[i].name))
			code.isa = isas[i].isa;
	text_size = fread(text, 1, sizeof(text), stdin);

	if (!strcmp(argv[2], "lengths"))
		print_lengths(&code);
	else if (!strcmp(argv[2], "size"))
		printf("%d\n", frame_size(&code, 0, atoi(argv[3])));
	else if (!strcmp(argv[2], "at"))
		printf("%d\n", frame_size_at(&code, 0, atoi(argv[3]), atoi(argv[4])));
	else if (!strcmp(argv[2], "chain"))
		printf("%d\n", s390x_unstored_chain(&code, atoi(argv[4])));
	else
		printf("%d\n", code_jumps_to(&code, 0, atoi(argv[3]), atoi(argv[4]), 0));
	return 0;
}
