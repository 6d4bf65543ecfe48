# SPDX-License-Identifier: GPL-2.0
"""Builds stackhog for a target, boots it under QEMU and judges the result."""
