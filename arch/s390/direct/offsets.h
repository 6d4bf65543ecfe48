/* SPDX-License-Identifier: GPL-2.0 */
/* s390x: what the trampoline needs and asm-offsets.h may lack. ../stackhog_arch.h checks it. */
#ifndef STACKHOG_S390_OFFSETS_H
#define STACKHOG_S390_OFFSETS_H

#define LOWCORE_PERCPU_OFFSET 0x3b8

#endif
