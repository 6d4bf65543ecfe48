# SPDX-License-Identifier: GPL-2.0
"""What a guest holds, and how it is run."""
