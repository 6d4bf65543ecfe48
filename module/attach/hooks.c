// SPDX-License-Identifier: GPL-2.0
/*
 * Attach the hooks that the settings ask for. The sampler tests the depth in every
 * function of the filter, and the marker notices the functions that set marks.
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
#include "attach/selection.h"
#include "base/code_ranges.h"
#include "base/landmarks.h"
#include "base/lock.h"
#include "base/percpu.h"
#include "capture/check_stack.h"
#include "capture/hook.h"
#include "capture/tail_calls.h"
#include "report/warnings.h"

enum callback { SAMPLER, MARKER, NR_CALLBACKS };

/* Parameters can change these before the hooks are started. */
static struct hooks hooks = { .enabled = true };
static bool started;

/* NULL where nothing matches, and for the sampler while direct calls stand in. */
static struct ftrace_ops *callbacks[NR_CALLBACKS];

/* Their filters hold addresses that were freed, and that a new module may get. */
static bool outdated[NR_CALLBACKS];

#define NR_LISTS 4

/* The lists of @of, of which the marker hooks all but the first. Any of them may be NULL. */
#define LISTS(of) { (of)->filter, (of)->selection.through, (of)->selection.paths, (of)->frequent }

/*
 * ftrace sends a function that has two hooks through a list, which costs more than
 * both. If there is no filter to heed, the marker tests the depth in the sampler's place.
 */
static const struct patterns *left_to_marker(const struct hooks *of)
{
	return of->filter ? NULL : of->frequent;
}

/* @matched is the result of filling the filter. Returns NULL if that is empty. */
static struct ftrace_ops *finish_callback(struct ftrace_ops *ops, int matched,
					  ftrace_func_t function)
{
	int err = matched > 0 ? ops_register(ops, function) : matched;

	if (matched > 0 && !err)
		return ops;
	ops_free(ops);
	return ERR_PTR(err);
}

static struct ftrace_ops *make_sampler(const struct hooks *wanted)
{
	struct ftrace_ops *ops = ops_alloc();

	if (!ops)
		return ERR_PTR(-ENOMEM);
	return finish_callback(ops, wanted->filter ? filter_add_everywhere(ops, wanted->filter) :
			       filter_leave_out(ops, left_to_marker(wanted)) ?: 1, hook_callback);
}

static struct ftrace_ops *make_marker(const struct hooks *wanted)
{
	const struct patterns *lists[] = LISTS(wanted);
	struct ftrace_ops *ops = ops_alloc();
	int i, matched = 0;

	if (!ops)
		return ERR_PTR(-ENOMEM);
	for (i = 1; i < NR_LISTS && matched >= 0; i++)
		if (lists[i])
			matched = filter_add_everywhere(ops, lists[i]) ?: matched;
	return finish_callback(ops, matched, hook_marker);
}

static void replace(enum callback which, struct ftrace_ops *ops)
{
	ops_unregister(callbacks[which]);
	callbacks[which] = ops;
	outdated[which] = false;
	code_ranges_set_trampoline(which, ops);
}

/*
 * ftrace calls the newest ops first, and the sampler must find the marks of the
 * function being entered. So the marker is always registered after it.
 */
