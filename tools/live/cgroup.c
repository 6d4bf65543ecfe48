// SPDX-License-Identifier: GPL-2.0
/* Find cgroups, and make one for a run. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "live/cgroup.h"
#include "live/module_files.h"
#include "util/message.h"
#include "util/read_file.h"

/* A process that is exiting or forking can keep a cgroup busy for a moment. */
#define REMOVE_TRIES	20
#define REMOVE_WAIT_US	50000

static const char *own_folder, *parent_folder;

static const char *mount_point(void)
{
	FILE *mounts = setmntent(proc_file("self/mounts"), "re");
	const char *found = NULL;
	struct mntent *entry;

	if (!mounts)
		return NULL;
	while (!found && (entry = getmntent(mounts)))
		if (!strcmp(entry->mnt_type, "cgroup2"))
			found = pool_printf("%s", entry->mnt_dir);
	endmntent(mounts);
	return found;
}

const char *cgroup_name(const char *path)
{
	const char *root = mount_point(), *rest = root ? after_prefix(path, root) : NULL;

	if (rest && (!*rest || *rest == '/'))
		path = rest;
	return *path == '/' ? path : pool_printf("/%s", path);
}

unsigned long long cgroup_id(const char *name)
{
	const char *root = mount_point();
	struct stat st;

	return root && !stat(pool_printf("%s%s", root, name), &st) ? st.st_ino : 0;
}

/* This gives "" for the root, so that "/child" can be added to any result. */
static const char *current_cgroup(void)
{
	size_t len;
	const char *text = read_file(proc_file("self/cgroup"), &len);
	struct strings lines = strings_split(text ?: "", "\n");

	for (size_t i = 0; i < lines.count; i++) {
		const char *name = after_prefix(lines.at[i], "0::");

		if (name && strcmp(name, "/"))
			return name;
	}
	return "";
}

/* It goes below our own, so that the limits of a CI job still hold for the command. */
const char *own_cgroup_make(void)
{
	const char *root = mount_point(), *parent = current_cgroup();
	const char *name = pool_printf("%s/stackhog-%d", parent, (int)getpid()), *folder;

	if (!root) {
		fail("--own needs cgroup v2; run \"sudo mount -t cgroup2 none %s/fs/cgroup\"",
		     sysfs());
		return NULL;
	}
	folder = pool_printf("%s%s", root, name);
	if (mkdir(folder, 0755)) {
		fail("cannot make the cgroup %s: %s", folder, strerror(errno));
		return NULL;
	}
	own_folder = folder;
	parent_folder = pool_printf("%s%s", root, parent);
	return name;
}

static const char *procs_file(const char *folder)
{
	return pool_printf("%s/cgroup.procs", folder);
}

static bool move_process(const char *pid, const char *folder)
{
	FILE *procs = fopen(procs_file(folder), "ae");

	if (!procs)
		return false;
	fprintf(procs, "%s\n", pid);
	return !fclose(procs);
}

bool own_cgroup_enter(void)
{
	return move_process(pool_printf("%d", (int)getpid()), own_folder);
}

static int remove_one(const char *path, __always_unused const struct stat *st, int type,
		      __always_unused struct FTW *where)
{
	struct strings pids;
	size_t len;

	if (type != FTW_DP)
		return 0;
	pids = strings_split(read_file(procs_file(path), &len) ?: "", "\n");
	for (size_t i = 0; i < pids.count; i++)
		move_process(pids.at[i], parent_folder);
	return rmdir(path);
}

/* The command may have made cgroups of its own below the run's. */
void own_cgroup_remove(void)
{
	for (int tries = 1; own_folder; tries++) {
		if (!nftw(own_folder, remove_one, 16, FTW_DEPTH | FTW_PHYS) || errno == ENOENT)
			break;
		if (errno != EBUSY || tries == REMOVE_TRIES) {
			notice("cannot remove the cgroup %s: %s", own_folder, strerror(errno));
			break;
		}
		usleep(REMOVE_WAIT_US);
	}
	own_folder = NULL;
}
