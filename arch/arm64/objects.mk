# SPDX-License-Identifier: GPL-2.0
ifneq ($(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)$(CONFIG_DYNAMIC_FTRACE_WITH_REGS),)
arch-y := walk.o sites.o decode.o spare_stack.o direct/trampoline.o
endif
