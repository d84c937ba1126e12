#!/usr/bin/env python3
"""Measures judged cases per CPU-second, and peak memory, of a `tilecert test` run.

CPU time is that of tilecert and all its children: workers, compilers and kernels. The build cache
starts empty. Arguments go to `tilecert test`; with none, that is `host` at the standard tier.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import TILECERT, children_cpu_seconds

NOT_JUDGED = {"not-run", "unsupported", "blocked"}


def resident_bytes(pid: int) -> int:
    """Of a process and all its descendants; shared pages count once for each."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just exited
        return 0
    return pages * resource.getpagesize() + sum(resident_bytes(int(child)) for child in children)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        arguments = sys.argv[1:] if "--out" in sys.argv else [*sys.argv[1:], "--out", scratch]
        start = time.monotonic()
        run = subprocess.Popen([TILECERT, "test", *arguments], stdout=subprocess.DEVNULL,
                               env={**os.environ, "XDG_CACHE_HOME": scratch})
        peak_bytes = 0
        while run.poll() is None:
            peak_bytes = max(peak_bytes, resident_bytes(run.pid))
            time.sleep(0.02)
        wall_seconds = time.monotonic() - start
        if run.returncode not in (0, 1):
            return 2
        out = Path(arguments[arguments.index("--out") + 1])
        results = json.loads((out / "results.json").read_text())

    cpu_seconds = children_cpu_seconds()
    rows = results["rows"]
    cases = sum(count for row in rows for cell in row["cells"] for side in ("legal", "illegal")
                for verdict, count in cell[side].items() if verdict not in NOT_JUDGED)
    print(f"{results['tier']} tier: {cases:,} cases in {sum(row['programs'] for row in rows):,} "
          f"programs, {sum(row['elementsCompared'] for row in rows):,} elements compared, "
          f"{sum(len(row['failures']) for row in rows)} distinct failures")
    print(f"{wall_seconds:.1f} s, {cpu_seconds:.1f} CPU-seconds: "
          f"{cases / cpu_seconds:,.0f} cases per CPU-second")
    print(f"peak memory of all processes together: {peak_bytes / 1e6:.0f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
