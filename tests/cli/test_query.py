#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_query.py FIRESIDE_CLI [UNITTEST_OPTION...]

Transforms, time ranges, charts, sandwiches and lines on the command line.
"""

from xml.etree import ElementTree

from test_diff import FIXTURES
from test_cli import SVG, CliTest, main, pick


class Query(CliTest):
    def fold(self, *arguments: str) -> list[str]:
        return sorted(self.output("convert", *arguments, "--to", "folded", "-o", "-").splitlines())

    def texts(self, *arguments: str) -> list[str | None]:
        self.output("export", *arguments, "-o", "out.svg")
        return [text.text for text in ElementTree.parse(self.folder / "out.svg").iter(SVG + "text")]

    def test_transforms(self) -> None:
        (self.folder / "deep").write_text("m;f.isra.0;g;f.isra.0 1\nm;f 2\n")
        for arguments, expected in {
            "stacks --subtree main;print": ["print 15", "print;scan 5"],
            "deep --collapse-recursion": ["m;f 2", "m;f.isra.0 1"],
            "deep --collapse-recursion --merge-clones": ["m;f 3"],
            "timed --collapse-module shop --thread shop --metric samples": ["shop; 2"],
            "timed --split-threads --time 1.. --metric samples": [
                "saver (11);write 1",
                "shop (10);main 1",
            ],
        }.items():
            with self.subTest(arguments):
                self.assertEqual(self.fold(*arguments.split()), expected)
        self.assertEqual([row[0] for row in self.top("timed", "--hide-system")], ["main", "parse"])

    def test_ranges(self) -> None:
        for against, totals in {"rest": [0.005, 0.002], "..0.5": [0.001, 0.002]}.items():
            report = self.report("diff", "timed", "--time", "0.5..1.5", "--against", against)
            self.assertEqual([run["total"] for run in report["runs"]], totals)
            self.assertEqual(report["mode"], "share")
        self.assertIn("--time", self.refusal("diff", "timed", "--against", "rest"))
        self.assertIn("times", self.refusal("diff", "stacks", "--time=1..", "--against=rest"))

    def test_sandwich(self) -> None:
        texts = self.texts("stacks", "--view", "sandwich", "--function", "print")
        names = [text for text in texts if text in ("Callers", "Callees", "main", "parse", "scan")]
        self.assertEqual(names, ["Callers", "main", "Callees", "scan"])
        again = pick(self.report("top", "out.svg")["functions"], "name", "total")
        self.assertLessEqual({("print", 20), ("scan", 5)}, set(again))
        self.assertIn("who calls", self.refusal("export", "flat", "--view=sandwich", "-o", "-"))

    def test_lines(self) -> None:
        file = str(FIXTURES / "views/lines.callgrind")
        report = self.report("lines", file, "main")
        self.assertEqual(report["file"], "/elsewhere/views/lines.txt")
        self.assertEqual(
            pick(report["lines"], "line", "self", "total"),
            [(153, 10, 10), (154, 0, 700), (155, 20, 20)],
        )
        self.assertIn(["0", "700", "154"], self.words("lines", file, "main"))
        self.assertFalse(report["unfiltered"])
        self.assertTrue(self.report("lines", file, "main", "--hide", "spin")["unfiltered"])
        self.assertIn("no source lines", self.refusal("lines", "stacks", "main"))

    def test_chart(self) -> None:
        texts = self.texts("timed", "--view", "chart", "--thread", "saver", "--time=1..1.01")
        self.assertIn("saver (11)", texts)
        self.assertIn("write", texts)
        self.assertIn("times", self.refusal("export", "stacks", "--view=chart", "-o", "-"))

    def test_timeline(self) -> None:
        texts = self.texts("timed", "--view", "timeline")
        self.assertIn("saver (11)", texts)
        self.assertIn("Sampled", texts)
        self.assertNotIn("Running", texts)
        self.assertEqual(self.texts("timed", "--view", "chart"), texts)


if __name__ == "__main__":
    main(__doc__)
