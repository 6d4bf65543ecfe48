# SPDX-License-Identifier: GPL-2.0
"""Debian's packages, and the root file system in which everything is built."""
