/* SPDX-License-Identifier: GPL-2.0 */
/* Follow tasks as they switch, change their names and die. */
#ifndef STACKHOG_TASK_EVENTS_H
#define STACKHOG_TASK_EVENTS_H

int task_events_init(void);
void task_events_exit(void);

#endif
