# SPDX-License-Identifier: GPL-2.0
ifneq ($(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)$(CONFIG_DYNAMIC_FTRACE_WITH_REGS),)
arch-y := walk.o code.o entry.o
endif
