// SPDX-License-Identifier: GPL-2.0
/*
 * The settings. Parameters can be written before init has run and after exit,
 * so until settings_start() a value is only checked and kept, and after
 * settings_stop() it is refused.
 */

#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "attach.h"
#include "control.h"
#include "records.h"
#include "report.h"
#include "select.h"
#include "settings.h"
#include "through.h"
#include "warn.h"

static enum { LOADING, RUNNING, STOPPED } phase;
static struct hooks hooks = { .enabled = true };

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
		warn_flush();
	if (tasks)
		records_forget(TASK_STACK, task_floor);
	records_forget(IRQ_STACK, irq_floor);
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

static void show_stack_max_size(struct sink *sink)
{
	sink_printf(sink, "%lu\n", records_maximum(TASK_STACK));
}

static int set_irq_stack_max_size(const struct setting *setting, char *text)
{
	return set_maximum(setting, text, false);
}

static void show_irq_stack_max_size(struct sink *sink)
{
	sink_printf(sink, "%lu\n", records_maximum(IRQ_STACK));
}

/* Make @wanted the hooks in force, and free whichever patterns are left over. */
static int change_hooks(struct hooks wanted)
{
	bool restart = wanted.through != hooks.through || (wanted.enabled && !hooks.enabled);
	int err = phase == RUNNING ? attach(&wanted) : 0;

	if (!err) {
		swap(hooks, wanted);
		if (phase == RUNNING) {
			if (restart)
				through_start(hooks.through);
			warn_watch(hooks.enabled);
		}
	}
	if (wanted.filter != hooks.filter)
		kvfree(wanted.filter);
	if (wanted.through != hooks.through)
		kvfree(wanted.through);
	return err;
}

/* A module that comes later can force the fall back from hook=direct. */
static struct hooks current_hooks(void)
{
	if (phase == RUNNING)
		hooks.direct = attach_is_direct();
	return hooks;
}

static int set_enabled(const struct setting *setting, char *text)
{
	struct hooks wanted = current_hooks();

	if (strcmp(text, "0") && strcmp(text, "1"))
		return bad_value(setting, text, "0 or 1");
	wanted.enabled = *text == '1';
	return change_hooks(wanted);
}

static void show_enabled(struct sink *sink)
{
	sink_printf(sink, "%d\n", hooks.enabled);
}

static const char *const hook_names[] = { "callback", "direct" };

static int set_hook(const struct setting *setting, char *text)
{
	int choice = match_string(hook_names, ARRAY_SIZE(hook_names), text);
	struct hooks wanted = current_hooks();

	if (choice < 0)
		return bad_value(setting, text, "callback or direct");
	if (choice && !direct_supported())
		return refuse(-EOPNOTSUPP, "hook: direct needs Linux 6.8 or later with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS, and a trampoline for the architecture");
	wanted.direct = choice;
	return change_hooks(wanted);
}

static void show_hook(struct sink *sink)
{
	sink_printf(sink, "%s\n", hook_names[current_hooks().direct]);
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
		matched = list[i].module ? 1 : select_check_glob(list[i].function);
	if (!matched)
		return bad_value(setting, list->function,
				 "a match for any function that can be traced");
	return min(matched, 0);
}

static int change_filter(const struct setting *setting, const struct patterns *old, char *text)
{
	struct hooks wanted = current_hooks();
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
	return change_hooks(wanted);
}

static int set_stack_trace_filter(const struct setting *setting, char *text)
{
	return change_filter(setting, NULL, text);
}

static int add_to_filter(const struct setting *setting, char *text)
{
	return *text ? change_filter(setting, hooks.filter, text) : 0;
}

static void show_pattern(struct sink *sink, const struct pattern *pattern)
{
	sink_printf(sink, "%s%s%s\n", pattern->function, pattern->module ? ":mod:" : "",
		    pattern->module ?: "");
}

static void show_stack_trace_filter(struct sink *sink)
{
	const struct pattern *pattern;

	if (!hooks.filter)
		return;
	for_each_pattern(pattern, hooks.filter)
		show_pattern(sink, pattern);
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
	struct hooks wanted = current_hooks();
	int err = 0;

	if (strpbrk(text, "*?[" SEPARATORS))
		return bad_value(setting, text, "one function or one :mod:NAME");
	wanted.through = parse_through(setting, text);
	if (IS_ERR(wanted.through))
		return PTR_ERR(wanted.through);
	if (!wanted.through && !hooks.through)
		return 0;
	if (wanted.through)
		err = check_patterns(setting, wanted.through->list, wanted.through->count);
	if (err) {
		kvfree(wanted.through);
		return err;
	}
	err = change_hooks(wanted);
	if (!err)
		forget(true, records_floor(TASK_STACK), records_floor(IRQ_STACK));
	return err;
}

