#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_asm.py FIRESIDE_CLI [UNITTEST_OPTION...]

Holds the verb asm to objdump's text, and to the costs of perf annotate, Callgrind and pprof.
"""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from test_cli import main
from test_perf_data import PerfTest
from test_recordings import GO, RecordingTest

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
PROGRAM = """#include <stdlib.h>
static inline unsigned mix(unsigned a, unsigned b) { return a / (b | 1) + a; }
__attribute__((noinline)) unsigned work(int n) {
  unsigned sum = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum = mix(sum * 77777, j);
  return sum;
}
int main(int argc, char **argv) { return work(argc > 1 ? atoi(argv[1]) : 6000) == 0; }
"""
COLD = """volatile long v;
__attribute__((cold, noinline)) void rare() { v = v + 1; }
__attribute__((noinline)) static void f(int k, int n) {
  for (int i = 0; i < n; i++) {
    v = v * k;
    if (i % 3 == 0) { rare(); for (int j = 0; j < 3; j++) v = v / 7; }
  }
}
int main(int n, char **) { f(3, 20000000 * n); f(3, n); }
"""
FLAGS = ["-g", "-O1", "-fno-omit-frame-pointer"]

# The jump back from "rare" is no loop.
X86 = """.globl _start; .type _start, @function
_start: test %edi, %edi; je rare
outer: vmovdqu64 (%rsi), %zmm16
inner: vpcmpeqb (%rdi), %zmm16, %k1; kmovq %k1, %rax; jne inner
  dec %ecx; jne outer
done: ret
rare: xor %eax, %eax; jmp done
.size _start, . - _start
"""
AARCH64 = """.globl _start; .type _start, %function
_start: cbz w0, rare
outer: ld1 {v0.4s}, [x1]
inner: udiv w2, w2, w3; mov w4, #1; tbnz w2, #3, inner
  subs w0, w0, #1; b.ne outer
