/* SPDX-License-Identifier: GPL-2.0 */
/* The rows that somebody cut out of a recursion. */
#ifndef STACKHOG_MODEL_ELISION_H
#define STACKHOG_MODEL_ELISION_H

#include "model/trace.h"

/*
 * Return @record with rows put into each gap that can only have held more turns
 * of a recursion. They are marked as inferred. With no such gap, this is @record.
 */
const struct record *fill_elisions(const struct record *record);

#endif
