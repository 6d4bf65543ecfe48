# SPDX-License-Identifier: GPL-2.0
ifeq ($(CONFIG_DYNAMIC_FTRACE)-$(findstring patchable,$(CC_FLAGS_FTRACE)),y-)
$(error On RISC-V, stackhog needs Linux 5.12 or later. Older kernels call ftrace after a \
	function's prologue, in a way that it cannot follow)
endif

ifeq ($(CONFIG_64BIT)-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),y-y)
arch-y := stack.o sites.o decode.o spare_stack.o direct/trampoline.o
ifdef CONFIG_FRAME_POINTER
arch-y += walk.o
arch-flags := -DARCH_WALKS=1
endif
endif
