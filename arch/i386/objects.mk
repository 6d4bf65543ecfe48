# SPDX-License-Identifier: GPL-2.0
ifdef CONFIG_UNWINDER_FRAME_POINTER
arch-y := spare_stack.o ../x86/walk.o ../x86/calls.o ../x86/decode.o
endif
