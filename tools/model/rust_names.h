/* SPDX-License-Identifier: GPL-2.0 */
/* Rust's symbols, as they are spelled in the source. */
#ifndef STACKHOG_MODEL_RUST_NAMES_H
#define STACKHOG_MODEL_RUST_NAMES_H

#include "model/trace.h"

/* Demangle every name in @trace. Look up what binaries say first, since that needs the symbols. */
void demangle_trace(struct trace *trace);

#endif
