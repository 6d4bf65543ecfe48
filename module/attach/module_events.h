/* SPDX-License-Identifier: GPL-2.0 */
/* Follow modules as they come and go. */
#ifndef STACKHOG_MODULE_EVENTS_H
#define STACKHOG_MODULE_EVENTS_H

int module_events_init(void);
void module_events_exit(void);

#endif
