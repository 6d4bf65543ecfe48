/* SPDX-License-Identifier: GPL-2.0 */
/* Undo what happened to a text between the kernel and the user's file. */
#ifndef STACKHOG_PASTE_MEND_H
#define STACKHOG_PASTE_MEND_H

/* Return @text as the kernel printed it, with "\n" between lines. It is overwritten. */
char *paste_mend(char *text);

#endif
