# SPDX-License-Identifier: GPL-2.0
"""Fetches kernels and compilers, builds for them, and boots them in QEMU."""
