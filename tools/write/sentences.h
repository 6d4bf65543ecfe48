/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences that the formats have in common. */
#ifndef STACKHOG_WRITE_SENTENCES_H
#define STACKHOG_WRITE_SENTENCES_H

#include "model/recursion.h"

/* Who, how deep, and how much is left. */
const char *record_verdict(const struct record *record);
/* Context, CPU, time and the like. */
const char *record_circumstances(const struct record *record);
/* What the records may have failed to see. */
struct strings trace_notes(const struct trace *trace);

const char *cycle_summary(const struct cycle *cycle);

#endif
