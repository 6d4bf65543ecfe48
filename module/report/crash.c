// SPDX-License-Identifier: GPL-2.0
/*
 * Log the fullest record after an oops or a panic. An overflow can show as any kind
 * of oops, and one big frame can cause it from far below warn_percent, so every
 * crash gets the record.
 *
 * Context: the notifiers run in a crash, so they take no lock and do not sleep.
 */

#include <linux/kdebug.h>

#include "base/code_ranges.h"
#include "base/percpu.h"
#include "capture/deepest.h"
#include "capture/read_stack.h"
#include "report/crash.h"
#include "report/warnings.h"
#include "resolve/tables.h"

/*
 * ftrace makes a trampoline for each hook on some architectures, and gives it no
 * name that a backtrace could print. A module cannot give it one, but can say where
 * it is. Once is enough, though an oops may turn into a panic.
 */
static void log_trampolines(void)
{
	static bool logged;
	unsigned int i;

	if (logged && !compat_printk_may_drop())
		return;
	logged = true;
	for (i = 0; i < NR_TRAMPOLINES; i++) {
		const struct extent *range = trampoline_range(i);

		if (range->size)
			pr_warn("a bare address from %#lx to %#lx is ftrace's trampoline to our hook\n",
				range->start, range->start + range->size);
	}
}

static void log_crash(void)
{
	static char line[LOG_LINE_BYTES];
	static atomic_t busy;
	static u64 logged;
	const struct table *table;
	struct output out;

	if (!READ_ONCE(warn_percent) || atomic_xchg(&busy, 1))
		return;
	output_to_log(&out, line);
	log_trampolines();
	rcu_read_lock();
	table = table_of_fullest(deepest, IRQ_SLOT + 1);
	/* An oops may turn into a panic, which need not repeat the table. */
	if (table && (table->origin.time != logged || compat_printk_may_drop())) {
		logged = table->origin.time;
		log_table(&out, table, "deepest stack before the crash");
	}
	rcu_read_unlock();
	/* Pairs with the xchg above, on the next CPU that crashes. */
	atomic_set_release(&busy, 0);
}

static int on_die(struct notifier_block *block, unsigned long reason, void *data)
{
	if (reason == DIE_OOPS)
		log_crash();
	return NOTIFY_DONE;
}

/* A stack overflow on arm64 panics without an oops. */
static int on_panic(struct notifier_block *block, unsigned long reason, void *data)
{
	/* A CPU may have been stopped with the store lock held. */
	cpus_pause();
	log_crash();
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = { .notifier_call = on_die };
static struct notifier_block panic_notifier = { .notifier_call = on_panic };

int crash_init(void)
{
	int err = register_die_notifier(&die_notifier);

	if (err)
		return err;
	err = atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	if (err)
		unregister_die_notifier(&die_notifier);
	return err;
}

void crash_exit(void)
{
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	unregister_die_notifier(&die_notifier);
}
