/* SPDX-License-Identifier: GPL-2.0 */
/* Macros that kernel code takes for granted. */
#ifndef STACKHOG_UTIL_MACROS_H
#define STACKHOG_UTIL_MACROS_H

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

#define __always_unused	__attribute__((__unused__))

#ifndef __printf
#define __printf(a, b)	__attribute__((__format__(printf, a, b)))
#endif

#endif
