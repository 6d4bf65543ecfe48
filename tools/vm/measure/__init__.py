# SPDX-License-Identifier: GPL-2.0
"""`stackhog measure`: from a request to its report."""
