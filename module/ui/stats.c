// SPDX-License-Identifier: GPL-2.0
/*
 * The contents of the stats file.
 *
 * Context: process, without the mutex.
 */

#include "attach/hooks.h"
#include "base/percpu.h"
#include "capture/deepest.h"
#include "resolve/tables.h"
#include "ui/stats.h"

static size_t memory_bytes(void)
{
	return compat_module_size(THIS_MODULE) + deepest->size + tables_memory() + cpus_memory() +
	       modules_memory() + hooks_memory();
}

static void show_stats(struct output *out, const void *unused)
{
	static const char *const missed[NR_COUNTERS] = {
		[MISSED_NMI] = "nmi",
		[MISSED_OTHER_STACK] = "other_stack",
		[MISSED_RCU] = "rcu",
		[MISSED_IN_HOOK] = "in_hook",
	};
	unsigned int i;

	assert_locked();
	output_line(out, "captures %lu", cpus_count(CAPTURES));
	output_line(out, "memory_bytes %zu", memory_bytes());
	for (i = MISSED_NMI; i < NR_COUNTERS; i++)
		output_line(out, "missed_%s %lu", missed[i], cpus_count(i));
}

int snapshot_stats(struct snapshot *snapshot)
{
	return snapshot_text(snapshot, SZ_2K, show_stats, NULL);
}
