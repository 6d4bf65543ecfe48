/* SPDX-License-Identifier: GPL-2.0 */
/* The settings, each of which is both a file and a module parameter. */
#ifndef STACKHOG_SETTINGS_H
#define STACKHOG_SETTINGS_H

#include "patterns.h"
#include "sink.h"

/* The most that one write may hold. */
#define MAX_WRITE MAX_PATTERN_BYTES

struct setting {
	const char *name;
	/* All under the control lock. @text is trimmed, and may be written to. */
	int (*set)(const struct setting *setting, char *text);
	int (*add)(const struct setting *setting, char *text);
	void (*show)(struct sink *sink);
	bool may_be_empty;
};

/* Ends with NULL. */
extern const struct setting *const settings[];

int settings_start(void);
void settings_stop(void);
size_t settings_memory(void);
int settings_permitted(void);
int setting_write(const struct setting *setting, char *text, bool add);
void setting_read(const struct setting *setting, struct sink *sink);

#endif
