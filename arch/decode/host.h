/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The few kernel types and helpers that the decoders use, for a build outside
 * the kernel.
 *
 * Context: a program on any host.
 */
#ifndef STACKHOG_DECODE_HOST_H
#define STACKHOG_DECODE_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t s8;
typedef uint8_t u8;
typedef int16_t s16;
typedef uint16_t u16;
typedef int32_t s32;
typedef uint32_t u32;
typedef int64_t s64;
typedef uint64_t u64;

/* This is wide enough for every instruction set, whatever the host's own width. */
typedef uint64_t code_addr_t;

#ifndef BIT
#define BIT(n)		(1UL << (n))
#endif
#ifndef __always_unused
#define __always_unused	__attribute__((__unused__))
#endif
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#endif

static inline unsigned int hweight32(u32 word)
{
	return __builtin_popcount(word);
}

static inline u32 ror32(u32 word, unsigned int shift)
{
	return word >> (shift & 31) | word << (-shift & 31);
}

/* Bit @index of @value is its sign. */
static inline s32 sign_extend32(u32 value, int index)
{
	return (s32)(value << (31 - index)) >> (31 - index);
}

#endif
