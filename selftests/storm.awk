# SPDX-License-Identifier: GPL-2.0
# Check the tables of storm.sh, and print each that is wrong.
#
# -v chain="NAME SIZE ..." gives the functions, innermost first. A table may start at any of
# them, and that one may have only part of its frame. All its callers must follow, with their
# whole frames. A table that says "approximate" is wrong too, unless -v may_guess=1.

BEGIN {
	RS = ""
	FS = "\n"
	links = split(chain, word, " ") / 2
	for (i = 1; i <= links; i++) {
		place[word[2 * i - 1]] = i
		size[i] = word[2 * i] + 0
	}
}

function fault(    i, field, at) {
	if ($0 !~ /# sizes: exact/)
		return may_guess ? "" : "it is approximate"
	for (i = 3; i <= NF && at != links; i++) {
		split($i, field, " ")
		sub(/(\.llvm\.[0-9]+)?\+.*/, "", field[4])
		if (!at && !(field[4] in place))
			continue
		if (at && !(field[4] in place && place[field[4]] == at + 1))
			return word[2 * at + 1] " is missing"
		if (at ? field[3] != size[at + 1] : field[3] > size[place[field[4]]])
			return field[4] " has " field[3] " bytes, for " size[place[field[4]]]
		at = place[field[4]]
	}
	return ""
}

/# comm: storm/ {
	tables++
	if ((why = fault()) != "" && !bad++)
		print why ":\n" $0
}

END {
	print bad + 0 " of " tables + 0 " tables are wrong"
	exit bad || !tables
}
