#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_source.py FIRESIDE_CLI [UNITTEST_OPTION...]

Exports source with its costs. The expected figures are those of each test's inputs.
"""

import csv
import xml.etree.ElementTree as ElementTree

from test_cli import CliTest, main, pick
from test_perf_data import PerfTest

TEXT = "int spin (int n)\n{\n\treturn n / 3; /* ``` <b> */\n}\n"
DIVISION = """int main(int argc, char **argv) {
  unsigned long sum = 1;
  for (unsigned long i = 0; i < 30000000; i++)
    sum = (sum | 1ul << 63) / (argc + 2ul);
  return sum == 0;
}
"""


class SourceTest(CliTest):
    def write(self, name: str, costs: dict[int, int], text: str | None = TEXT) -> str:
        """Makes a folder with a Callgrind file and spin.c, and returns the former."""
        folder = self.folder / name
        folder.mkdir()
        lines = "".join(f"{line} {cost}\n" for line, cost in costs.items())
        (folder / name).write_text(
            f"events: Ir\nfl=main.c\nfn=main\n1 1\nfl={folder}/spin.c\nfn=spin\n{lines}"
        )
        if text is not None:
            (folder / "spin.c").write_text(text)
        return f"{name}/{name}"

    def export(self, kind: str, *arguments: str) -> str:
        return self.output("export", *arguments, "--view", "source", "--to", kind, "-o", "-")

    def rows(self, *arguments: str) -> list[list[str]]:
        return [row[1:] for row in csv.reader(self.export("csv", *arguments).splitlines())][1:]

    def test_the_costliest_function_is_listed(self) -> None:
        rows = self.rows(self.write("run", {1: 9, 3: 90}))
        self.assertEqual([row[:2] for row in rows[:3]], [["1", "9"], ["2", "0"], ["3", "90"]])
        self.assertEqual(rows[2][2], "    return n / 3; /* ``` <b> */")

    def test_text_stays_text(self) -> None:
        run = self.write("run", {1: 9, 3: 90})
        self.assertRegex(self.export("md", run), r"(?s)\n````text\n.*90\.0% +3 +return.*\n````\n")
        words = list(ElementTree.fromstring(self.export("svg", run)).itertext())
        self.assertIn("    return n / 3; /* ``` <b> */", words)

    def test_a_missing_file_leaves_costs_and_no_folder(self) -> None:
        run = self.write("run", {1: 9, 3: 90}, None)
        self.assertEqual(self.rows(run), [["1", "9", ""], ["3", "90", ""]])
        for kind in "md", "svg", "csv":
            self.assertNotIn(str(self.folder), self.export(kind, run))
        self.assertIn("There is no file “spin.c”", self.export("md", run))

        (self.folder / "spin.c").write_text(TEXT)
        self.assertEqual(self.rows(run, "--source-folder", ".")[1], ["2", "0", "{"])

    def test_each_run_is_set_against_its_own_version(self) -> None:
        old = self.write("old", {3: 90, 4: 5})
        new = self.write("new", {3: 7, 4: 200}, TEXT.replace("{\n", "{\n\tn++;\n"))
        rows = {row[0]: row[1:3] for row in self.rows(old, new)}
        self.assertEqual([rows[line] for line in "345"], [["0", "7"], ["90", "200"], ["5", "0"]])

    def test_a_limit_keeps_the_hottest(self) -> None:
        run = self.write("run", {1: 1, 50: 90, 99: 2}, 100 * "x;\n")
        self.assertEqual(
            [row[0] for row in self.rows(run, "--limit", "1")], "48 49 50 51 52".split()
        )

    def test_lines_prints_the_text(self) -> None:
        run = self.write("run", {1: 9, 3: 90})
        self.assertRegex(
            self.output("lines", run, "spin", "--text"), r"90 +90\.0% +3 +return n / 3"
        )
        lines = self.report("lines", run, "spin", "--text")["lines"]
        self.assertEqual(pick(lines, "line", "text")[0], (1, "int spin (int n)"))

    def test_what_is_not_recorded_is_refused(self) -> None:
        (self.folder / "bare").write_text("main;spin 5\n")
        for view, words in ("source", "no source lines"), ("asm", "no addresses"):
            self.assertIn(words, self.refusal("export", "bare", "--view", view, "-o", "out.png"))


class AssemblyTest(PerfTest):
    def setUp(self) -> None:
        super().setUp()
        self.tool("cc", "-g", "-O1", "-o", "work", "work.c", work_c=DIVISION)
        self.record("-N", "-e", "cpu-clock")

    def export(self, kind: str) -> str:
        return self.output("export", "perf.data", "--view", "asm", "--to", kind, "-o", "-")

    def test_the_division_is_pointed_out(self) -> None:
        self.assertRegex(self.export("md"), r"│ u?div .*← likely cause.*\n.* [1-9]\d\.\d% ")
        self.assertIn("<path", self.export("svg"))

    def test_a_missing_binary_leaves_costs_by_address(self) -> None:
        rows = list(csv.reader(self.export("csv").splitlines()))[1:]
        hottest = max(rows, key=lambda row: float(row[3]))
        (self.folder / "work").unlink()
        rows = list(csv.reader(self.export("csv").splitlines()))[1:]
        self.assertEqual({row[-1] for row in rows}, {""})
        self.assertEqual(max(float(row[3]) for row in rows), float(hottest[3]))
        self.assertNotIn(str(self.folder), self.export("md"))


if __name__ == "__main__":
    main(__doc__)
