# SPDX-License-Identifier: GPL-2.0
arch-y := stack.o decode.o
