// SPDX-License-Identifier: GPL-2.0
/*
 * The settings. Parameters can be written before init has run and after exit,
 * so until settings_start() a value is only checked and kept, and after
 * settings_stop() it is refused.
 *
 * Context: process. setting_write() takes the mutex for the functions above it.
 */

#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "attach/direct.h"
#include "attach/ftrace_filter.h"
#include "attach/ftrace_ops.h"
#include "attach/hooks.h"
#include "base/percpu.h"
#include "capture/deepest.h"
#include "capture/read_stack.h"
#include "report/warnings.h"
#include "resolve/tables.h"
#include "ui/settings.h"

static enum { LOADING, RUNNING, STOPPED } phase;

/* Files that are read-only pass even confidentiality lockdown, so ask as tracefs does. */
int settings_permitted(void)
{
	return security_locked_down(LOCKDOWN_TRACEFS);
}

static int bad_value(const struct setting *setting, const char *text, const char *wanted)
{
	return refuse(-EINVAL, "%s: \"%*pE\" is not %s", setting->name,
		      (int)strnlen(text, 64), text, wanted);
}

static int parse_number(const char *text, unsigned long *number)
{
	return isdigit(*text) ? kstrtoul(text, 10, number) : -EINVAL;
}

static void forget(bool tasks, unsigned long task_floor, unsigned long irq_floor)
{
	if (phase == RUNNING)
		warnings_flush(tasks ? 0 : IRQ_SLOT, IRQ_SLOT);
	if (tasks)
		deepest_forget(TASK_STACK, task_floor);
	deepest_forget(IRQ_STACK, irq_floor);
	if (phase == RUNNING)
		tables_drop(deepest);
	cpus_close_windows();
}

static int set_maximum(const struct setting *setting, const char *text, bool tasks)
{
	unsigned long floor;

	if (parse_number(text, &floor))
		return bad_value(setting, text, "a number of bytes");
	forget(tasks, floor, floor);
	return 0;
}

static int set_stack_max_size(const struct setting *setting, char *text)
{
	return set_maximum(setting, text, true);
}

static void show_stack_max_size(struct output *out)
{
	output_line(out, "%lu", deepest_depth(TASK_STACK));
}

static int set_irq_stack_max_size(const struct setting *setting, char *text)
{
	return set_maximum(setting, text, false);
}

static void show_irq_stack_max_size(struct output *out)
{
	output_line(out, "%lu", deepest_depth(IRQ_STACK));
}

static int set_enabled(const struct setting *setting, char *text)
{
	struct hooks wanted = *hooks_wanted();

	if (strcmp(text, "0") && strcmp(text, "1"))
		return bad_value(setting, text, "0 or 1");
	wanted.enabled = *text == '1';
	return hooks_change(wanted);
}

static void show_enabled(struct output *out)
{
	output_line(out, "%d", hooks_wanted()->enabled);
}

static const char *const hook_names[] = { "callback", "direct" };

static int set_hook(const struct setting *setting, char *text)
{
	int choice = match_string(hook_names, ARRAY_SIZE(hook_names), text);
	struct hooks wanted = *hooks_wanted();

	if (choice < 0)
		return bad_value(setting, text, "callback or direct");
	if (choice && !direct_supported())
		return refuse(-EOPNOTSUPP, "hook: direct needs Linux 6.8 or later with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS, and a trampoline for the architecture");
	wanted.direct = choice;
	return hooks_change(wanted);
}

static void show_hook(struct output *out)
{
	output_line(out, "%s", hook_names[hooks_wanted()->direct]);
}

/*
 * One of these @count patterns must match something now, unless it has a :mod:,
 * which may name a module that is yet to come.
 */
static int check_patterns(const struct setting *setting, const struct pattern *list,
			  unsigned int count)
{
	int matched = 0;
	unsigned int i;

	for (i = 0; i < count && !matched; i++)
		matched = list[i].module ? 1 : filter_check_glob(list[i].function);
	if (!matched)
		return bad_value(setting, list->function,
				 "a match for any function that can be traced");
	return min(matched, 0);
}

static int change_filter(const struct setting *setting, const struct patterns *old, char *text)
{
	struct hooks wanted = *hooks_wanted();
	unsigned int i;

	wanted.filter = patterns_parse(setting->name, old, text);
	if (IS_ERR(wanted.filter))
		return PTR_ERR(wanted.filter);
	for (i = old ? old->count : 0; wanted.filter && i < wanted.filter->count; i++) {
		int err = check_patterns(setting, &wanted.filter->list[i], 1);

		if (err) {
			kvfree(wanted.filter);
			return err;
		}
	}
	return hooks_change(wanted);
}

static int set_stack_trace_filter(const struct setting *setting, char *text)
{
	return change_filter(setting, NULL, text);
}

static int add_to_filter(const struct setting *setting, char *text)
{
	return *text ? change_filter(setting, hooks_wanted()->filter, text) : 0;
}

