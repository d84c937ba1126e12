"""Past each limit of docs/limits.md comes a refusal, under a cap on memory and time."""

import os
import resource
import sys
import unittest
from unittest import mock

from support import ROOT, SANITIZED, CliTest

SOFTMAX = ROOT / "examples/kernels/softmax.pto"
PISA = ".version 0.1;\n.target 100;\n"
CAP_MIB = 400


def loop(condition, body):
    return f"""func.func @k() {{
      %t = pto.alloc_tile : !pto.tile<64x256xf32>
      texpands %t, 1.0
      scf.for %outer = 0 to 2 step 1 {{
        %last = scf.while (%i = 0) : (index) -> index {{
          %more = {condition}
          scf.condition(%more) %i : index
        }} do {{
        ^body(%j: index):
          {body}
          %next = arith.addi %j, 1 : index
          scf.yield %next : index
        }}
      }}
      return }}"""


class LimitTest(CliTest):
    def capped(self, *arguments, status=2, seconds=5):
        """The address sanitizer is slower, and reserves terabytes, so it caps its memory itself."""
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED else 1),) * 2)
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (CAP_MIB << 20,) * 2)

        options = f"hard_rss_limit_mb={2 * CAP_MIB}:quarantine_size_mb=32"
        with mock.patch.dict(os.environ, ASAN_OPTIONS=options):
            return self.tilecert(*arguments, status=status, preexec_fn=cap)

    def verify(self, name, text, **options):
        return self.capped("verify", self.write(name, text), **options)

    def run_text(self, name, text, *arguments, **options):
        return self.capped("run", self.write(name, text), *arguments, "--out", "out", **options)

    def test_sizes_of_files(self):
        os.truncate(self.folder / self.write("k.pto", ""), (512 << 20) + 1)
        self.assertIn("k.pto: error: the file is larger than 512 MiB",
                      self.capped("verify", "k.pto"))
        self.write("spec/types.csv", "," * (17 << 20))
        self.assertIn("types.csv: error: the table is larger than 16 MiB",
                      self.capped("verify", SOFTMAX, "--spec", "spec"))
        for text in ("#" * (2 << 20), "a." * 200_000 + "b = 1"):
            self.assertIn("t.toml: error: a target file can have 1 MiB and 10000 dots at most",
                          self.capped("test", "--target", self.write("t.toml", text)))

    def test_nesting(self):
        self.assertRegex(self.verify("k.pto", "%b = arith.constant true\n" + "scf.if %b {\n" * 999),
                         "k.pto:202:.*regions nest more than 200 deep")
        self.assertRegex(self.verify("k.pisa", PISA + ".kernel @k() " + "{" * 999 + "}" * 999),
                         "k.pisa:3:.*scopes at most 200 deep")
        self.assertRegex(self.run_text("k.pto", "func.func @f() { call @f() : () -> () }"),
                         "k.pto:1:.*calls nest more than 1000 deep")

    def test_a_small_file_cannot_ask_for_much_memory(self):
        self.assertIn("4096 results at most", self.verify("k.pto", "%a:4096, " * 99_999))
        constants = "".join(f"%c{n} = arith.constant 1 : index\n" for n in range(130_000))
        self.assertIn("130000 values on each of 128 cores are more than 16000000",
                      self.run_text("k.pto", constants, "--cores", 128))
        self.write("spec/profiles.csv", "profile,allows\np0,a5\n"
                   + "".join(f"p{n + 1},p{n} p{n}\n" for n in range(60)))
        self.assertRegex(self.capped("verify", SOFTMAX, "--spec", "spec"),
                         "profiles.csv:9: .*256 devices at most")

    def test_a_small_pisa_module_cannot_ask_for_much_memory(self):
        variables = PISA + "".join(f".global @g{n}[{1 << 28}] = {{.zero {1 << 28}}};\n"
                                   for n in range(99))
        self.verify("k.pisa", variables, status=0)
        self.assertRegex(self.run_text("k.pisa", variables), "k.pisa:19:.*4 GiB at most")
        ranges = "".join(f".function void @f{n}() {{ .reg .v64.32b %r<0~1000>; }}\n"
                         for n in range(9999))
        self.assertIn("4194304 register elements at most", self.verify("k.pisa", PISA + ranges))
        self.assertRegex(self.run_text("k.pisa", PISA + """
            .function void @f() { .private @p[500000]; call void, @f(); }
            .kernel .reqd_work_group_size(64, 1, 1) @k() { call void, @f(); }"""),
                         "k.pisa:4:.*private variables can have 16777216 bytes at most")

    @unittest.skipIf(SANITIZED, "the address sanitizer ends a process whose `new` fails")
    def test_running_out_of_memory_names_the_file(self):
        self.assertIn("k.pto: error: there is not enough memory", self.verify(
            "k.pto", "%t = pto.alloc_tile : !pto.tile<8x8xf32>\n" + "tneg %t, %t\n" * 3_000_000))

    def test_an_endless_loop_of_heavy_instructions_is_named_in_seconds(self):
        text = loop("arith.cmpi sge, %i, 0 : index", "tneg %t, %t " * 20)
        self.assertRegex(self.run_text("k.pto", text, seconds=20),
                         "k.pto:5:17: error: the kernel does not end within 200000000 operations; "
                         "it is then still in this loop")
        self.assertFalse((self.folder / "out").exists())

    def test_a_long_loop_ends_or_meets_its_own_fault(self):
        self.run_text("k.pto", loop("arith.cmpi slt, %i, 50000 : index", ""), status=0)
        fault = "%left = arith.subi 50000, %j : index  %q = arith.divsi 1, %left : index"
        self.assertRegex(self.run_text("k.pto", loop("arith.constant true", fault), status=1),
                         r"k.pto:10:.*divsi is undefined for 1 and 0 \[run.arithmetic\]")

    def test_many_functions_take_linear_time(self):
        count = 60_000
        self.run_text("k.pto", "".join(f"func.func @f{n:06}() {{ }}\n" for n in range(count))
                      + "".join(f"call @f{n:06}() : () -> ()\n" for n in range(count))
                      .join(["func.func @k() {", "}"]), status=0, seconds=3)
        self.verify("k.pisa", PISA + "".join(
            f".function void @f{n:06}() {{ call void, @f{n:06}(); }}\n" for n in range(count)),
            status=0, seconds=3)


