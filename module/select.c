// SPDX-License-Identifier: GPL-2.0
/*
 * Put the functions that patterns name into the filter of an ftrace_ops.
 *
 * ftrace matches a glob against the kernel and all loaded modules at once, and
 * takes no :mod: from a module. Anything narrower is done by address. Since an
 * empty filter means every function, callers must heed whether anything matched.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "arch.h"
#include "select.h"
#include "text.h"

/* Under the control lock, like everything here. */
static struct symbol symbol;

struct ftrace_ops *select_alloc(void)
{
	return kzalloc(sizeof(struct ftrace_ops), GFP_KERNEL);
}

void select_free(struct ftrace_ops *ops)
{
	if (!ops)
		return;
	ftrace_free_filter(ops);
	kfree(ops);
}

int select_glob(struct ftrace_ops *ops, const char *glob)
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
	copy = kstrdup(glob, GFP_KERNEL);
	if (!copy)
		return -ENOMEM;
	err = ftrace_set_filter(ops, (unsigned char *)copy, strlen(copy), 0);
	kfree(copy);
	if (err)
		return err == -EINVAL ? 0 : err;
	/* ftrace takes running out of memory in mid-match for success. */
	return rcu_access_pointer(ops->func_hash->filter_hash) == empty_filter ? -ENOMEM : 1;
}

/* Whether @glob matches a function that can be traced now, or an error. */
int select_check_glob(const char *glob)
{
	struct ftrace_ops *ops = select_alloc();
	int matched = ops ? select_glob(ops, glob) : -ENOMEM;

	select_free(ops);
	return matched;
}

/*
 * Keep the @sites that ftrace knows, and return how many those are. One
 * stranger fails a whole call, so halve the run until it passes.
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

	trial = select_alloc();
	count = trial ? weed_sites(trial, sites, count) : -ENOMEM;
	select_free(trial);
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

bool select_would_match(const struct patterns *patterns, const struct loaded *loaded,
			enum section section)
{
	return list_sites(patterns, loaded, section, NULL);
}

int select_section(struct ftrace_ops *ops, const struct patterns *patterns,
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

static bool may_match_kernel(const struct patterns *patterns)
{
	const struct pattern *pattern;

	if (!patterns)
		return true;
	for_each_pattern(pattern, patterns)
		if (!pattern->module)
			return true;
	return false;
}

/* The kernel without any module, not even one that is just coming or going. */
int select_kernel(struct ftrace_ops *ops, const struct patterns *patterns)
{
	/* Functions average far more than this many bytes. */
	unsigned int count = 0, capacity = text_kernel.size / 32;
	struct extent rest = text_kernel;
	unsigned long *sites;
	int matched;

	if (!may_match_kernel(patterns))
		return 0;
	sites = kvmalloc_array(capacity, sizeof(*sites), GFP_KERNEL);
	if (!sites)
		return -ENOMEM;

	while (count < capacity && symbol_next(&symbol, &rest)) {
		unsigned long site = arch_function_site(symbol.range.start);

		if (site && patterns_match(patterns, symbol.name, NULL))
			sites[count++] = site;
	}
	matched = count < capacity ? add_sites(ops, sites, count) : -E2BIG;
	kvfree(sites);
	return matched;
}

int select_everywhere(struct ftrace_ops *ops, const struct patterns *patterns)
{
	const struct pattern *pattern;
	bool any = false, by_module = false;
	struct loaded *loaded;
	int matched, section;

	for_each_pattern(pattern, patterns) {
		by_module |= !!pattern->module;
		matched = pattern->module ? 0 : select_glob(ops, pattern->function);
		if (matched < 0)
			return matched;
		any |= matched;
	}
	if (!by_module)
		return any;

	for_each_loaded(loaded) {
		for (section = 0; section < NR_SECTIONS; section++) {
			matched = select_section(ops, patterns, loaded, section);
			if (matched < 0)
				return matched;
			any |= matched;
		}
	}
	return any;
}
