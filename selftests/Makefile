# SPDX-License-Identifier: GPL-2.0
#
# In a kernel tree this is an ordinary kselftest folder. Anywhere else, `make`
# builds the test modules and `make run_tests` runs the same scripts.

# lockdown.sh can't be undone, and so comes last.
TEST_PROGS := basics.sh sizes.sh hard_cases.sh return_hooks.sh filter.sh irq_stacks.sh
TEST_PROGS += through.sh hogs.sh watermarks.sh warnings.sh names.sh brink.sh user_registers.sh
TEST_PROGS += storm.sh paths.sh cgroup.sh joins.sh bpf.sh
TEST_PROGS += bad_writes.sh direct.sh loading.sh command.sh blind.sh gate.sh
TEST_PROGS += whole_kernel.sh churn.sh faults.sh lockdown.sh
TEST_PROGS_EXTENDED := no_debugfs.sh generic.sh
TEST_FILES := lib.sh workloads.sh table.awk storm.awk modules settings

ifneq ($(wildcard ../lib.mk),)
KDIR ?= $(or $(KBUILD_OUTPUT),$(O),$(abspath ../../../..))
export KDIR
all: test_modules
include ../lib.mk
else
all: test_modules
run_tests: all
	./run_tests.sh
clean:
	$(MAKE) -C modules clean
.PHONY: all run_tests clean
endif

test_modules:
	$(MAKE) -C modules
.PHONY: test_modules
