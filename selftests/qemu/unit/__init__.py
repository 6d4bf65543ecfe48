# SPDX-License-Identifier: GPL-2.0
"""Tests of the harness itself, which run on the host."""
