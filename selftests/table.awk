# SPDX-License-Identifier: GPL-2.0
# Check what the interface promises of every table in a file, and print each breach.
# A table without rows is one, unless the caller passes -v may_be_empty=1.

function complain(why) {
	print "table " tables ", row " rows ": " why
	bad = 1
}

function finish() {
	if (!rows && !may_be_empty)
		complain("it is empty, where a record is expected")
	if (rows != entries)
		complain("the header says " entries " entries")
	if (rows && rest)
		complain("the last row's size is not its depth")
	if (rows && !sizes)
		complain("the trailer is missing")
	if (rows && headroom > stack_size - depth)
		complain("the headroom is more than the stack has")
}

/^ +Depth +Size +Location +\([0-9]+ entries\)$/ {
	if (tables)
		finish()
	tables++
	entries = substr($4, 2) + 0
	rows = sizes = 0
	next
}

/^ *[0-9]+\) / {
	if ($1 + 0 != rows)
		complain("it is numbered " $1)
	if (!rows)
		depth = $2
	else if ($2 != rest)
		complain("its depth should be " rest)
	# An interrupted function follows the entry code that holds its registers.
	if ($3 < 0 || ($3 == 0 && rows && held < regs_size))
		complain("its size is " $3)
	if ($4 != "(unknown)" && $4 !~ /^[^ ]+\+0x[0-9a-f]+\/0x[0-9a-f]+$/)
		complain("its location is " $4)
	if ($4 ~ /^(return_to_handler|_*kretprobe_trampoline|arch_rethook_trampoline)\+/)
		complain("it is a return trampoline")
	if ($4 ~ /^(ftrace_(regs_)?call(er)?|ftrace_ool_stub[a-z_]*|hook_callback|arch_direct_trampoline)\+/)
		complain("it is the tracer's")
	held = $3
	rest = $2 - $3
	rows++
	next
}

/^# stack-size: / { stack_size = $3 }
/^# headroom: / { headroom = $3 }
/^# sizes: (exact|approximate)$/ { sizes = 1 }
/^# [a-z-]+: / || /^ +----- +---- +--------$/ || /^ +(# )?\? [^ ]+\+0x/ || /^$/ { next }
{ complain("a stray line: " $0) }

END {
	if (tables)
		finish()
	else
		complain("there is no table")
	exit bad
}
