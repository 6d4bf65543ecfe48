# SPDX-License-Identifier: GPL-2.0
"""Run the selftests in guests."""
