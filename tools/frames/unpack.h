/* SPDX-License-Identifier: GPL-2.0 */
/* Open an ELF file, whatever it was compressed with. */
#ifndef STACKHOG_FRAMES_UNPACK_H
#define STACKHOG_FRAMES_UNPACK_H

#include <libelf.h>

/* Changes to the result do not reach the file. On failure @why can follow "PATH: ". */
Elf *unpack_elf(const char *path, const char **why);

#endif
