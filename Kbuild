# SPDX-License-Identifier: GPL-2.0

obj-m := stackhog.o

# A stack travels from the first line's files to the third's.
core := hook check_stack capture through tasks cpu text records
core += resolve search layout names symbols modules
core += report sink warn files watermarks usage
core += main control settings patterns select attach direct

# arch/<name>/objects.mk sets arch-y if it suits the kernel's configuration.
# STACKHOG_ARCH=generic builds what an architecture without a folder gets.
arch := $(or $(STACKHOG_ARCH),$(SRCARCH))
arch-y :=
arch-flags :=
-include $(src)/arch/$(arch)/objects.mk
ifeq ($(strip $(arch-y)),)
arch := generic
endif

stackhog-y := $(core:%=module/%.o) $(arch-y:%=arch/$(arch)/%) arch/generic/defaults.o

includes := -I$(src)/module -I$(src)/arch/$(arch)
asflags-y := $(includes)
ccflags-y := $(includes) $(arch-flags) -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt' \
	     -DSTACKHOG_VERSION='"$(shell cat $(src)/VERSION)"'

# The hook must not hook itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)

# These run on stacks that may be all but full.
KASAN_SANITIZE_hook.o := n
KASAN_SANITIZE_module/hook.o := n
KCOV_INSTRUMENT := n
