/* SPDX-License-Identifier: GPL-2.0 */
/* Turn the writes to one open file into changes of its setting. */
#ifndef STACKHOG_WRITES_H
#define STACKHOG_WRITES_H

#include <linux/mutex.h>

#include "ui/settings.h"

struct writer {
	const struct setting *setting;
	struct mutex lock;	/* covers the rest, since threads may share the file */
	char *held;		/* the start of a word that a write may have cut */
	bool add;		/* what comes next adds to a list */
	bool written;		/* a value has been set */
	bool empties;		/* closing the file now empties the setting */
};

void writer_open(struct writer *writer, const struct setting *setting, const struct file *file);
ssize_t writer_write(struct writer *writer, const char __user *from, size_t count);
int writer_flush(struct writer *writer);
void writer_close(struct writer *writer);

#endif
