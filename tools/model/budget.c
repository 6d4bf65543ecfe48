// SPDX-License-Identifier: GPL-2.0
/* Decide whether a trace keeps within its budget. */
#include "model/budget.h"

long long budget_bytes(const struct budget *budget, const struct record *record)
{
	if (!budget->text)
		return UNKNOWN;
	if (!budget->relative)
		return budget->amount;
	if (record->stack_size <= 0)
		return UNKNOWN;
	return record->stack_size * budget->amount / WHOLE_STACK;
}

bool budget_exceeded(const struct trace *trace)
{
	for (size_t i = 0; i < trace->nr_records; i++) {
		long long limit = budget_bytes(&trace->budget, &trace->records[i]);

		if (limit != UNKNOWN && record_depth(&trace->records[i]) > limit)
			return true;
	}
	return false;
}
