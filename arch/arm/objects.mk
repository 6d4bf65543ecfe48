# SPDX-License-Identifier: GPL-2.0
ifndef CONFIG_THUMB2_KERNEL
arch-y := stack.o decode.o spare_stack.o walk.o tables.o exidx.o
endif
