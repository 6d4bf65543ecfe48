/* SPDX-License-Identifier: GPL-2.0 */
/* Write numbers so that people can read them. */
#ifndef STACKHOG_UTIL_NUMBERS_H
#define STACKHOG_UTIL_NUMBERS_H

const char *commas(long long n);			/* "1,856" */
const char *signed_commas(long long n);			/* "+1,856" */
const char *plural(long long n, const char *noun);	/* "7 turns" */
const char *percent(long long part, long long whole);	/* "14%" */

#endif
