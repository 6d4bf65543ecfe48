/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader has to know about a trace, and what to do about it. */
#ifndef STACKHOG_WRITE_NOTES_H
#define STACKHOG_WRITE_NOTES_H

#include "model/trace.h"

#define NO_VERDICT	"NO VERDICT:"

/* Return the reasons why this trace cannot pass a gate. */
struct strings trace_blindness(const struct trace *trace);
struct strings trace_notes(const struct trace *trace);
const char *offset_note(const struct trace *trace, const struct frame *entry);

#endif