static int renew_callbacks(const struct hooks *wanted, bool with_sampler)
{
	struct ftrace_ops *sampler = NULL, *marker = NULL;

	if (wanted->enabled && with_sampler) {
		sampler = make_sampler(wanted);
		if (IS_ERR(sampler))
			return PTR_ERR(sampler);
	}
	if (wanted->enabled) {
		marker = make_marker(wanted);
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
		pr_err_ratelimited("hook=direct: a BPF trampoline, live patch or other direct call is in the way; staying on the callback\n");
	else
		pr_err_ratelimited("hook=direct: failed with %d; staying on the callback\n", err);
}

static bool same_selection(const struct selection *a, const struct selection *b)
{
	return a->through == b->through && a->paths == b->paths && a->joins == b->joins;
}

/*
 * Go from the hooks @old to @wanted. On an error nothing has changed. If direct calls
 * cannot be had, @wanted->direct is cleared, which is an error only if they were all
 * that was asked for.
 */
static int attach(const struct hooks *old, struct hooks *wanted)
{
	bool refilter = wanted->enabled != old->enabled || wanted->filter != old->filter ||
			left_to_marker(wanted) != left_to_marker(old);
	bool rehook = refilter || wanted->direct != old->direct;
	int err = 0;

	/* A function has one direct call, so the callback bridges from old ones to new. */
	if (refilter || (rehook && old->direct))
		err = renew_callbacks(wanted, true);
	else if (!same_selection(&wanted->selection, &old->selection))
		err = renew_callbacks(wanted, false);
	if (err || !rehook)
		return err;

	WRITE_ONCE(every_call_hooked, !wanted->filter);
	direct_detach();
	if (!wanted->enabled || !wanted->direct)
		return 0;
	err = direct_attach(wanted->filter, left_to_marker(wanted));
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

static bool has_syscalls(const struct hooks *of)
{
	return of->selection.paths && of->selection.paths->syscalls;
}

/* The system calls' glob may match a few other functions, which then set no marks. */
static int list_frequent(struct hooks *wanted)
{
	const struct landmarks *landmarks = NULL;
	char text[128] = "";
	unsigned int i;

	if (wanted->selection.joins) {
		landmarks = landmarks_find();
		if (!landmarks)
			return -ENOMEM;
	}
	if (has_syscalls(wanted))
		strscpy(text, ARCH_SYSCALL_GLOB " ", sizeof(text));
	for (i = 0; landmarks && i < NR_JOINS; i++) {
		if (join_state(i) != PATTERN_HOOKED) {
			pr_warn_ratelimited("joins: %s cannot be followed on this kernel\n",
					    landmarks->joins[i].name);
			continue;
		}
		strlcat(text, landmarks->joins[i].name, sizeof(text));
		strlcat(text, " ", sizeof(text));
	}
	wanted->frequent = patterns_parse("joins", NULL, text, 0);
	if (!IS_ERR(wanted->frequent))
		return 0;
	wanted->frequent = NULL;
	return -ENOMEM;
}

/* Note what @loaded, or if that is NULL any module, gives the user's patterns. */
static void note_matches(const struct loaded *loaded)
{
	struct patterns *lists[] = LISTS(&hooks);
	unsigned int i;

	for (i = 0; i < NR_LISTS - 1; i++)
		if (lists[i])
			filter_note_matches(lists[i], loaded);
}

static int switch_hooks(const struct hooks *old, struct hooks *wanted)
{
	bool reselect = !same_selection(&wanted->selection, &old->selection);
	bool new_paths = wanted->selection.paths != old->selection.paths;
	struct code_map *map = NULL;
	int err = 0;

	if (has_syscalls(wanted) != has_syscalls(old) ||
	    wanted->selection.joins != old->selection.joins)
		err = list_frequent(wanted);
	if (!err && reselect)
		map = selection_prepare(&wanted->selection, new_paths);
	err = err ?: PTR_ERR_OR_ZERO(map);
	if (err)
		return err;

	/* If nothing is hooked yet, the map goes first, so that no other stack is recorded. */
	if (!started) {
		selection_commit(map, new_paths);
		reselect = false;
	}
	err = attach(old, wanted);
	if (reselect && err)
		selection_abandon(map);
	else if (reselect)
		selection_commit(map, new_paths);
	else if (!err && wanted->enabled && !old->enabled)
		selection_restart(false);
	return err;
}

/* Make @wanted the hooks in force. Its patterns are taken over, even if that fails. */
int hooks_change(struct hooks wanted)
{
	int err, i;

	assert_locked();
	err = started ? switch_hooks(&hooks, &wanted) : 0;
	if (!err)
		swap(hooks, wanted);
	if (!err && started) {
		note_matches(NULL);
		warnings_watch(hooks.enabled);
	}

	for (i = 0; i < NR_LISTS; i++) {
		struct patterns *unused[] = LISTS(&wanted), *used[] = LISTS(&hooks);

		if (unused[i] != used[i])
			kvfree(unused[i]);
	}
	return err;
}

int hooks_start(void)
{
	int err;

	assert_locked();
	err = switch_hooks(&(struct hooks){}, &hooks);
	if (err) {
		selection_commit(NULL, true);
		return err;
	}
	started = true;
	note_matches(NULL);
	warnings_watch(hooks.enabled);
	return 0;
}

void hooks_stop(void)
{
	assert_locked();
	if (!started)
		return;
	attach(&hooks, &(struct hooks){});
	selection_commit(NULL, true);
	started = false;
}

void hooks_free(void)
{
	struct patterns *lists[] = LISTS(&hooks);
	unsigned int i;

	for (i = 0; i < NR_LISTS; i++)
		kvfree(lists[i]);
	hooks = (struct hooks){};
	landmarks_free();
}

size_t hooks_memory(void)
{
	const struct patterns *lists[] = LISTS(&hooks);
	size_t size = selection_memory();
	unsigned int i;

	for (i = 0; i < NR_LISTS; i++)
		size += lists[i] ? lists[i]->size : 0;
	return size;
}

/* Whether a callback's filter has, or would have, functions of that section. */
static bool concerns(enum callback which, const struct loaded *loaded, enum section section)
{
	const struct patterns *lists[] = LISTS(&hooks);
	unsigned int i;

	for (i = which; i < (which == SAMPLER ? 1 : NR_LISTS - 1); i++)
		if (lists[i] && filter_would_match(lists[i], loaded, section))
			return true;
	return false;
}

static bool needs_renewal(enum callback which, const struct loaded *loaded)
{
	return outdated[which] || concerns(which, loaded, CORE_TEXT) ||
	       concerns(which, loaded, INIT_TEXT);
}

void hooks_miss_module(const struct module *module)
{
	cpu_count(MISSED_MODULES);
	pr_warn("cannot trace the module %s\n", module->name);
}

/* None of the module's code has run yet. */
void hooks_add_module(struct loaded *loaded)
{
	bool with_sampler;
	int err = 0;

	assert_locked();
	if (!started)
		return;
	note_matches(loaded);
	if (code_map && code_map_add_module(code_map, loaded))
		hooks_miss_module(loaded->module);
	if (!hooks.enabled)
		return;

	if (hooks.direct)
		err = direct_attach_module(hooks.filter, loaded);
	with_sampler = hooks.direct ? err : needs_renewal(SAMPLER, loaded);
	if (!with_sampler && !needs_renewal(MARKER, loaded))
		return;

	if (renew_callbacks(&hooks, with_sampler)) {
		hooks_miss_module(loaded->module);
	} else if (err) {
		explain_fallback(err);
		direct_detach();
		hooks.direct = false;
	}
}

/* The section's code has run for the last time, and is about to be freed. */
void hooks_drop_section(struct loaded *loaded, enum section section)
{
	unsigned int which;

	assert_locked();
	if (code_map)
		code_map_drop_range(code_map, &loaded->text[section]);
	tail_calls_forget();
	direct_drop_section(loaded, section);
	for (which = 0; which < NR_CALLBACKS; which++)
		if (callbacks[which] && !outdated[which])
			outdated[which] = concerns(which, loaded, section);
}
