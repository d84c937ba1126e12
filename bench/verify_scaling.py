#!/usr/bin/env python3
"""Times `verify` on generated files of a thousand to a million lines.

usage: bench/verify_scaling.py [SHAPE...]
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import TILECERT

TILES = "!t = !pto.tile_buf<vec, 8x8xf32>\n!h = !pto.tile_buf<vec, 8x16xf16>\n"
PISA = ".version 0.1;\n.target 100;\n"


def lines(count: int, form: str) -> str:
    return "".join(form.format(n=n, before=n - 1) + "\n" for n in range(1, count + 1))


def kernel(body: str) -> str:
    return (f"{TILES}func.func @k(%t: !t, %h: !h, %v0: index, %b: i1) {{\n{body}return\n}}\n")


SHAPES: dict[str, Callable[[int], str]] = {
    "instructions.pto": lambda n: kernel(lines(n, "pto.tadd ins(%t, %t : !t, !t) outs(%t : !t)")),
    "values.pto": lambda n: kernel(lines(n, "%v{n} = arith.addi %v{before}, %v0 : index")),
    "tiles.pto": lambda n: kernel(
        lines(n // 2, "%t{n} = pto.alloc_tile : !t\nscf.if %b {{ pto.tassign %t{n}, 0 }}")),
    "nested.pto": lambda n: kernel("scf.if %b {\n" * 199 + lines(n, "tneg %t, %t") + "}\n" * 199),
    "functions.pto": lambda n: "func.func @f0() { return }\n" + lines(
        n // 4, "func.func @f{n}() {{\ncall @f{before}() : () -> ()\nreturn\n}}"),
    "errors.pto": lambda n: kernel(lines(n, "pto.tadd ins(%t, %h : !t, !h) outs(%t : !t)")),
    "instructions.pisa": lambda n: (
        PISA + ".kernel @k() {\n.reg .32b %w;\n" + lines(n, "iadd.32b %w, %w, {n};") + "}\n"),
    "functions.pisa": lambda n: PISA + ".function void @f0() { }\n" + lines(
        n // 4, ".function void @f{n}() {{\ncall void, @f{before}();\nreturn;\n}}"),
}


def measure(path: Path) -> str:
    child = subprocess.Popen([TILECERT, "verify", path], stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != (1 if path.stem == "errors" else 0):
        sys.exit(f"{path.name}: verify ended with the wrong status")
    return f"{usage.ru_utime + usage.ru_stime:.3f} s"


def main() -> None:
    sizes = [10 ** power for power in range(3, 7)]
    print("Lines", *(f"{size:,}" for size in sizes), sep=" | ")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or SHAPES:
            path = Path(folder) / name
            figures = []
            for size in sizes:
                path.write_text(SHAPES[name](size))
                figures.append(measure(path))
            print(name, *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
