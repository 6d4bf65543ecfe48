# SPDX-License-Identifier: GPL-2.0
# Such kernels call ftrace through _mcount, which passes neither an ops nor a stack pointer.
ifeq ($(CONFIG_DYNAMIC_FTRACE)-$(findstring patchable,$(CC_FLAGS_FTRACE)),y-)
$(error On RISC-V, stackhog needs the ftrace of Linux 5.12 or later: the older one does \
	not say where the stack pointer of the traced function is)
endif

ifeq ($(CONFIG_64BIT)-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),y-y)
arch-y := stack.o sites.o decode.o spare_stack.o direct/trampoline.o
ifdef CONFIG_FRAME_POINTER
arch-y += walk.o
arch-flags := -DARCH_WALKS=1
endif
endif
