# SPDX-License-Identifier: GPL-2.0
"""Use the product as its users do, on real kernels and modules."""
