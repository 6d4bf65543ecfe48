# SPDX-License-Identifier: GPL-2.0
"""`lint`: read the sources and the objects."""
