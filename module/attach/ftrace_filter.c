// SPDX-License-Identifier: GPL-2.0
/*
 * Put the functions that patterns name into the filter of an ftrace_ops.
 *
 * ftrace matches a glob against the kernel and all loaded modules at once, and
 * takes no :mod: from a module. Anything narrower is done by address. Since an
 * empty filter means every function, callers must heed whether anything matched.
 *
 * Context: process, under the mutex.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "arch.h"
#include "attach/ftrace_filter.h"
#include "attach/ftrace_ops.h"
#include "base/code_ranges.h"
#include "base/lock.h"

/* It is too big for the stack. */
static struct symbol symbol;

/* Add the functions that match @glob followed by @suffix. */
static int add_glob(struct ftrace_ops *ops, const char *glob, const char *suffix)
{
	/* What ftrace gives every ops whose filter is empty. */
	static const struct ftrace_hash *empty_filter;
	char *copy;
	int err;

	/* Learn it from an ops that ftrace has not seen yet. */
	if (!empty_filter && !ops->func_hash) {
		err = ftrace_set_filter(ops, NULL, 0, 1);
		if (err)
			return err;
		empty_filter = rcu_access_pointer(ops->func_hash->filter_hash);
	}

	/* ftrace writes to the pattern. */
	copy = kasprintf(GFP_KERNEL, "%s%s", glob, suffix);
	if (!copy)
		return -ENOMEM;
	err = ftrace_set_filter(ops, (unsigned char *)copy, strlen(copy), 0);
	kfree(copy);
	if (err)
		return err == -EINVAL ? 0 : err;
	/* ftrace takes running out of memory in mid-match for success. */
	return rcu_access_pointer(ops->func_hash->filter_hash) == empty_filter ? -ENOMEM : 1;
}

static int add_with_clones(struct ftrace_ops *ops, const char *glob, bool clones)
{
	int matched = add_glob(ops, glob, "");

	if (matched < 0 || !clones || glob[strlen(glob) - 1] == '*')
		return matched;
	return add_glob(ops, glob, ".*") ?: matched;
}

/* Whether @glob matches a function that can be traced now, or an error. */
int filter_check_glob(const char *glob, bool clones)
{
	struct ftrace_ops *ops = ops_alloc();
	int matched = ops ? add_glob(ops, glob, "") : -ENOMEM;

	if (!matched && clones)
		matched = add_glob(ops, glob, ".*");
	ops_free(ops);
	return matched;
}

/* Keep @ops off the functions of the kernel's that @patterns, which may be NULL, match. */
int filter_leave_out(struct ftrace_ops *ops, const struct patterns *patterns)
{
	const struct pattern *pattern;

	if (!patterns)
		return 0;
	for_each_pattern(pattern, patterns) {
		int err;

		/* ftrace writes to the pattern, and says EINVAL if nothing matches. */
		strscpy(symbol.name, pattern->function, sizeof(symbol.name));
		err = ftrace_set_notrace(ops, (unsigned char *)symbol.name, strlen(symbol.name), 0);
		if (err && err != -EINVAL)
			return err;
	}
	return 0;
}

/*
 * Keep the @sites that ftrace knows, and return how many those are. One
 * unknown address fails a whole call, so halve the run until it passes.
 */
static int weed_sites(struct ftrace_ops *trial, unsigned long *sites, unsigned int count)
{
	unsigned int done = 0, kept = 0, run = count;

	while (done < count) {
		int err;

		run = min(run, count - done);
		err = ftrace_set_filter_ips(trial, sites + done, run, 0, 1);
		if (err && err != -EINVAL)
			return err;
		if (err && run > 1) {
			run /= 2;
			continue;
		}
		if (!err) {
			memmove(sites + kept, sites + done, run * sizeof(*sites));
			kept += run;
		}
		done += run;
		run *= 2;
		cond_resched();
	}
	return kept;
}

static int add_sites(struct ftrace_ops *ops, unsigned long *sites, int count)
{
	struct ftrace_ops *trial;
	int err;

	if (!count)
		return 0;
	err = ftrace_set_filter_ips(ops, sites, count, 0, 0);
	if (err != -EINVAL)
		return err ?: 1;

	trial = ops_alloc();
	count = trial ? weed_sites(trial, sites, count) : -ENOMEM;
	ops_free(trial);
	if (count <= 0)
		return count;
	return ftrace_set_filter_ips(ops, sites, count, 0, 0) ?: 1;
}

/* The matching sites of a section go to @sites. Without that, stop at the first. */
static unsigned int list_sites(const struct patterns *patterns, const struct loaded *loaded,
			       enum section section, unsigned long *sites)
{
	const struct module *module = loaded->module;
	bool some = !patterns, all = !patterns;
	const struct pattern *pattern;
	unsigned int i, count = 0;

