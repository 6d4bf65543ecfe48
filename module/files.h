/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STACKHOG_FILES_H
#define STACKHOG_FILES_H

int files_create(void);
void files_remove(void);

#endif
