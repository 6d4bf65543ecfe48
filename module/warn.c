// SPDX-License-Identifier: GPL-2.0
/*
 * Records in the kernel log: those past warn_percent, and the fullest at a crash.
 *
 * A capture only sets a flag, which a work item polls. Waking anything, even
 * through irq_work, would put an interrupt on the stack that is nearly full.
 */

#include <linux/kdebug.h>
#include <linux/ratelimit.h>
#include <linux/workqueue.h>

#include "control.h"
#include "hook.h"
#include "records.h"
#include "report.h"
#include "warn.h"

#define POLL_INTERVAL	(HZ / 4)
#define LINE_BYTES	(KSYM_SYMBOL_LEN + 128)

unsigned int warn_percent = 90;

static int pending;
static bool polling;
static DEFINE_RATELIMIT_STATE(limit, 5 * HZ, 3);

bool warn_is_due(const struct record *record)
{
	unsigned int percent = READ_ONCE(warn_percent);
	unsigned int filled = record->stack_size - record->headroom;

	return percent && (record->damaged || filled * 100 >= record->stack_size * percent);
}

void warn_later(void)
{
	/* Pairs with the xchg() in warn_flush(), which must then find the record. */
	smp_store_release(&pending, true);
}

static void log_table(struct sink *sink, const struct table *table, const char *occasion)
{
	const struct record *record = table->record;

	sink_printf(sink, KBUILD_MODNAME ": %s: ", occasion);
	sink_escaped(sink, record->comm.text);
	sink_printf(sink, " used %u of %u bytes of %s stack, %d left\n", record->depth,
		    record->stack_size, record->stack == IRQ_STACK ? "an interrupt" : "its",
		    record->headroom);
	report_table(sink, table);
}

/* Log what is due, the fullest first. What the rate limit holds back stays due. */
void warn_flush(void)
{
	static char line[LINE_BYTES];
	struct sink sink = LOG_SINK(line);

	if (!xchg(&pending, false))
		return;
	records_settle();

	for (;;) {
		struct table *due = NULL;
		unsigned int slot;

		for (slot = 0; slot <= IRQ_SLOT; slot++) {
			struct table *table = records_table(slot);

			if (table && table->record->warn &&
			    (!due || table->record->headroom < due->record->headroom))
				due = table;
		}
		if (!due || !warn_percent)
			return;
		if (!__ratelimit(&limit)) {
			warn_later();
			return;
		}
		due->record->warn = false;
		log_table(&sink, due, "deep stack");
	}
}

static void poll(struct work_struct *work)
{
	if (READ_ONCE(pending)) {
		control_lock();
		warn_flush();
		control_unlock();
	}
	if (READ_ONCE(polling) || READ_ONCE(pending))
		queue_delayed_work(system_power_efficient_wq, to_delayed_work(work), POLL_INTERVAL);
}

static DECLARE_DELAYED_WORK(poller, poll);

/* Poll only while there can be new records. */
void warn_watch(bool enabled)
{
	WRITE_ONCE(polling, enabled);
	queue_delayed_work(system_power_efficient_wq, &poller, POLL_INTERVAL);
}

/*
 * An overflow can show as any kind of oops, and one big frame can cause it from
 * far below warn_percent, so every crash gets the record.
 */
static void log_crash(void)
{
	static char line[LINE_BYTES];
	static atomic_t busy;
	static u64 logged;
	struct sink sink = LOG_SINK(line);
	struct table *table;

	if (!READ_ONCE(warn_percent) || atomic_xchg(&busy, 1))
		return;
	table = records_fullest();
	/* An oops may turn into a panic. */
	if (table && (table->record->time != logged || compat_printk_may_drop())) {
		logged = table->record->time;
		log_table(&sink, table, "deepest stack before the crash");
	}
	atomic_set_release(&busy, 0);
}

static int on_die(struct notifier_block *block, unsigned long reason, void *data)
{
	if (reason == DIE_OOPS)
		log_crash();
	return NOTIFY_DONE;
}

/* A stack overflow on arm64 comes here alone. */
static int on_panic(struct notifier_block *block, unsigned long reason, void *data)
{
	/* A CPU may have been stopped with the records' lock held. */
	hook_pause(true);
	log_crash();
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = { .notifier_call = on_die };
static struct notifier_block panic_notifier = { .notifier_call = on_panic };

int warn_init(void)
{
	int err = register_die_notifier(&die_notifier);

	if (err)
		return err;
	/* Nothing is suppressed, only put off, so the limit need not say so. */
	ratelimit_set_flags(&limit, RATELIMIT_MSG_ON_RELEASE);
	err = atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	if (err)
		unregister_die_notifier(&die_notifier);
	return err;
}

void warn_exit(void)
{
	cancel_delayed_work_sync(&poller);
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	unregister_die_notifier(&die_notifier);
}
