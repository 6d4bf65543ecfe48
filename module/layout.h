/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_LAYOUT_H
#define STACKHOG_LAYOUT_H

#include "symbols.h"

struct layout {
	unsigned int size;	/* bytes that the function holds */
	bool linked;		/* see struct instruction */
	unsigned int link;	/* from the frame's top down to what links it */
};

bool layout_at(const struct extent *function, unsigned long address, struct layout *layout);
bool layout_of_call(const struct extent *function, unsigned long address, struct layout *layout);
bool layout_without_symbol(unsigned long address, struct layout *layout);

#endif