static void show_pattern(struct output *out, const struct pattern *pattern)
{
	output_line(out, "%s%s%s", pattern->function, pattern->module ? ":mod:" : "",
		    pattern->module ?: "");
}

static void show_stack_trace_filter(struct output *out)
{
	const struct pattern *pattern;

	if (!hooks_wanted()->filter)
		return;
	for_each_pattern(pattern, hooks_wanted()->filter)
		show_pattern(out, pattern);
}

/* The function, and then its clones such as FUNCTION.isra.0, by which it is entered too. */
static struct patterns *parse_through(const struct setting *setting, char *text)
{
	int length = strcspn(text, ":");
	char *both = kasprintf(GFP_KERNEL, length ? "%s %.*s.*%s" : "%s", text, length, text,
			       text + length);
	struct patterns *patterns = ERR_PTR(-ENOMEM);

	if (both)
		patterns = patterns_parse(setting->name, NULL, both);
	kfree(both);
	return patterns;
}

static int set_through(const struct setting *setting, char *text)
{
	struct hooks wanted = *hooks_wanted();
	int err = 0;

	if (strpbrk(text, "*?[" SEPARATORS))
		return bad_value(setting, text, "one function or one :mod:NAME");
	wanted.through = parse_through(setting, text);
	if (IS_ERR(wanted.through))
		return PTR_ERR(wanted.through);
	if (!wanted.through && !hooks_wanted()->through)
		return 0;
	if (wanted.through)
		err = check_patterns(setting, wanted.through->list, wanted.through->count);
	if (err) {
		kvfree(wanted.through);
		return err;
	}
	err = hooks_change(wanted);
	if (!err)
		forget(true, deepest_floor(TASK_STACK), deepest_floor(IRQ_STACK));
	return err;
}

static void show_through(struct output *out)
{
	if (hooks_wanted()->through)
		show_pattern(out, hooks_wanted()->through->list);
}

static const char *const stale_names[] = { "off", "inline", "column" };

static int set_stale(const struct setting *setting, char *text)
{
	int choice = match_string(stale_names, ARRAY_SIZE(stale_names), text);

	if (choice < 0)
		return bad_value(setting, text, "off, inline or column");
	WRITE_ONCE(stale_style, choice);
	return 0;
}

static void show_stale(struct output *out)
{
	output_line(out, "%s", stale_names[stale_style]);
}

static int set_warn_percent(const struct setting *setting, char *text)
{
	unsigned long percent;

	if (parse_number(text, &percent) || percent > 100)
		return bad_value(setting, text, "a number from 0 to 100");
	WRITE_ONCE(warn_percent, percent);
	return 0;
}

static void show_warn_percent(struct output *out)
{
	output_line(out, "%u", warn_percent);
}

/* @text may be written to. Only the filter heeds @add. */
int setting_write(const struct setting *setting, char *text, bool add)
{
	int err = settings_permitted();

	if (err)
		return refuse(err, "the kernel's lockdown forbids tracing");
	stackhog_lock();
	if (phase == STOPPED)
		err = -ENODEV;
	else if (add && setting->add)
		err = setting->add(setting, strim(text));
	else
		err = setting->set(setting, strim(text));
	stackhog_unlock();
	return err;
}

/* Refuse @word unless more text could make it the name of a function that can be traced. */
int setting_check_word_start(const struct setting *setting, const char *word)
{
	char *glob = kasprintf(GFP_KERNEL, "%s*", word);
	struct patterns *patterns;
	int err;

	if (!glob)
		return -ENOMEM;
	stackhog_lock();
	patterns = patterns_parse(setting->name, NULL, glob);
	err = PTR_ERR_OR_ZERO(patterns);
	if (!err) {
		err = check_patterns(setting, patterns->list, 1);
		kvfree(patterns);
	}
	stackhog_unlock();
	kfree(glob);
	return err;
}

#define SETTING(id, ...) \
	[SETTING_##id] = { .name = #id, .set = set_##id, .show = show_##id, __VA_ARGS__ }

const struct setting settings[NR_SETTINGS] = {
	SETTING(stack_max_size),
	SETTING(irq_stack_max_size),
	SETTING(enabled),
	SETTING(stack_trace_filter, .add = add_to_filter, .may_be_empty = true),
	SETTING(through, .may_be_empty = true),
	SETTING(stale),
	SETTING(warn_percent),
	SETTING(hook),
};

int settings_start(void)
{
	int err;

	stackhog_lock();
	err = hooks_start();
	if (!err)
		phase = RUNNING;
	stackhog_unlock();
	return err;
}

/* This is also for a load that fails, however far it came. */
void settings_stop(void)
{
	stackhog_lock();
	hooks_stop();
	phase = STOPPED;
	stackhog_unlock();

	/* Functions still call into this module, so its text must never be freed. */
	while (ops_are_stuck())
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
}
