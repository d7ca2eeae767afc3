#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_saving.py FIRESIDE_CLI [UNITTEST_OPTION...]

Saves investigations with "export -o OUT.fireside", and goes on with them.
"""

import sys
import unittest
from pathlib import Path

from test_cli import ARCS, FIXTURES, CliTest, TapResult

VERSION_1 = str(FIXTURES / "investigation/version-1.fireside")

NAMESAKES = """\
main;load (/home/ann/net/util.py:3);spin 30
main;load (/home/ann/db/util.py:3);spin 12
main;rest 5
"""


class Saving(CliTest):
    def write_runs(self) -> list[str]:
        runs = {"a1": 100, "a2": 102, "b1": 150, "b2": 151}
        for name, cost in runs.items():
            own = "old" if name[0] == "a" else "fresh"
            (self.folder / name).write_text(f"main;{own};sum {cost}\nmain;idle 40\nmain;log 9\n")
        return ["--base", "a1", "a2", "--new", "b1", "b2"]

    def test_every_verb_gives_the_same(self) -> None:
        for name, function in (("timed", "parse"), ("stacks", "scan"), (ARCS, None)):
            self.output("export", name, "-o", "s.fireside")
            self.assertEqual(self.top("s.fireside"), self.top(name))
            if function is not None:
                self.assertEqual(self.tree("s.fireside"), self.tree(name))
                self.assertEqual(
                    self.output("calls", "s.fireside", function),
                    self.output("calls", name, function),
                )
                convert = ("--to", "folded", "-o", "-")
                self.assertEqual(
                    self.output("convert", "s.fireside", *convert),
                    self.output("convert", name, *convert),
                )

    def test_sides_pairings_and_filters(self) -> None:
        given = [*self.write_runs(), "--same", "old=fresh", "--drop", "log"]
        self.output("export", *given, "-o", "s.fireside")
        self.assertEqual(self.report("diff", "s.fireside"), self.report("diff", *given))
        self.assertEqual(
            self.report("diff", "s.fireside", "--drop", "idle", "--mode", "share"),
            self.report("diff", *given, "--drop", "idle", "--mode", "share"),
        )
        self.assertEqual(
            self.report("diff", "s.fireside", "--afresh"), self.report("diff", *given[:6])
        )

    def test_view(self) -> None:
        view = ["--view", "functions", "--sort", "total", "--search", "a", "--note", "scan=Slow"]
        svg = ["-o", "-"]
        self.output("export", "stacks", *view, "-o", "s.fireside")
        self.assertEqual(
            self.output("export", "s.fireside", *svg), self.output("export", "stacks", *view, *svg)
        )
        self.assertEqual(
            self.output("export", "s.fireside", "--view", "flame", *svg),
            self.output("export", "stacks", *view[2:], "--view", "flame", *svg),
        )

    def test_trend(self) -> None:
        self.write_runs()
        runs = ["a1", "a2", "b1", "b2"]
        self.output("export", *runs, "--view", "trend", "-o", "s.fireside")
        self.assertEqual(self.report("trend", "s.fireside"), self.report("trend", *runs))

    def test_folders_stay_out_unless_asked(self) -> None:
        (self.folder / "py").write_text(NAMESAKES)
        chosen = ["--subtree", "main;load (/home/ann/db/util.py:3)", "--search", "/home/ann/db/u"]
        folded = ["--to", "folded", "-o", "-"]
        self.output("export", "py", *chosen, "-o", "s.fireside")
        self.assertNotIn("ann", self.output("convert", "s.fireside", *folded))
        table = self.output("export", "s.fireside", "--search", "spin", "--to", "csv", "-o", "-")
        self.assertIn(",12,", table)
        self.assertNotIn("ann", self.output("export", "s.fireside", "-o", "-"))

        self.output("export", "py", "--keep-private", "-o", "k.fireside")
        self.assertIn("load (/home/ann/db/util.py:3)", [row[0] for row in self.top("k.fireside")])

    def test_hosts_stay_out_unless_asked(self) -> None:
        rule = "-----------+-------------------------------------------------------\n"
        labels = [
            ("hostname", "db7.corp.example", 10),
            ("hostname", "web.corp.example", 20),
            ("k8s.pod.name", "corp-5f", 40),
            ("conn", "from-192.168.7.9:80", 80),
            ("node", "3", 160),
            ("version", "1.2.3.4.5", 320),
        ]
        traces = "".join(f"{rule}{k:>10}:  {v}\n{cost:>8}ms   work\n" for k, v, cost in labels)
        (self.folder / "traces").write_text(f"Type: cpu\n{traces}{rule}")
        self.output("export", "traces", "--thread", "hostname=web.corp.example", "-o", "s.fireside")
        self.assertIn(",0.02,", self.output("export", "s.fireside", "--to", "csv", "-o", "-"))
        info = self.output("info", "s.fireside", "--json")
        self.assertNotRegex(info, "corp|192")
        for label, total in ("hostname=host1", 0.01), ("node=3", 0.16), ("version=1.2.3.4.5", 0.32):
            self.assertEqual(self.report("top", "s.fireside", "--thread", label)["total"], total)

        self.output("export", "traces", "--keep-private", "-o", "k.fireside")
        self.assertIn("db7.corp.example", self.output("info", "k.fireside", "--json"))

    def test_refusals(self) -> None:
        self.assertIn(
            ".fireside", self.refusal("export", "stacks", "--keep-private", "-o", "a.svg")
        )
        self.refusal("export", "stacks", "--search", "(", "-o", "s.fireside")
        self.assertFalse((self.folder / "s.fireside").exists())

    def test_version_1(self) -> None:
        self.assertIn("Look here", self.output("export", VERSION_1, "-o", "-"))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    CliTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main(testRunner=unittest.TextTestRunner(verbosity=0, resultclass=TapResult))
