/* SPDX-License-Identifier: GPL-2.0 */
/* Change the module's settings for a while, and be sure to change them back. */
#ifndef STACKHOG_LIVE_BORROW_H
#define STACKHOG_LIVE_BORROW_H

#include <stdbool.h>

/* With @leave_off, tracing is put "back" to off, whatever it is now. */
int settings_save(bool leave_off);
/* Start tracing. A NULL @through or @filter means everywhere. */
int settings_apply(const char *through, const char *filter);
int settings_restore(void);

#endif
