# SPDX-License-Identifier: GPL-2.0
ifeq ($(CONFIG_PPC64)-$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),y-y)
arch-y := walk.o stubs.o spare_stack.o decode.o
endif
