"""What the benchmarks share: the CPU time of a command, and of a kernel on a C++ back end."""

import os
import re
import resource
import subprocess
import tomllib
from pathlib import Path
from typing import Sequence

ROOT = Path(__file__).resolve().parents[1]
TILECERT = Path(os.environ.get("TILECERT", ROOT / "build/bin/tilecert"))
OWN_HEADER = ROOT / "bench/header.toml"

Words = Sequence[str | int | Path]


def output_of(words: Words) -> str:
    return subprocess.run([str(word) for word in words], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def arguments(*values: str | int | Path) -> Words:
    """Of a kernel, as `run` and `emit` take them."""
    return [word for value in values for word in ("--arg", value)]


def write_data(folder: Path, size_bytes: int) -> Path:
    """Each pair of bytes is a finite positive f16 or bf16, and the high half of such an f32."""
    period = b"".join((0x3c00 + index * 40503 % 1021).to_bytes(2, "little")
                      for index in range(1021))
    path = folder / "data.bin"
    path.write_bytes((period * (size_bytes // len(period) + 1))[:size_bytes])
    return path


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_of(words: Words) -> float:
    """Of the command and all that it starts."""
    before = children_cpu_seconds()
    output_of(words)
    return children_cpu_seconds() - before


class CompiledKernels:
    """One-function programs, built with the commands of a target file of kind `cxx`."""

    def __init__(self, target: Path, profile: str, programs: Sequence[Path], scalars: Sequence[int],
                 scratch: Path) -> None:
        """`scalars` says how many arguments of each program are no pointers."""
        settings = tomllib.loads(target.read_text())
        self.name: str = settings["name"]

        def words(key: str) -> list[str]:
            return [word.replace("{tilecert}", str(TILECERT.parents[1]))
                    .replace("{profile}", profile) for word in settings.get(key, [])]

        text = ['#include <cstdlib>\n#include "bench/timer.hpp"']
        cases = []
        for number, (program, count) in enumerate(zip(programs, scalars)):
            text.append(output_of([TILECERT, "emit", program, "--target", target,
                                   "--profile", profile]))
            name = re.findall(r"AICORE void (\w+)", text[-1])[-1]
            values = ", ".join(f"std::atof(argv[{4 + index}])" for index in range(count))
            cases.append(f"case {number}: tilecert::bench::printTime({name}, argv[2], "
                         f"std::atoi(argv[3]), {{{values}}}); break;")
        text += ["int main(int, char** argv) { switch (std::atoi(argv[1])) {", *cases, "} }"]
        source = scratch / f"{self.name}.cpp"
        source.write_text("\n".join(text))
        output_of([*words("compile"), f"-I{ROOT}", source, *words("link"), "-o",
                   source.with_suffix("")])
        self.command = [*words("launcher"), str(source.with_suffix(""))]

    def seconds(self, number: int, data: Path, scalars: Words, calls: int = 3) -> float:
        """The least CPU time of a call of that program, with a copy of `data` for each pointer."""
        return float(output_of([*self.command, number, data, calls, *scalars]))
