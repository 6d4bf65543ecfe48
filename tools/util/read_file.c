// SPDX-License-Identifier: GPL-2.0
/* Read a whole file into memory, up to the limit on inputs. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/pool.h"
#include "util/read_file.h"

#define MAX_INPUT_BYTES	((size_t)MAX_INPUT_MIB << 20)

char *read_all(int fd, size_t *len)
{
	size_t capacity = 0;
	char *buf = NULL, *text = NULL;
	ssize_t n;

	*len = 0;
	do {
		if (*len == capacity) {
			/* One byte past the limit is enough to refuse the rest. */
			capacity += capacity < MAX_INPUT_BYTES ? capacity ?: 4096 : 1;
			buf = must(realloc(buf, capacity));
		}
		n = read(fd, buf + *len, capacity - *len);
		if (n > 0)
			*len += n;
	} while (n > 0 && *len <= MAX_INPUT_BYTES);

	if (n > 0)
		errno = EFBIG;
	else if (!n)
		text = pool_strndup(buf, *len);
	free(buf);
	return text;
}

char *read_file(const char *path, size_t *len)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *text;

	if (fd < 0)
		return NULL;
	text = read_all(fd, len);
	close(fd);
	return text;
}
