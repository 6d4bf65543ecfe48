# SPDX-License-Identifier: GPL-2.0
#
# For Prometheus's rule_files.

groups:
  - name: stackhog
    rules:
      - alert: KernelStackNearlyFull
        expr: stackhog_watermark_bytes / stackhog_watermark_stack_size_bytes > 0.75
        annotations:
          summary: "A task on {{ $labels.instance }} used {{ $value | humanizePercentage }} of its kernel stack"