done: ret
rare: mov w0, #7; b done
.size _start, . - _start
"""


class AsmTest(RecordingTest):
    def rows(self, *arguments: str) -> Any:
        report = self.report("asm", *arguments)
        self.assertIsNone(report["reason"])
        return report["instructions"]

    def by_address(self, *arguments: str) -> Counter[str]:
        return +Counter({row["address"]: row["self"] for row in self.rows(*arguments)})

    def objdump(self, binary: str, function: str) -> list[tuple[str, str]]:
        text = self.tool("objdump", f"--disassemble={function}", "--no-show-raw-insn", binary)
        return re.findall(r"^ *([0-9a-f]+):\t(.*)", text, re.M)

    def assert_text(self, rows: Any, binary: str, function: str) -> None:
        def plain(text: str) -> list[str]:
            return re.split("<|//", text)[0].split()

        self.assertEqual(
            [(row["address"], plain(row["text"])) for row in rows],
            [(address, plain(text)) for address, text in self.objdump(binary, function)],
        )

    def assert_refused(self, reason: str, *arguments: str) -> Any:
        report = self.report("asm", *arguments)
        self.assertIn(reason, report["reason"])
        self.assertEqual({row["text"] for row in report["instructions"]}, {None})
        return report["instructions"]


class Perf(AsmTest, PerfTest):
    def setUp(self) -> None:
        super().setUp()
        self.tool("cc", *FLAGS, "-o", "work", "work.c", work_c=PROGRAM)
        self.record("-g", "-N")

    def annotate(self) -> Counter[str]:
        text = self.tool("perf", "annotate", "-i", "perf.data", "--stdio", "-n", "work")
        found = re.findall(r"^ *(\d+) +: +([0-9a-f]+): ", text, re.M)
        self.assertTrue(found)
        return +Counter({address: int(count) for count, address in found})

    def test_agrees_with_annotate_and_objdump(self) -> None:
        self.assertEqual(
            self.by_address("perf.data", "work", "--metric", "samples"), self.annotate()
        )
        self.assert_text(self.rows("perf.data", "work"), "work", "work")

    def test_perf_script(self) -> None:
        for options in ["--inline"], ["--hide-call-graph"], ["-F", "-symoff"]:
            (self.folder / "text").write_text(
                self.tool("perf", "script", "-i", "perf.data", *options)
            )
            self.assertEqual(
                self.by_address("text", "work", "--metric", "samples"), self.annotate()
            )

    def test_calls_have_totals(self) -> None:
        self.record("--call-graph", "dwarf", "-F", "500", "-N")
        query = "perf.data", "--metric", "samples"
        (call,) = [row for row in self.rows(*query, "main") if "<work>" in row["text"]]
        self.assertEqual(call["total"], self.costs("total", *query)["work"])

    def test_inlined_function_is_shown_in_its_host(self) -> None:
        rows = self.rows("perf.data", "mix")
        self.assert_text(rows, "work", "work")
        own = [row for row in rows if row["own"]]
        self.assertEqual({(row["line"], row["inlined_from"]) for row in own}, {(2, "mix")})
        self.assertEqual([row["loop_depth"] for row in own if "div" in row["text"]], [2])

    def test_sums_and_filters(self) -> None:
        once = self.by_address("perf.data", "work", "--metric", "samples")
        (self.folder / "again.data").write_bytes((self.folder / "perf.data").read_bytes())
        both = "perf.data", "again.data", "work", "--metric", "samples"
        self.assertEqual(self.by_address(*both), once + once)
        self.assertEqual(self.by_address(*both, "--thread", "again.data"), once)

        query = "perf.data", "--metric", "samples", "--time", "0..0.03"
        early, costs = self.by_address(*query, "work").total(), self.costs("self", *query)
        self.assertEqual(early, costs["work"] + costs["mix"])
        self.assertLess(early, once.total())

    def test_loop_through_cold_part(self) -> None:
        self.tool("g++", "-O3", "-g", "-o", "work", "work.cc", work_cc=COLD)
        self.record("-N")
        rows = self.rows("perf.data", "f")
        self.assertEqual({row["in"] for row in rows}, {"f.constprop.0", "f.constprop.0.cold"})
        self.assertEqual({row["loop_depth"] for row in rows if "rare" in row["text"]}, {1})

    def test_changed_and_missing_binary(self) -> None:
        (self.folder / "old").mkdir()
        (self.folder / "work").rename(self.folder / "old/work")
        self.assert_refused("not found", "perf.data", "[unknown]")
        self.tool("cc", "-O2", "-o", "work", "work.c")
        self.assert_refused("has changed", "perf.data", "[unknown]")
        self.assert_text(self.rows("perf.data", "work", "--symfs", "old"), "old/work", "work")


class Reports(AsmTest):
    def test_callgrind(self) -> None:
        self.tool("cc", *FLAGS, "-o", "work", "work.c", work_c=PROGRAM)
        self.tool(
            "valgrind",
            "--tool=callgrind",
            "--dump-instr=yes",
            "--callgrind-out-file=out",
            "./work",
            "30",
        )
        rows = self.rows("out", "work")
        self.assert_text(rows, "work", "work")
        self.assertEqual([row["self"] for row in rows if "div" in row["text"]], [900])
        self.assertEqual(sum(row["self"] for row in rows), self.costs("self", "out")["work"])
        self.assertEqual(
            self.by_address("out", "out", "work").total(), 2 * self.costs("self", "out")["work"]
        )

        # There is no build id, so first the date and then the addresses must give it away.
        self.tool("cc", "-O0", "-o", "work", "work.c")
        for date in 2**32, 1:
            os.utime(self.folder / "work", (date, date))
            left = self.assert_refused("has changed", "out", "work")
            self.assertEqual(sum(row["self"] for row in left), sum(row["self"] for row in rows))

    def test_go(self) -> None:
        self.tool("go", "build", "-o", "work", "work.go", work_go=GO)
        self.tool(str(self.folder / "work"))
        text = self.tool(
            "go",
            "tool",
            "pprof",
            "-sample_index=0",
            "-addresses",
            "-top",
            "-nodefraction=0",
            "cpu.pprof",
        )
        theirs: Counter[int] = Counter()
        for count, address in re.findall(
            r"^ *(\d+) .* ([0-9a-f]{16}) main\.(?:fib|add)", text, re.M
        ):
            theirs[int(address, 16)] += int(count)
        rows = self.rows("cpu.pprof", "main.fib", "--metric", "samples")
        starts = [int(row["address"], 16) for row in rows]
        wanted: Counter[str] = Counter()
        for address, count in theirs.items():
            wanted[f"{max(start for start in starts if start <= address):x}"] += count
        self.assertTrue(+wanted)
        self.assertEqual(+Counter({row["address"]: row["self"] for row in rows}), +wanted)

    def assemble(self, prefix: str, source: str) -> list[str]:
        self.tool(
            f"{prefix}-linux-gnu-as",
            "-o",
            "code.o",
            "code.s",
            code_s=re.sub(r"\b(outer|inner|rare|done)\b", r".L\1", source),
        )
        self.tool(f"{prefix}-linux-gnu-ld", "--build-id", "-o", "code", "code.o")
        return [address for address, _ in self.objdump("code", "_start")]

    def check_machine(self, prefix: str, source: str, depths: str, targets: list[int]) -> None:
        addresses = self.assemble(prefix, source)
        (self.folder / "out").write_text(
            f"# callgrind format\npositions: instr\nevents: Ir\nob={self.folder}/code\nfn=_start\n"
            f"0x{addresses[3]} 5\n"
        )
        rows = self.rows("out", "_start")
        self.assert_text(rows, "code", "_start")
        self.assertEqual(self.by_address("out", "_start"), {addresses[3]: 5})
        self.assertEqual("".join(str(row["loop_depth"]) for row in rows), depths)
        self.assertEqual([addresses.index(row["target"]) for row in rows if row["target"]], targets)

    def test_avx512(self) -> None:
        self.check_machine("x86_64", X86, "00122211000", [9, 3, 2, 8])

    def test_aarch64(self) -> None:
        self.check_machine("aarch64", AARCH64, "0122211000", [8, 2, 1, 7])

    def test_samply(self) -> None:
        addresses = self.assemble("x86_64", X86)
        build_id = re.findall(r"Build ID: (\w+)", self.tool("readelf", "-n", "code"))[0]
        relative = int(addresses[3], 16) - 0x400000
        for name in hex(relative), "_start":
            thread = {
                "stringArray": [name, "code"],
                "resourceTable": {"lib": [0], "name": [1]},
                "funcTable": {"name": [0], "resource": [0]},
                "frameTable": {"func": [0], "address": [relative]},
                "stackTable": {"frame": [0], "prefix": [None]},
                "samples": {"stack": [0, 0], "time": [0, 1]},
            }
            library = {"name": "code", "path": f"{self.folder}/code", "codeId": build_id}
            profile = {
                "meta": {"preprocessedProfileVersion": 48, "interval": 1},
                "libs": [library],
                "threads": [thread],
            }
            (self.folder / "out.json").write_text(json.dumps(profile))
            self.assertEqual(
                self.by_address("out.json", "_start", "--metric", "samples"), {addresses[3]: 2}
            )

    def test_opreport_details(self) -> None:
        rows = self.assert_refused(
            "not found", str(FIXTURES / "opreport/details.txt"), "pack", "--metric", "samples"
        )
        self.assertEqual(
            [(row["address"], row["self"]) for row in rows], [("8048101", 50), ("8048102", 25)]
        )


if __name__ == "__main__":
    main(__doc__)
