// SPDX-License-Identifier: GPL-2.0
/*
 * Parse and match lists of GLOB, :mod:NAME and GLOB:mod:NAME.
 *
 * Context: process, under the mutex.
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
	char *module = strstr(word, MOD);

	*pattern = (struct pattern){ .function = word };
	if (options & WITH_SYSCALLS && !strcmp(word, SYSCALLS))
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
	return strlen(pattern->function) + 1 + (pattern->module ? strlen(pattern->module) + 1 : 0);
}

static bool is_listed(const struct pattern *list, unsigned int count, const struct pattern *new)
{
	while (count--)
		if (!strcmp(list[count].function, new->function) &&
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
		patterns->list[i].function = append(&text, list[i].function);
		patterns->list[i].module = append(&text, list[i].module);
		patterns->list[i].state = list[i].state;
		patterns->syscalls |= is_syscalls(&list[i]);
	}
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

/* Whether any of @patterns could match a function there. */
bool patterns_cover_module(const struct patterns *patterns, const char *module)
{
	const struct pattern *pattern;

	if (!patterns)
		return false;
	for_each_pattern(pattern, patterns)
		if (pattern_covers_module(pattern, module))
			return true;
	return false;
}

bool pattern_matches(const struct pattern *pattern, const char *function, bool clones)
{
	static char plain[KSYM_NAME_LEN];

	assert_locked();
	if (!*pattern->function || glob_match(pattern->function, function))
		return true;
	if (!clones || !strchr(function, '.'))
		return false;
	strscpy(plain, function, sizeof(plain));
	*strchrnul(plain, '.') = '\0';
	return glob_match(pattern->function, plain);
}

bool patterns_match(const struct patterns *patterns, const char *function, const char *module)
{
	const struct pattern *pattern;

	if (!patterns)
		return true;
	for_each_pattern(pattern, patterns)
		if (pattern_covers_module(pattern, module) &&
		    pattern_matches(pattern, function, patterns->clones))
			return true;
	return false;
}
