# SPDX-License-Identifier: GPL-2.0
"""What tools/cmd/measure.c runs."""

import sys
import traceback
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    try:
        from vm.measure.main import main
        sys.exit(main(sys.argv[1:]))
    except Exception:
        # Python's own status, 1, would mean that a budget was exceeded.
        traceback.print_exc()
        sys.exit(2)