static void show_through(struct sink *sink)
{
	if (hooks.through)
		show_pattern(sink, hooks.through->list);
}

static const char *const stale_names[] = { "off", "inline", "column" };

static int set_stale(const struct setting *setting, char *text)
{
	int choice = match_string(stale_names, ARRAY_SIZE(stale_names), text);

	if (choice < 0)
		return bad_value(setting, text, "off, inline or column");
	WRITE_ONCE(report_stale, choice);
	return 0;
}

static void show_stale(struct sink *sink)
{
	sink_printf(sink, "%s\n", stale_names[report_stale]);
}

static int set_warn_percent(const struct setting *setting, char *text)
{
	unsigned long percent;

	if (parse_number(text, &percent) || percent > 100)
		return bad_value(setting, text, "a number from 0 to 100");
	WRITE_ONCE(warn_percent, percent);
	return 0;
}

static void show_warn_percent(struct sink *sink)
{
	sink_printf(sink, "%u\n", warn_percent);
}

/* @text may be written to. Only the filter heeds @add. */
int setting_write(const struct setting *setting, char *text, bool add)
{
	int err = settings_permitted();

	if (err)
		return refuse(err, "the kernel's lockdown forbids tracing");
	control_lock();
	if (phase == STOPPED)
		err = -ENODEV;
	else if (add && setting->add)
		err = setting->add(setting, strim(text));
	else
		err = setting->set(setting, strim(text));
	control_unlock();
	return err;
}

void setting_read(const struct setting *setting, struct sink *sink)
{
	control_lock();
	setting->show(sink);
	control_unlock();
}

static int parameter_set(const char *value, const struct kernel_param *parameter)
{
	char *text = kstrdup(value, GFP_KERNEL);
	int err = text ? setting_write(parameter->arg, text, false) : -ENOMEM;

	kfree(text);
	return err;
}

static int parameter_get(char *page, const struct kernel_param *parameter)
{
	struct sink sink = { .error = settings_permitted() };

	setting_read(parameter->arg, &sink);
	/* A long filter is whole only in debugfs. */
	if (sink.length >= PAGE_SIZE)
		sink.error = -EFBIG;
	if (!sink.error && sink.length)
		memcpy(page, sink.text, sink.length);
	kvfree(sink.text);
	return sink.error ?: sink.length;
}

/* The one thing that runs even if the module's arguments are refused. */
static void parameter_free(void *setting)
{
	kvfree(hooks.filter);
	kvfree(hooks.through);
	hooks.filter = NULL;
	hooks.through = NULL;
}

static const struct kernel_param_ops parameter_ops = {
	.set = parameter_set,
	.get = parameter_get,
	.free = parameter_free,
};

#define SETTING(id, description, ...)					\
	static const struct setting id##_setting = {			\
		.name = #id, .set = set_##id, .show = show_##id, __VA_ARGS__ \
	};								\
	module_param_cb(id, &parameter_ops, (void *)&id##_setting, 0600); \
	MODULE_PARM_DESC(id, description)

SETTING(stack_max_size, "Forget all records, and record only stacks deeper than this");
SETTING(irq_stack_max_size, "The same for interrupt stacks alone");
SETTING(enabled, "1 (default) hooks every function, 0 none");
SETTING(stack_trace_filter, "Sample only in these functions: globs and :mod:NAME",
	.add = add_to_filter, .may_be_empty = true);
SETTING(through, "Record only stacks that pass through this function or :mod:NAME",
	.may_be_empty = true);
SETTING(stale, "Show old return addresses: off (default), inline or column");
SETTING(warn_percent, "Log records that fill this much of a stack (default 90, 0 is never)");
SETTING(hook, "callback (default) or direct");

const struct setting *const settings[] = {
	&stack_max_size_setting, &irq_stack_max_size_setting, &enabled_setting,
	&stack_trace_filter_setting, &through_setting, &stale_setting, &warn_percent_setting,
	&hook_setting, NULL
};

int settings_start(void)
{
	int err;

	control_lock();
	/* Once so that no other stack is recorded, and again when entries are being seen. */
	through_start(hooks.through);
	err = attach(&hooks);
	if (!err) {
		through_start(hooks.through);
		warn_watch(hooks.enabled);
		phase = RUNNING;
	}
	control_unlock();
	return err;
}

/* Also for a load that fails, however far it came. */
void settings_stop(void)
{
	control_lock();
	attach(&(struct hooks){});
	through_start(NULL);
	if (phase == RUNNING)
		warn_flush();
	phase = STOPPED;
	control_unlock();

	/* Functions still call into this module, so its text must never be freed. */
	while (attach_is_stuck())
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
}

size_t settings_memory(void)
{
	return (hooks.filter ? hooks.filter->size : 0) + (hooks.through ? hooks.through->size : 0);
}
