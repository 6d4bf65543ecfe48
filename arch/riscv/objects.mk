# SPDX-License-Identifier: GPL-2.0
ifeq ($(CONFIG_64BIT)-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),y-y)
arch-y := stack.o sites.o decode.o spare_stack.o direct/trampoline.o
ifdef CONFIG_FRAME_POINTER
arch-y += walk.o
arch-flags := -DARCH_WALKS=1
endif
endif
