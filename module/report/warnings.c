// SPDX-License-Identifier: GPL-2.0
/*
 * Log the records that fill warn_percent of their stack, and tasks that die with
 * an overflowed one.
 *
 * A capture only sets a flag, which a work item polls. Waking anything, even
 * through irq_work, would put an interrupt on the stack that is nearly full.
 *
 * Context: see warnings.h.
 */

#include <linux/irq_work.h>
#include <linux/ratelimit.h>
#include <linux/workqueue.h>

#include "capture/deepest.h"
#include "capture/exits.h"
#include "capture/read_stack.h"
#include "report/warnings.h"
#include "resolve/tables.h"

#define POLL_INTERVAL (HZ / 4)

static bool polling;

/* A record is only put off, so the limit itself need not say that it was suppressed. */
static struct ratelimit_state limit = {
	.lock = __RAW_SPIN_LOCK_UNLOCKED(limit.lock),
	.interval = 5 * HZ,
	.burst = 3,
	.flags = RATELIMIT_MSG_ON_RELEASE,
};

static void describe(struct output *out, const struct origin *origin)
{
	output_escaped(out, origin->comm.text);
	output_line(out, " used %u of %u bytes of %s stack, %d left", origin->depth,
		    origin->stack_size, origin->stack == IRQ_STACK ? "an interrupt" : "its",
		    origin->headroom);
}

void log_table(struct output *out, const struct table *table, const char *occasion)
{
	output_text(out, KBUILD_MODNAME ": %s: ", occasion);
	describe(out, &table->origin);
	if (table->nr_rows)
		print_table(out, table);
	else
		print_watermark_trace(out, table);
}

/* The fullest of the records in these slots that are still to be logged, and their number. */
static struct table *fullest_due(unsigned int first, unsigned int last, unsigned int *count)
{
	struct table *due = NULL;

	for (*count = 0; first <= last; first++) {
		struct table *table = slot_table(&deepest->slots[first]);

		if (!table || !table->origin.warn || table->logged || !warn_percent)
			continue;
		++*count;
		if (!due || table->origin.headroom < due->origin.headroom)
			due = table;
	}
	return due;
}

static void log_exit(struct output *out, const struct table *table)
{
	unsigned int count = exits_take_damaged();

	log_table(out, table, "a task exited with a damaged stack");
	if (count > 1)
		pr_warn("so did %u more just before it; see the watermarks file\n", count - 1);
}

/* Log what is due, the fullest first. What the rate limit holds back stays due. */
static void log_due(struct output *out)
{
	struct table *table;
	unsigned int count;
	bool again;

	if (!xchg(&deepest_has_warning, false))
		return;
	again = tables_update(deepest);
	while ((table = fullest_due(0, NR_DEEPEST - 1, &count)) && __ratelimit(&limit)) {
		table->logged = true;
		if (table->nr_rows)
			log_table(out, table, "deep stack");
		else
			log_exit(out, table);
	}
	if (again || table)
		WRITE_ONCE(deepest_has_warning, true);
}

static struct output *log_output(void)
{
	static char line[LOG_LINE_BYTES];
	static struct output out;

	assert_locked();
	output_to_log(&out, line);
	return &out;
}

/* The records in these slots are about to be forgotten. Log them, or say that they are lost. */
void warnings_flush(unsigned int first_slot, unsigned int last_slot)
{
	struct output *out = log_output();
	struct table *table;
	unsigned int count;

	log_due(out);
	table = fullest_due(first_slot, last_slot, &count);
	if (!table)
		return;
	output_text(out, KBUILD_MODNAME ": the rate limit held back %u deep stack%s, now forgotten; the fullest: ",
		    count, count == 1 ? "" : "s");
	describe(out, &table->origin);
}

static void poll(struct work_struct *work)
{
	if (READ_ONCE(deepest_has_warning)) {
		stackhog_lock();
		log_due(log_output());
		stackhog_unlock();
	}
	if (READ_ONCE(polling) || READ_ONCE(deepest_has_warning))
		queue_delayed_work(system_power_efficient_wq, to_delayed_work(work), POLL_INTERVAL);
}

static DECLARE_DELAYED_WORK(poller, poll);

static void poll_soon(struct irq_work *unused)
{
	queue_delayed_work(system_power_efficient_wq, &poller, POLL_INTERVAL);
}

static struct irq_work waker = { .func = poll_soon };

/* This is for a caller that has stack to spare, but may hold the scheduler's locks. */
void warnings_wake(void)
{
	irq_work_queue(&waker);
}

/* Poll only while the hook can take captures. */
void warnings_watch(bool enabled)
{
	assert_locked();
	WRITE_ONCE(polling, enabled);
	poll_soon(NULL);
}

/* Nothing can be captured any more. */
void warnings_exit(void)
{
	irq_work_sync(&waker);
	cancel_delayed_work_sync(&poller);
	stackhog_lock();
	warnings_flush(0, NR_DEEPEST - 1);
	stackhog_unlock();
}
