// SPDX-License-Identifier: GPL-2.0
/*
 * Attach the hooks that the settings ask for.
 *
 * A registered ftrace_ops is never changed. A new one is registered beside it
 * and takes over, so no call is missed meanwhile and a failure changes nothing.
 */

#include "attach.h"
#include "control.h"
#include "hook.h"
#include "select.h"
#include "text.h"
#include "through.h"

enum role { SAMPLER, MARKER, NR_ROLES };

static struct hooks hooks;
static bool stuck;

/* NULL where nothing matches, and for the sampler while direct calls stand in. */
static struct ftrace_ops *callbacks[NR_ROLES];

/* Their filters hold addresses that were freed, and that a new module may get. */
static bool outdated[NR_ROLES];

int attach_callback(struct ftrace_ops *ops, ftrace_func_t function)
{
	int err;

	ops->func = function;
	/* Without PERMANENT, registering succeeds even when ftrace is switched off. */
	ops->flags |= FTRACE_OPS_FL_PERMANENT | ARCH_OPS_FLAGS | COMPAT_OPS_FLAGS;
	err = register_ftrace_function(ops);
	if (err == -EBUSY)
		return refuse(err, "ftrace is switched off: set kernel.ftrace_enabled=1");
	if (err)
		return refuse(err, "ftrace refused the hook: %d", err);
	return 0;
}

/*
 * Free @ops, given the result of unregistering it. Once ftrace has shut itself
 * down, for whatever reason, it refuses that and goes on calling.
 */
void attach_free(struct ftrace_ops *ops, int err)
{
	if (!err) {
		select_free(ops);
	} else if (!stuck) {
		pr_crit("ftrace cannot remove the hook (%d), so this module must stay\n", err);
		stuck = true;
		try_module_get(THIS_MODULE);
	}
}

bool attach_is_stuck(void)
{
	return stuck;
}

/* Returns once no CPU can be inside the callback. */
void attach_release(struct ftrace_ops *ops)
{
	if (ops)
		attach_free(ops, unregister_ftrace_function(ops));
}

static struct ftrace_ops *make_callback(const struct patterns *patterns, ftrace_func_t function)
{
	struct ftrace_ops *ops = select_alloc();
	int matched = 1, err;

	if (!ops)
		return ERR_PTR(-ENOMEM);
	if (patterns)
		matched = select_everywhere(ops, patterns);
	err = matched > 0 ? attach_callback(ops, function) : matched;
	if (matched > 0 && !err)
		return ops;
	select_free(ops);
	return ERR_PTR(err);
}

static void replace(enum role role, struct ftrace_ops *ops)
{
	attach_release(callbacks[role]);
	callbacks[role] = ops;
	outdated[role] = false;
	text_set_trampoline(role, ops);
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
			attach_release(sampler);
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
 * On an error nothing has changed. Direct calls that can't be had are no error
 * unless they are all that was asked for: attach_is_direct() tells.
 */
int attach(const struct hooks *wanted)
{
	bool refilter = wanted->enabled != hooks.enabled || wanted->filter != hooks.filter;
	bool rehook = refilter || wanted->direct != hooks.direct;
	int err = 0;

	/* A function has one direct call, so the callback bridges from old ones to new. */
	if (refilter || (rehook && hooks.direct))
		err = renew_callbacks(wanted, true);
	else if (wanted->through != hooks.through)
		err = renew_callbacks(wanted, false);
	if (err)
		return err;
	hooks = *wanted;
	if (!rehook)
		return 0;

	direct_detach();
	if (!hooks.enabled || !hooks.direct)
		return 0;
	err = direct_attach(hooks.filter);
	if (!err) {
		replace(SAMPLER, NULL);
		return 0;
	}
	explain_fallback(err);
	hooks.direct = false;
	return refilter ? 0 : err;
}

bool attach_is_direct(void)
{
	return hooks.direct;
}

static bool concerns(enum role role, const struct patterns *patterns, const struct loaded *loaded)
{
	return patterns && (outdated[role] || select_would_match(patterns, loaded, CORE_TEXT) ||
			    select_would_match(patterns, loaded, INIT_TEXT));
}

/* None of the module's code has run yet. */
void attach_module(struct loaded *loaded)
{
	bool with_sampler;
	int err = 0;

	through_add_module(loaded);
	if (!hooks.enabled)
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
void attach_drop_section(struct loaded *loaded, enum section section)
{
	through_drop_range(&loaded->text[section]);
	direct_drop_section(loaded, section);
	if (callbacks[SAMPLER] && hooks.filter && !outdated[SAMPLER])
		outdated[SAMPLER] = select_would_match(hooks.filter, loaded, section);
	if (callbacks[MARKER] && !outdated[MARKER])
		outdated[MARKER] = select_would_match(hooks.through, loaded, section);
}
