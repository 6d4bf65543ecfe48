// SPDX-License-Identifier: GPL-2.0
/*
 * Tell return addresses from other words, and see through the trampolines that
 * function_graph and kretprobes put in their place.
 *
 * Context: any, a crash included.
 */

#include "arch.h"
#include "base/code_ranges.h"
#include "base/module_list.h"
#include "resolve/resolver.h"

/* If @address is a return trampoline, the kind of entry that holds the real one; else -1. */
static int hook_kind(struct resolver *resolver, unsigned long address)
{
	const char *name = resolver->callee.name;

	if (!symbol_starts_at(&resolver->callee, address))
		return -1;
	if (!strcmp(name, "return_to_handler"))
		return ENTRY_GRAPH;
	if (!strcmp(name, "arch_rethook_trampoline") || !strcmp(name, "__kretprobe_trampoline") ||
	    !strcmp(name, "kretprobe_trampoline"))
		return ENTRY_PROBE;
	return -1;
}

bool is_return_hook(struct resolver *resolver, unsigned long address)
{
	return hook_kind(resolver, address) >= 0;
}

/*
 * The address that a return trampoline stands for, or 0 if that is out of reach.
 * Rows must come here innermost first. One hook may have taken another's trampoline.
 */
unsigned long undo_return_hooks(struct resolver *resolver, unsigned long address)
{
	const struct capture *capture = resolver->capture;
	int kind;

	while ((kind = hook_kind(resolver, address)) >= 0) {
		unsigned int i = capture->nr_frames;

		while (i < capture->nr_entries &&
		       (capture->kind[i] != kind || test_bit(i, resolver->used)))
			i++;
		if (i == capture->nr_entries) {
			resolver->table.doubts |= DOUBT_RETURN_HOOK;
			return 0;
		}
		__set_bit(i, resolver->used);
		address = capture->stack_dump_trace[i];
	}
	return address;
}

/* Whether @address is in code, and follows a call as far as the architecture can tell. */
bool is_return_address(struct resolver *resolver, unsigned long address)
{
	struct symbol *symbol = &resolver->callee;
	unsigned long target;
	enum flow flow;

	if (!modules_hold(address) && !range_holds(&kernel_text, address))
		return false;
	flow = arch_call_before(address, &target);
	if (flow == FLOW_ONWARD)
		return false;
	if (modules_hold(address))
		return true;

	/* kernel_text takes in some constants, whose "calls" lead nowhere. */
	if (flow == FLOW_CALL && !symbol_starts_at(symbol, target))
		return false;
	return symbol_find(symbol, address) &&
	       (flow != FLOW_UNKNOWN || symbol->range.start != address);
}
