/* SPDX-License-Identifier: GPL-2.0 */
/* The cgroup v2 hierarchy, and the cgroup that --own makes in it. */
#ifndef STACKHOG_LIVE_CGROUP_H
#define STACKHOG_LIVE_CGROUP_H

#include <stdbool.h>

/* Return @path as the module takes it, even if it was given with the mount point. */
const char *cgroup_name(const char *path);
/* Return what tells a cgroup from a later one of the same name, or 0 if it is not there. */
unsigned long long cgroup_id(const char *name);

/* Make the run's cgroup. Return its name, or NULL after saying why not. */
const char *own_cgroup_make(void);
/* Move the calling process into it. This returns false with errno set. */
bool own_cgroup_enter(void);
/* Remove it, if it was made. Processes that are still in it move to its parent. */
void own_cgroup_remove(void);

#endif
