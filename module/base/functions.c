// SPDX-License-Identifier: GPL-2.0
/*
 * Keep one struct function for each name that has been selected since paths_from was
 * last written. Each value of that setting is called a generation.
 *
 * Context: process, under the mutex.
 */

#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "base/functions.h"
#include "base/lock.h"

#define BUCKET_BITS 9

static DEFINE_HASHTABLE(functions, BUCKET_BITS);
static unsigned int generation, count;
static size_t bytes;

static unsigned int bucket_of(const char *name, size_t length)
{
	return jhash(name, length, 0) % HASH_SIZE(functions);
}

static size_t size_of(size_t length, const char *module)
{
	return sizeof(struct function) + length + 1 + (module ? strlen(module) + 1 : 0);
}

/* Find or make the function whose name is the first @length bytes of @name. */
struct function *functions_get(const char *name, size_t length, const char *module)
{
	struct hlist_head *bucket = &functions[bucket_of(name, length)];
	struct function *function;

	assert_locked();
	hlist_for_each_entry(function, bucket, node) {
		if (strncmp(function->name, name, length) || function->name[length] ||
		    strcmp(function->module ?: "", module ?: ""))
			continue;
		function->generation = generation;
		return function;
	}

	if (count == MAX_FUNCTIONS)
		return ERR_PTR(-E2BIG);
	function = kzalloc(size_of(length, module), GFP_KERNEL);
	if (!function)
		return ERR_PTR(-ENOMEM);
	memcpy(function->name, name, length);
	if (module)
		function->module = memcpy(function->name + length + 1, module, strlen(module));
	function->generation = generation;
	hlist_add_head(&function->node, bucket);
	bytes += size_of(length, module);
	count++;
	return function;
}

/* The function after @function in no particular order, or the first if that is NULL. */
struct function *functions_next(struct function *function)
{
	struct hlist_node *node = function ? function->node.next : NULL;
	unsigned int i = 0;

	assert_locked();
	if (function && !node)
		i = bucket_of(function->name, strlen(function->name)) + 1;
	while (!node && i < HASH_SIZE(functions))
		node = functions[i++].first;
	return hlist_entry_safe(node, struct function, node);
}

void functions_new_generation(void)
{
	assert_locked();
	generation++;
}

/* Free the functions that this generation has not asked for. Nothing may point to them. */
void functions_drop_old(void)
{
	struct function *function;
	struct hlist_node *next;
	unsigned int i;

	assert_locked();
	hash_for_each_safe(functions, i, next, function, node) {
		if (function->generation == generation)
			continue;
		hash_del(&function->node);
		bytes -= size_of(strlen(function->name), function->module);
		count--;
		kfree(function);
	}
}

unsigned int functions_count(void)
{
	return count;
}

size_t functions_memory(void)
{
	return bytes;
}
