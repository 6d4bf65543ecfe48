// SPDX-License-Identifier: GPL-2.0
/*
 * Parse and match lists of GLOB, :mod:NAME and GLOB:mod:NAME. With a '!' before it, a
 * pattern excludes what it matches, wherever in the list it stands.
 *
 * Context: process, under the change mutex.
 */

#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "base/patterns.h"

#define MOD ":mod:"

static bool is_glob(const char *text)
{
	for (; *text; text++)
		if (!isascii(*text) || !(isalnum(*text) || strchr("_.$*?[]!^-", *text)))
			return false;
	return true;
}

/* Split @word in place. */
static int parse_word(const char *name, char *word, unsigned int options, struct pattern *pattern)
{
	bool excludes = options & WITH_EXCLUSIONS && *word == '!' && word[1];
	char *module = strstr(word, MOD);

	word += excludes;
	*pattern = (struct pattern){ .function = word, .excludes = excludes };
	if (options & WITH_SYSCALLS && !excludes && !strcmp(word, SYSCALLS))
		return 0;
	if (strlen(word) >= KSYM_NAME_LEN)
		return refuse(-EINVAL, "%s: a pattern is longer than any symbol", name);
	if (module) {
		*module = '\0';
		module += strlen(MOD);
		if (!*module || !is_glob(module))
			return refuse(-EINVAL, "%s: " MOD " needs the name of a module", name);
		/* The kernel calls foo-bar.ko foo_bar. */
		if (!strchr(module, '['))
			strreplace(module, '-', '_');
	}
	/* To ftrace, a leading digit is an index and a leading '!' a removal. */
	if (!is_glob(word) || isdigit(*word) || *word == '!')
		return refuse(-EINVAL, "%s: \"%*pE\" is neither a function's name nor a glob",
			      name, (int)strnlen(word, 64), word);
	pattern->module = module;
	return 0;
}

static size_t pattern_bytes(const struct pattern *pattern)
{
	return pattern->excludes + strlen(pattern->function) + 1 +
	       (pattern->module ? strlen(pattern->module) + 1 : 0);
}

static bool is_listed(const struct pattern *list, unsigned int count, const struct pattern *new)
{
	while (count--)
		if (!strcmp(list[count].function, new->function) &&
		    list[count].excludes == new->excludes &&
		    !strcmp(list[count].module ?: "", new->module ?: ""))
			return true;
	return false;
}

static const char *append(char **to, const char *text)
{
	const char *copy = *to;

	if (!text)
		return NULL;
	memcpy(*to, text, strlen(text) + 1);
	*to += strlen(text) + 1;
	return copy;
}

static struct patterns *pack(const char *name, const struct pattern *list, unsigned int count,
			     unsigned int options)
{
	struct patterns *patterns;
	size_t bytes = 0, size;
	unsigned int i;
	char *text;

	if (!count)
		return NULL;
	for (i = 0; i < count; i++)
		bytes += pattern_bytes(&list[i]);
	if (bytes > MAX_PATTERN_BYTES)
		return ERR_PTR(refuse(-EINVAL, "%s: more than %d bytes of patterns",
				      name, MAX_PATTERN_BYTES));

	size = struct_size(patterns, list, count) + bytes;
	patterns = kvzalloc(size, GFP_KERNEL);
	if (!patterns)
		return ERR_PTR(-ENOMEM);
	patterns->size = size;
	patterns->clones = options & WITH_CLONES;
	patterns->count = count;
	text = (char *)&patterns->list[count];
	for (i = 0; i < count; i++) {
		patterns->list[i] = list[i];
		patterns->list[i].function = append(&text, list[i].function);
		patterns->list[i].module = append(&text, list[i].module);
		patterns->syscalls |= is_syscalls(&list[i]);
		patterns->others |= !is_syscalls(&list[i]) && !list[i].excludes;
	}
	patterns->all_but = options & ALL_BY_DEFAULT && !patterns->others;
	return patterns;
}

/* A new list: those of @old, then those in @text, which is used up. For kvfree(). */
struct patterns *patterns_parse(const char *name, const struct patterns *old, char *text,
				unsigned int options)
{
	unsigned int count = old ? old->count : 0;
	struct patterns *patterns;
	struct pattern *list;
	int err = 0;
	char *word;

	might_sleep();
	list = kvmalloc_array(MAX_PATTERNS, sizeof(*list), GFP_KERNEL);
	if (!list)
		return ERR_PTR(-ENOMEM);
	if (old)
		memcpy(list, old->list, count * sizeof(*list));

	while (!err && (word = strsep(&text, SEPARATORS))) {
		struct pattern pattern;

		if (!*word)
			continue;
		err = parse_word(name, word, options, &pattern);
		if (err || is_listed(list, count, &pattern))
			continue;
		if (count == MAX_PATTERNS)
			err = refuse(-EINVAL, "%s: more than %d patterns", name, MAX_PATTERNS);
		else
			list[count++] = pattern;
	}

	patterns = err ? ERR_PTR(err) : pack(name, list, count, options);
	kvfree(list);
	return patterns;
}

/* @module is NULL for the kernel itself. */
bool pattern_covers_module(const struct pattern *pattern, const char *module)
{
	if (!pattern->module)
		return !is_syscalls(pattern);
	return module && glob_match(pattern->module, module);
}

static enum extent_of_match extent_in(const struct patterns *patterns, bool excludes,
				      const char *module)
{
	enum extent_of_match extent = MATCHES_NONE;
	const struct pattern *pattern;

	for_each_pattern(pattern, patterns) {
		if (pattern->excludes != excludes || !pattern_covers_module(pattern, module))
			continue;
		if (!*pattern->function)
			return MATCHES_ALL;
		extent = MATCHES_SOME;
	}
	return extent;
}

enum extent_of_match patterns_exclude_module(const struct patterns *patterns, const char *module)
{
	return extent_in(patterns, true, module);
}

enum extent_of_match patterns_match_module(const struct patterns *patterns, const char *module)
{
	enum extent_of_match in = patterns->all_but ? MATCHES_ALL : extent_in(patterns, false, module);
	enum extent_of_match out = patterns_exclude_module(patterns, module);

	if (in == MATCHES_NONE || out == MATCHES_ALL)
		return MATCHES_NONE;
	return out == MATCHES_NONE ? in : MATCHES_SOME;
}

bool pattern_matches(const struct pattern *pattern, const char *function, bool clones)
{
	static char plain[KSYM_NAME_LEN];

	assert_changing();
	if (!*pattern->function || glob_match(pattern->function, function))
		return true;
	if (!clones || !strchr(function, '.'))
		return false;
	strscpy(plain, function, sizeof(plain));
	*strchrnul(plain, '.') = '\0';
	return glob_match(pattern->function, plain);
}

static bool any_matches(const struct patterns *patterns, bool excludes, const char *function,
			const char *module)
{
	const struct pattern *pattern;

	for_each_pattern(pattern, patterns)
		if (pattern->excludes == excludes && pattern_covers_module(pattern, module) &&
		    pattern_matches(pattern, function, patterns->clones))
			return true;
	return false;
}

bool patterns_exclude(const struct patterns *patterns, const char *function, const char *module)
{
	return any_matches(patterns, true, function, module);
}

/* If @patterns is NULL, it matches every function. */
bool patterns_match(const struct patterns *patterns, const char *function, const char *module)
{
	return !patterns || ((patterns->all_but || any_matches(patterns, false, function, module)) &&
			     !patterns_exclude(patterns, function, module));
}
