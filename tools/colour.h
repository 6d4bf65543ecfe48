/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_COLOUR_H
#define STACKHOG_COLOUR_H

enum colour { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW, CYAN };

/* Turn colour on if stdout is a terminal whose user wants it. */
void colour_init(void);

const char *paint(enum colour colour, const char *s);

#endif
