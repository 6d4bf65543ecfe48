# SPDX-License-Identifier: GPL-2.0
arch-y := walk.o decode.o spare_stack.o

# The trampoline finds the lowcore with a macro that came in 6.11.
ifneq ($(shell grep -sw GET_LC $(srctree)/arch/s390/include/asm/lowcore.h),)
arch-y += direct/trampoline.o
arch-flags := -DARCH_DIRECT=1
endif
