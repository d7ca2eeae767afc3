#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_graph.py FIRESIDE_CLI [UNITTEST_OPTION...]

Exports call graphs. The expected figures are worked out from each test's inputs.
"""

import os
import random
import re
from typing import Any
from unittest import mock
from xml.etree import ElementTree

from test_cli import CliTest, main

SVG = "{http://www.w3.org/2000/svg}"

CALLGRIND = """# callgrind format
events: Ir
fn=main
1 100
cfn=relay
calls=2 1
1 600
cfn=leaf
calls=1500 1
1 300
fn=relay
cfn=leaf
calls=7 1
1 600
fn=leaf
1 900
"""


class GraphTest(CliTest):
    def export(self, texts: list[str], *options: str) -> Any:
        names = [f"run{index}" for index in range(len(texts))]
        for name, text in zip(names, texts):
            (self.folder / name).write_text(text)
        return self.start("export", "--view", "graph", "-o", "-", *names, *options)

    def draw(self, texts: list[str], *options: str) -> dict[str, list[str]]:
        """Returns the lines of each node and edge, by the first line of its tooltip."""
        done = self.export(texts, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.svg = ElementTree.fromstring(done.stdout)
        self.groups: dict[str, Any] = {
            group.findtext(SVG + "title", "").splitlines()[0]: group
            for group in self.svg.iter(SVG + "g")
        }
        return {
            name: [text.text for text in group.iter(SVG + "text")]
            for name, group in self.groups.items()
        }

    def test_recursion_counts_once(self) -> None:
        self.assertEqual(
            self.draw(["main;a;b;a;b 500\nmain;a 200\nmain;c;c;c 300\n"]),
            {
                "main": ["main", "100.0% · self 0%"],
                "a": ["a", "70.0% · self 20.0%", "cycle 1"],
                "b": ["b", "50.0% · self 50.0%", "cycle 1"],
                "c": ["c", "30.0% · self 30.0%"],
                "main → a": ["70.0%"],
                "a → b": ["50.0%"],
                "b → a": ["50.0%"],
                "main → c": ["30.0%"],
                "c → c": ["30.0%"],
            },
        )

    def test_arrows_point_at_the_callee(self) -> None:
        self.draw(["main;a;b;a;b 500\nmain;a 200\n"])
        for caller, callee in (("a", "b"), ("b", "a")):
            head = self.groups[f"{caller} → {callee}"].findall(SVG + "path")[1]
            tip = float(re.findall(r"[\d.]+", head.get("d"))[1])
            box = self.groups[callee].find(SVG + "rect")
            top, height = float(box.get("y")), float(box.get("height"))
            self.assertLess(abs(tip - top - height / 2), height / 2 + 3)

    def test_detour(self) -> None:
        graph = self.draw(["main;x;y;leaf 600\nmain;leaf 100\nmain 300\n"], "--nodes", "2")
        self.assertEqual(graph["main → … → leaf"], ["60.0%"])
        self.assertEqual(graph["main → leaf"], ["10.0%"])
        self.assertTrue(self.groups["main → … → leaf"].find(SVG + "path").get("stroke-dasharray"))

    def test_arcs(self) -> None:
        graph = self.draw([CALLGRIND])
        self.assertEqual(graph["main → leaf"], ["30.0%", "1,500×"])
        self.assertEqual(graph["relay → leaf"], ["60.0%", "7×"])
        self.assertEqual(self.draw([CALLGRIND], "--nodes", "2")["main → … → leaf"], ["≈60.0%"])

    def test_surroundings_and_marks(self) -> None:
        text = "main;a;leaf 10\nmain;b 900\nmain;c 90\n"
        graph = self.draw([text], "--around", "--function", "a")
        self.assertEqual({name for name in graph if "→" not in name}, {"main", "a", "leaf"})
        self.assertNotIn("leaf", self.draw([text], "--nodes", "2"))
        for option in (["--search", "leaf"], ["--function", "leaf"], ["--note", "leaf=why"]):
            self.assertIn("leaf", self.draw([text], "--nodes", "2", *option))

    def test_comparison(self) -> None:
        graph = self.draw([f"main;a {cost}\nmain;b 5001\nmain;c 4003\n" for cost in (1000, 4000)])
        self.assertEqual(graph["a"], ["a", "+3,000 · self +3,000"])
        self.assertEqual(graph["main → a"], ["+3,000"])
        self.assertEqual(graph["main → b"], ["5,001"])

    def test_wide_program_fits_the_page(self) -> None:
        rng = random.Random(1)
        text = "".join(
            f"main;{';'.join(f'some_long_name_{rng.randrange(300)}' for _ in range(4))} 7\n"
            for _ in range(2000)
        )
        self.draw([text])
        self.assertEqual(self.svg.get("width"), "900")

    def test_names_stay_text(self) -> None:
        name = 'a"]->b[label=<x>&'
        self.assertEqual(self.draw([f"main;{name} 5\nmain 5\n"])[name][0], name)

    def test_without_graphviz(self) -> None:
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            picture = self.export([CALLGRIND])
            table = self.export([CALLGRIND], "--to", "csv")
            flames = self.start("export", "run0", "-o", "-")
        self.assertIn("graphviz", str(picture.stderr))
        self.assertEqual([done.returncode != 0 for done in (picture, table, flames)], [1, 0, 0])
        self.assertIn("leaf,900,900", str(table.stdout))


if __name__ == "__main__":
    main(__doc__)
