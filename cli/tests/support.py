"""Runs the built program in a scratch folder."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TILECERT = os.environ.get("TILECERT", str(ROOT / "build/bin/tilecert"))


class CliTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="tilecert test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def tilecert(self, *arguments, status=0, cwd=None):
        """Checks the exit status, and returns both output streams."""
        done = subprocess.run([TILECERT, *map(str, arguments)], cwd=cwd or self.folder, text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")})
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def matrix(self, out="out"):
        with open(self.folder / out / "matrix.csv", newline="") as file:
            return {(row["instruction"], row["dtype"]): row for row in csv.DictReader(file)}

    def rows(self, out="out"):
        return json.loads((self.folder / out / "results.json").read_text())["rows"]

    def failures(self, out="out"):
        return [failure for row in self.rows(out) for failure in row["failures"]]

    def target_file(self, name="target.toml", **keys):
        """JSON's strings, lists and booleans are TOML's too."""
        return self.write(name, "".join(f"{key} = {json.dumps(value)}\n"
                                        for key, value in {"name": "t", **keys}.items()))

    def smoke(self, target, *instructions, status=0, profile="a2a3"):
        only = [word for name in instructions for word in ("--only", name)]
        return self.tilecert("test", "--target", target, "--profile", profile, "--tier", "smoke",
                             "--jobs", 1, "--out", "out", *only, status=status)
