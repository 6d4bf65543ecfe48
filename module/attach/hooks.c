// SPDX-License-Identifier: GPL-2.0
/*
 * Attach the hooks that the settings ask for. The sampler tests the depth in every
 * function of the filter, and the marker notices the functions that `through` names.
 *
 * A registered ftrace_ops is never changed. A new one is registered beside it
 * and takes over, so no call is missed meanwhile and a failure changes nothing.
 *
 * Context: process, under the mutex.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "attach/direct.h"
#include "attach/ftrace_filter.h"
#include "attach/ftrace_ops.h"
#include "attach/hooks.h"
#include "base/code_ranges.h"
#include "base/lock.h"
#include "capture/hook.h"
#include "capture/through.h"
#include "report/warnings.h"

enum role { SAMPLER, MARKER, NR_ROLES };

/* Parameters can change these before the hooks are started. */
static struct hooks hooks = { .enabled = true };
static bool started;

/* NULL where nothing matches, and for the sampler while direct calls stand in. */
static struct ftrace_ops *callbacks[NR_ROLES];

/* Their filters hold addresses that were freed, and that a new module may get. */
static bool outdated[NR_ROLES];

static struct ftrace_ops *make_callback(const struct patterns *patterns, ftrace_func_t function)
{
	struct ftrace_ops *ops = ops_alloc();
	int matched = 1, err;

	if (!ops)
		return ERR_PTR(-ENOMEM);
	if (patterns)
		matched = filter_add_everywhere(ops, patterns);
	err = matched > 0 ? ops_register(ops, function) : matched;
	if (matched > 0 && !err)
		return ops;
	ops_free(ops);
	return ERR_PTR(err);
}

static void replace(enum role role, struct ftrace_ops *ops)
{
	ops_unregister(callbacks[role]);
	callbacks[role] = ops;
	outdated[role] = false;
	code_ranges_set_trampoline(role, ops);
}

/*
 * ftrace calls the newest ops first, and the sampler must find the mark of the
 * function being entered. So the marker is always registered after it.
 */
static int renew_callbacks(const struct hooks *wanted, bool with_sampler)
{
	struct ftrace_ops *sampler = NULL, *marker = NULL;

	if (wanted->enabled && with_sampler) {
		sampler = make_callback(wanted->filter, hook_callback);
		if (IS_ERR(sampler))
			return PTR_ERR(sampler);
	}
	if (wanted->enabled && wanted->through) {
		marker = make_callback(wanted->through, hook_marker);
		if (IS_ERR(marker)) {
			ops_unregister(sampler);
			return PTR_ERR(marker);
		}
	}
	if (with_sampler)
		replace(SAMPLER, sampler);
	replace(MARKER, marker);
	return 0;
}

static void explain_fallback(int err)
{
	if (err == -EBUSY)
		pr_err("hook=direct: a BPF trampoline, live patch or other direct call is in the way; staying on the callback\n");
	else
		pr_err("hook=direct: failed with %d; staying on the callback\n", err);
}

/*
 * Go from the hooks @old to @wanted. On an error nothing has changed. If direct calls
 * cannot be had, @wanted->direct is cleared, which is an error only if they were all
 * that was asked for.
 */
static int attach(const struct hooks *old, struct hooks *wanted)
{
	bool refilter = wanted->enabled != old->enabled || wanted->filter != old->filter;
	bool rehook = refilter || wanted->direct != old->direct;
	int err = 0;

	/* A function has one direct call, so the callback bridges from old ones to new. */
	if (refilter || (rehook && old->direct))
		err = renew_callbacks(wanted, true);
	else if (wanted->through != old->through)
		err = renew_callbacks(wanted, false);
	if (err || !rehook)
		return err;

	direct_detach();
	if (!wanted->enabled || !wanted->direct)
		return 0;
	err = direct_attach(wanted->filter);
	if (!err) {
		replace(SAMPLER, NULL);
		return 0;
	}
	explain_fallback(err);
	wanted->direct = false;
	return refilter ? 0 : err;
}

const struct hooks *hooks_wanted(void)
{
	assert_locked();
	return &hooks;
}

/* Make @wanted the hooks in force. Its patterns are taken over, even if that fails. */
int hooks_change(struct hooks wanted)
{
	bool restart = wanted.through != hooks.through || (wanted.enabled && !hooks.enabled);
	int err;

	assert_locked();
	err = started ? attach(&hooks, &wanted) : 0;
	if (!err)
		swap(hooks, wanted);
	if (!err && started) {
		if (restart)
			through_start(hooks.through);
		warnings_watch(hooks.enabled);
	}

	if (wanted.filter != hooks.filter)
		kvfree(wanted.filter);
	if (wanted.through != hooks.through)
		kvfree(wanted.through);
	return err;
}

int hooks_start(void)
{
	int err;

	assert_locked();
	/* Once so that no other stack is recorded, and again when entries are being seen. */
	through_start(hooks.through);
	err = attach(&(struct hooks){}, &hooks);
	through_start(err ? NULL : hooks.through);
	started = !err;
	if (started)
		warnings_watch(hooks.enabled);
	return err;
}

void hooks_stop(void)
{
	assert_locked();
	if (!started)
		return;
	attach(&hooks, &(struct hooks){});
	through_start(NULL);
	started = false;
}

void hooks_free(void)
{
	kvfree(hooks.filter);
	kvfree(hooks.through);
	hooks = (struct hooks){};
}

size_t hooks_memory(void)
{
	return (hooks.filter ? hooks.filter->size : 0) + (hooks.through ? hooks.through->size : 0);
}

static bool concerns(enum role role, const struct patterns *patterns, const struct loaded *loaded)
{
	return patterns && (outdated[role] || filter_would_match(patterns, loaded, CORE_TEXT) ||
			    filter_would_match(patterns, loaded, INIT_TEXT));
}

/* None of the module's code has run yet. */
void hooks_add_module(struct loaded *loaded)
{
	bool with_sampler;
	int err = 0;

	assert_locked();
	through_add_module(loaded);
	if (!started || !hooks.enabled)
		return;

	if (hooks.direct)
		err = direct_attach_module(hooks.filter, loaded);
	with_sampler = hooks.direct ? err : concerns(SAMPLER, hooks.filter, loaded);
	if (!with_sampler && !concerns(MARKER, hooks.through, loaded))
		return;

	if (renew_callbacks(&hooks, with_sampler)) {
		pr_warn("cannot trace the module %s\n", loaded->module->name);
	} else if (err) {
		explain_fallback(err);
		direct_detach();
		hooks.direct = false;
	}
}

/* The section's code has run for the last time, and is about to be freed. */
void hooks_drop_section(struct loaded *loaded, enum section section)
{
	assert_locked();
	through_drop_range(&loaded->text[section]);
	direct_drop_section(loaded, section);
	if (callbacks[SAMPLER] && hooks.filter && !outdated[SAMPLER])
		outdated[SAMPLER] = filter_would_match(hooks.filter, loaded, section);
	if (callbacks[MARKER] && !outdated[MARKER])
		outdated[MARKER] = filter_would_match(hooks.through, loaded, section);
}
