# SPDX-License-Identifier: GPL-2.0
ifeq ($(CONFIG_64BIT)-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),y-y)
arch-y := stack.o code.o entry.o
arch-$(CONFIG_FRAME_POINTER) += walk.o
endif
