"""A slice of the suite's own score, its false alarms, its coverage and its sweeps."""

import csv
import unittest

from support import CliTest

KINDS = {"REJECT", "MODE", "NUMERIC", "PITCH", "ALIAS", "LAYOUT", "FOOTPRINT", "SYNC", "ACCEPT",
         "SIZE", "ALIGN", "QUEUE", "STATE"}
SLICE = [word for name in ("tsub", "tcmps", "trowmax", "tstore", "tgemv", "tpop", "twait")
         for word in ("--only", name)]


class SelftestTest(CliTest):
    def test_the_smoke_tier_finds_nine_faults_in_ten(self):
        self.tilecert("selftest", "--tier", "smoke", *SLICE, "--out", "out")
        with open(self.folder / "out/faults.csv", newline="") as file:
            pairs = list(csv.DictReader(file))
        found = [pair for pair in pairs if pair["found"] == "yes"]
        self.assertEqual({pair["kind"] for pair in found}, KINDS)
        self.assertGreaterEqual(len(found), 0.9 * len(pairs))
        # Without its fault, host passes the very case.
        for pair in found[::15]:
            self.tilecert("replay", pair["smallest_case"])

    def test_it_keeps_a_file_that_it_did_not_write(self):
        self.write("out/faults.csv", "my own\n")
        self.assertIn("did not write", self.tilecert("selftest", *SLICE, "--out", "out", status=2))
        self.assertEqual((self.folder / "out/faults.csv").read_text(), "my own\n")

    def test_an_odd_but_legal_back_end_passes(self):
        self.tilecert("test", "--target", "host-odd", "--profile", "a2a3", "--tier", "smoke",
                      "--out", "out")
        # It does err: 3 ULP from the exact value is 3 from the nearest float.
        self.assertEqual(self.matrix()["texp", "f32"]["worst_ulp"], "3")

    def test_the_standard_tier_hits_every_point_unless_the_target_lacks_it(self):
        self.tilecert("test", "--profile", "a5", "--only", "tsub", "--only", "tprefetch", "--out",
                      "out")
        for row in self.rows():
            self.assertGreater(row["coveragePoints"], 30)
            self.assertEqual(row["coverageMissed"], [])
        narrowed = self.write("t.toml", 'name = "t"\nkind = "assembler"\ncommand = ["true"]\n'
                              '[subset]\ntypes = ["f32"]\n')
        self.smoke(narrowed, "tsub")
        self.assertIn("f16 src0:nd src1:nd dst:nd", self.rows()[0]["coverageMissed"])

    def test_the_deep_tier_names_the_worst_input_of_a_sweep(self):
        self.tilecert("test", "--target", "host-odd", "--profile", "a5", "--only", "tlog", "--tier",
                      "deep", "--out", "out")
        cell = self.matrix()["tlog", "f16"]
        self.assertEqual(cell["worst_ulp"], "2")
        value, case = cell["worst_input"].split(" in ")
        self.assertRegex(value, r"^[0-9.e+-]+ \(0x[0-9a-f]{4}\)$")
        self.assertIn("data=sweep:", case)
        self.tilecert("replay", case, "--target", "host-odd")

    def test_the_worst_input_of_a_reciprocal_is_one_that_the_target_got(self):
        self.tilecert("test", "--target", "host-odd", "--profile", "a5", "--only", "trsqrt",
                      "--tier", "deep", "--out", "out")
        # The sweep gives 1 in place of its first value, 0, and no later error is larger.
        self.assertRegex(self.matrix()["trsqrt", "f16"]["worst_input"], r"^1 \(0x3c00\) in ")


if __name__ == "__main__":
    unittest.main()
