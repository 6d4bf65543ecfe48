# SPDX-License-Identifier: GPL-2.0
"""The kernels that guests boot, and modules built for them."""
