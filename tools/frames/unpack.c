// SPDX-License-Identifier: GPL-2.0
/* Open an ELF file, whatever it was compressed with. */
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frames/unpack.h"

Elf *unpack_elf(const char *path, const char **why)
{
	/* A FIFO with no writer must not block. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat st;
	Elf *elf = NULL;

	elf_version(EV_CURRENT);
	if (fd < 0 || fstat(fd, &st)) {
		*why = strerror(errno);
	} else if (!S_ISREG(st.st_mode)) {
		*why = "it is not a regular file";
	} else {
		*why = "it is not a module or a vmlinux, or it is damaged";
		elf = dwelf_elf_begin(fd);
	}
	if (elf_kind(elf) == ELF_K_ELF) {
		/* This fails harmlessly for what was unpacked, which is in memory already. */
		elf_cntl(elf, ELF_C_FDREAD);
	} else {
		elf_end(elf);
		elf = NULL;
	}
	if (fd >= 0)
		close(fd);
	return elf;
}
