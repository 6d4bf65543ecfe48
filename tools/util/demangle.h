/* SPDX-License-Identifier: GPL-2.0 */
/* Rust's symbols, as they are spelled in the source. */
#ifndef STACKHOG_UTIL_DEMANGLE_H
#define STACKHOG_UTIL_DEMANGLE_H

/* Return the printable Rust path that @symbol stands for, or else @symbol itself. */
const char *demangle(const char *symbol);

#endif
