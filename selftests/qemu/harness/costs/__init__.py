# SPDX-License-Identifier: GPL-2.0
"""`bench`: count instructions, and hold them to the manual."""