class SavedFileTest(CliTest):
    def test_a_program_reads_alike_however_an_editor_saved_it(self):
        text = "// café\n" + SOFTMAX.read_text()
        for saved in (text.encode("utf-8-sig"), text.encode("cp1252"),
                      text.replace("\n", "\r\n").encode(), text.replace("\n", "\r").encode()):
            self.assertEqual(self.tilecert("verify", self.write("k.pto", saved)),
                             "k.pto: legal on a2a3\n")

    def test_what_cannot_be_read_is_named(self):
        text = SOFTMAX.read_text()
        for saved, status, cause in [
                (text.encode("utf-16"), 2, "found UTF-16; save it as UTF-8"),
                (b"PK\3\4\0\0", 2, "found a zip archive"),
                ("pto.barrier \u201cPIPE_V\u201d", 1, "1:13: .*such as curly quotes")]:
            self.assertRegex(self.tilecert("verify", self.write("k.pto", saved), status=status),
                             "^k.pto:.*" + cause)

    def test_a_worker_that_writes_windows_text_is_told_so(self):
        for greeting, cause in [(b"tilecert-worker 1\r\n", "ends in a carriage return"),
                                (b"\xef\xbb\xbftilecert-worker 1\n", "a byte-order mark")]:
            command = [sys.executable, "-c", f"import os; os.write(1, {greeting!r})"]
            self.assertIn(cause, self.smoke(self.target_file(kind="worker", command=command),
                                            "tadd", status=2))


if __name__ == "__main__":
    unittest.main()
