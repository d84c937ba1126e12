#!/usr/bin/env python3
"""Times whole kernels on the C++ header, and beside it on other C++ back ends.

It prints the least CPU time of a call, in milliseconds, as CSV. Only the call counts.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from timing import OWN_HEADER, CompiledKernels, write_data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="+", metavar="FILE[,SCALAR...]",
                        help="a program of one function, and its arguments that are no pointers")
    parser.add_argument("--profile", default="a2a3")
    parser.add_argument("--buffer-mib", type=int, default=16, help="behind each pointer")
    parser.add_argument("--beside", action="append", default=[], type=Path, metavar="FILE",
                        help="the target file of another C++ back end to time")
    options = parser.parse_args()
    kernels = [kernel.split(",") for kernel in options.kernels]
    with tempfile.TemporaryDirectory() as scratch:
        built = [CompiledKernels(target, options.profile, [Path(file) for file, *_ in kernels],
                                 [len(kernel) - 1 for kernel in kernels], Path(scratch))
                 for target in [OWN_HEADER, *options.beside]]
        data = write_data(Path(scratch), options.buffer_mib << 20)
        times = [[back_end.seconds(number, data, scalars) for back_end in built]
                 for number, (_, *scalars) in enumerate(kernels)]
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["kernel", *(back_end.name for back_end in built)])
    names = [Path(file).stem for file, *_ in kernels]
    for name, row in zip([*names, "all"], [*times, [sum(column) for column in zip(*times)]]):
        table.writerow([name, *(f"{seconds * 1e3:.3f}" for seconds in row)])


if __name__ == "__main__":
    main()
