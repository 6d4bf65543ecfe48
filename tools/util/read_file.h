/* SPDX-License-Identifier: GPL-2.0 */
/* Read a whole file into memory, up to the limit on inputs. */
#ifndef STACKHOG_UTIL_READ_FILE_H
#define STACKHOG_UTIL_READ_FILE_H

#include <stddef.h>

#define MAX_INPUT_MIB	64

/* Both return the bytes with a NUL after them, or NULL with errno set. */
char *read_all(int fd, size_t *len);
char *read_file(const char *path, size_t *len);

#endif
