/* SPDX-License-Identifier: GPL-2.0 */
/* Change the module's settings for a while, and be sure to change them back. */
#ifndef STACKHOG_LIVE_BORROW_H
#define STACKHOG_LIVE_BORROW_H

#include <stdbool.h>

/* What a run is to record. A string is NULL unless the user has given it. */
struct scope {
	const char *through;
	const char *filter;
	const char *paths;
	const char *cgroup;
	const char *hook;
	bool needs_joins;
};

/* With @leave_off, tracing is put "back" to off, whatever it is now. */
int settings_save(bool leave_off);
/* Start tracing. */
int settings_apply(const struct scope *scope);
/* This also removes the cgroup that was made for the run. */
int settings_restore(void);

#endif
