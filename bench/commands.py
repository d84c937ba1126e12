#!/usr/bin/env python3
"""Times every command on a small and a large input, and prints CPU milliseconds as CSV.

Start-up and every child process count. A quick command is repeated, and its least time taken.
"""

import csv
import sys
import tempfile
from pathlib import Path

from timing import OWN_HEADER, ROOT, TILECERT, Words, arguments, cpu_seconds_of

KERNELS = ROOT / "examples/kernels"
SMALL_CASE = "a5/tadd/src0=f32,1x8/src1=f32,1x8/dst=f32,1x8/data=plain:0"
LARGE_CASE = SMALL_CASE.replace("1x8", "64x128")


def long_program(additions: int) -> str:
    return "\n".join(["!t = !pto.tile_buf<vec, 8x64xf32>", "func.func @long() {",
                      "  %t = pto.alloc_tile : !t",
                      *["  pto.tadd ins(%t, %t : !t, !t) outs(%t : !t)"] * additions,
                      "  return", "}", ""])


def commands(scratch: Path) -> list[tuple[str, Words]]:
    """Later ones read what earlier ones wrote."""
    long = scratch / "long.pto"
    long.write_text(long_program(100_000))
    softmax, matmul = KERNELS / "softmax.pto", KERNELS / "matmul.pto"
    small, large, out = scratch / "small", scratch / "large", ["--out", str(scratch / "out")]
    smoke = ["--tier", "smoke", "--profile", "a5"]
    return [
        ("list targets", ["list", "targets"]),
        ("list rules", ["list", "rules"]),
        ("explain tadd", ["explain", "tadd"]),
        ("explain elementwise", ["explain", "elementwise"]),
        ("verify softmax", ["verify", softmax]),
        ("verify 100,000 lines", ["verify", long]),
        ("run softmax 8x64",
         ["run", softmax, *arguments("zeros:512", "zeros:512", 8, 64), *out]),
        ("run softmax 65536x256",
         ["run", softmax, *arguments(*[f"zeros:{1 << 24}"] * 2, 65536, 256), *out]),
        ("run matmul 1024 cubed, with flags",
         ["run", matmul, *arguments(*[f"zeros:{1 << 20}"] * 3, 1024, 1024, 1024), *out]),
        ("emit softmax as C++", ["emit", softmax, "--target", OWN_HEADER]),
        ("emit 100,000 lines as C++", ["emit", long, "--target", OWN_HEADER]),
        ("emit matmul 32 cubed for linalg", ["emit", matmul, "--target", "linalg"]),
        ("emit matmul 512 cubed for linalg",
         ["emit", matmul, "--target", "linalg", *arguments(512, 512, 512)]),
        ("replay 1x8", ["replay", SMALL_CASE]),
        ("replay 64x128", ["replay", LARGE_CASE]),
        ("test tadd", ["test", *smoke, "--only", "tadd", "--out", small]),
        ("test all", ["test", *smoke, "--out", large]),
        ("report tadd", ["report", small, "--out", scratch / "merged"]),
        ("report all", ["report", large, "--out", scratch / "merged"]),
        ("diff tadd", ["diff", small, small]),
        ("diff all", ["diff", large, large]),
        ("certify", ["certify", "--target", "host", *smoke, "--out", scratch / "bundle"]),
        ("audit", ["audit", scratch / "bundle"]),
        ("selftest tadd", ["selftest", "--tier", "smoke", "--only", "tadd", *out]),
        ("selftest trow*", ["selftest", "--tier", "smoke", "--only", "trow*", *out]),
    ]


def main() -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["command", "milliseconds"])
    with tempfile.TemporaryDirectory() as scratch:
        for label, words in commands(Path(scratch)):
            times = [cpu_seconds_of([TILECERT, *words])]
            while len(times) < 10 and sum(times) < 1:
                times.append(cpu_seconds_of([TILECERT, *words]))
            table.writerow([label, f"{min(times) * 1e3:.1f}"])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