	assert_locked();
	if (patterns) {
		for_each_pattern(pattern, patterns) {
			if (pattern_covers_module(pattern, module->name)) {
				some = true;
				all |= !*pattern->function;
			}
		}
	}

	for (i = 0; some && i < module->num_ftrace_callsites; i++) {
		unsigned long site = module->ftrace_callsites[i];

		if (!range_holds(&loaded->text[section], site))
			continue;
		cond_resched();
		site = arch_ftrace_site(site);
		if (!all && !(symbol_find(&symbol, site) &&
			      patterns_match(patterns, symbol.name, module->name)))
			continue;
		if (!sites)
			return 1;
		sites[count++] = site;
	}
	return count;
}

bool filter_would_match(const struct patterns *patterns, const struct loaded *loaded,
			enum section section)
{
	return list_sites(patterns, loaded, section, NULL);
}

static enum pattern_state state_in(const struct pattern *pattern, bool clones,
				   const struct loaded *loaded)
{
	const struct module *module = loaded->module;
	unsigned int i;

	if (!pattern_covers_module(pattern, module->name))
		return PATTERN_ABSENT;
	for (i = 0; i < module->num_ftrace_callsites; i++) {
		unsigned long site = module->ftrace_callsites[i];

		if (!range_holds(&loaded->text[CORE_TEXT], site) &&
		    !range_holds(&loaded->text[INIT_TEXT], site))
			continue;
		if (!*pattern->function || (symbol_find(&symbol, arch_ftrace_site(site)) &&
					    pattern_matches(pattern, symbol.name, clones)))
			return PATTERN_HOOKED;
		cond_resched();
	}
	return *pattern->function && i ? PATTERN_ABSENT : PATTERN_UNTRACEABLE;
}

/*
 * Raise the states of @patterns by what they match in @only, or if that is NULL in any
 * module. One without a :mod: has matched already, or it would have been refused.
 */
void filter_note_matches(struct patterns *patterns, const struct loaded *only)
{
	struct pattern *pattern;
	struct loaded *loaded;

	assert_locked();
	for_each_pattern(pattern, patterns) {
		if (!pattern->module)
			pattern->state = PATTERN_HOOKED;
		for_each_loaded(loaded) {
			enum pattern_state state = PATTERN_ABSENT;

			if (pattern->state != PATTERN_HOOKED && (!only || loaded == only))
				state = state_in(pattern, patterns->clones, loaded);
			pattern->state = max(pattern->state, state);
		}
	}
}

int filter_add_section(struct ftrace_ops *ops, const struct patterns *patterns,
		       const struct loaded *loaded, enum section section)
{
	unsigned long *sites;
	int matched;

	sites = kvmalloc_array(loaded->module->num_ftrace_callsites, sizeof(*sites), GFP_KERNEL);
	if (!sites)
		return -ENOMEM;
	matched = add_sites(ops, sites, list_sites(patterns, loaded, section, sites));
	kvfree(sites);
	return matched;
}

/* The kernel without any module, not even one that is just coming or going. */
int filter_add_kernel(struct ftrace_ops *ops, const struct patterns *patterns,
		      const struct patterns *left_out)
{
	/* Functions average far more than this many bytes. */
	unsigned int count = 0, capacity = kernel_text.size / 32;
	struct extent rest = kernel_text;
	unsigned long *sites;
	int matched;

	assert_locked();
	if (patterns && !patterns_cover_module(patterns, NULL))
		return 0;
	sites = kvmalloc_array(capacity, sizeof(*sites), GFP_KERNEL);
	if (!sites)
		return -ENOMEM;

	while (count < capacity && symbol_next(&symbol, &rest)) {
		unsigned long site = arch_function_site(symbol.range.start);

		if (site && patterns_match(patterns, symbol.name, NULL) &&
		    !(left_out && patterns_match(left_out, symbol.name, NULL)))
			sites[count++] = site;
	}
	matched = count < capacity ? add_sites(ops, sites, count) : -E2BIG;
	kvfree(sites);
	return matched;
}

int filter_add_everywhere(struct ftrace_ops *ops, const struct patterns *patterns)
{
	const struct pattern *pattern;
	bool any = false, by_module = false;
	struct loaded *loaded;
	int matched, section;

	for_each_pattern(pattern, patterns) {
		by_module |= !!pattern->module;
		if (!pattern_covers_module(pattern, NULL))
			continue;
		matched = add_with_clones(ops, pattern->function, patterns->clones);
		if (matched < 0)
			return matched;
		any |= matched;
	}
	if (!by_module)
		return any;

	for_each_loaded(loaded) {
		for (section = 0; section < NR_SECTIONS; section++) {
			matched = filter_add_section(ops, patterns, loaded, section);
			if (matched < 0)
				return matched;
			any |= matched;
		}
	}
	return any;
}
