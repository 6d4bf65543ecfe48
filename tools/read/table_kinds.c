// SPDX-License-Identifier: GPL-2.0
/* Tell records, paths and halves apart by their trailers. */
#include "model/estimates.h"
#include "read/table_kinds.h"
#include "util/message.h"

int separate_tables(struct trace *trace, const char *name)
{
	size_t kept = 0;

	for (size_t i = 0; i < trace->nr_records; i++) {
		struct record table = trace->records[i];

		if (table.join || table.join_bytes != UNKNOWN) {
			if (!half_is_sound(&table))
				return fail("%s: table %zu is half of a join, but its \"join\", \"class\", \"half\" or \"join-bytes\" line is missing or wrong",
					    name, i + 1);
			*append(trace->halves.at, trace->halves.count) = table;
			trace->joins = true;
		} else if (table.from && table.from_bytes != UNKNOWN) {
			*append(trace->paths.at, trace->paths.count) = table;
			trace->paths_from = PASTED_PATHS;
		} else {
			trace->records[kept++] = table;
		}
	}
	trace->nr_records = kept;
	return 0;
}
