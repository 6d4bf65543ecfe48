// SPDX-License-Identifier: GPL-2.0
/* A scenario that has interrupts land all over the chain of chain.h. */

#include "compat.h"
#include "test.h"

/* This is long enough to get back into the chain, even under emulation. */
#define DELAY_NS (300 * NSEC_PER_USEC)

static struct hrtimer timer;
static bool fired;

static enum hrtimer_restart fire(struct hrtimer *unused)
{
	WRITE_ONCE(fired, true);
	return HRTIMER_NORESTART;
}

/* On i386 this pushes arguments, which would give its caller a frame of two sizes. */
static whole void set_timer(void)
{
	WRITE_ONCE(fired, false);
	hrtimer_start(&timer, DELAY_NS, HRTIMER_MODE_REL_PINNED_HARD);
}

/* Run the chain over and over, with interrupts on, until this many have come. */
whole int run_storm(long interrupts)
{
	/* This makes the storm deeper than whatever else its task does. */
	char locals[1024];

	keep(locals);
	hrtimer_setup(&timer, fire, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	while (interrupts-- > 0) {
		set_timer();
		do {
			run_plain(0);
		} while (!READ_ONCE(fired));
	}
	hrtimer_cancel(&timer);
	keep(locals);
	return 0;
}
