/* SPDX-License-Identifier: GPL-2.0 */
/* The exit statuses. */
#ifndef STACKHOG_UTIL_STATUS_H
#define STACKHOG_UTIL_STATUS_H

enum status {
	STATUS_OK,
	STATUS_OVER,		/* over the budget or the tolerance */
	STATUS_ERROR,		/* bad usage, bad input, no tracer, or no verdict */
	STATUS_COMMAND,		/* the measured command failed */
};

#endif
