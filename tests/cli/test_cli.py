#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_cli.py FIRESIDE_CLI [UNITTEST_OPTION...]

Runs fireside-cli as a user would. The expected figures are worked out from the inputs below.
"""

import bz2
import gzip
import json
import lzma
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"

INPUTS = {
    "stacks": "main;parse;scan 50\nmain;parse 20\nmain;print;scan 5\nmain;print 15\nmain 10\n",
    "two-runs": "main;parse 10 4\nmain;print 5 3\n",
    "timed": """\
shop 10 5.000000: 1000000 cpu-clock:
\t1100 parse+0x1 (/bin/shop)
\t1000 main+0x1 (/bin/shop)

saver 11 6.000000: 2000000 cpu-clock:
\t2000 write+0x1 (/lib/libc.so.6)

shop 10 7.000000: 4000000 cpu-clock:
\t1000 main+0x1 (/bin/shop)

""",
    # Cut short: the rows are 90% of 200 samples.
    "flat": """\
samples  %        linenr info  image name  symbol name
120      60.0000  pack.c:4     pack        squeeze
40       20.0000  copy.c:9     libc.so.6   memcpy
20       10.0000  pack.c:30    pack        main
""",
    "loose": """\
Walking
all (1,000 samples, 100%)
main (900 samples, 90.00%)
walk (300 samples, 30.00%)
walk (200 samples, 20.00%)
""",
    "prose": "Dear diary,\nnothing was profiled today.\n",
    "empty": "",
}
FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
ARCS = str(FIXTURES / "gprof/brief.txt")


class CliTest(unittest.TestCase):
    """Each test has a folder of its own, which holds INPUTS."""

    program: Path

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in INPUTS.items():
            (self.folder / name).write_text(text)

    def start(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("env", {**os.environ, "LC_ALL": "C.UTF-8"})
        return subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            timeout=60,
            **options,
        )

    def output(self, *arguments: str, **options: Any) -> str:
        done = self.start(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def words(self, *arguments: str) -> list[list[str]]:
        return [line.split() for line in self.output(*arguments).splitlines()]

    def report(self, *arguments: str, **options: Any) -> Any:
        return json.loads(self.output(*arguments, "--json", **options))

    def top(self, *arguments: str) -> list[tuple[Any, ...]]:
        return pick(self.report("top", *arguments)["functions"], "name", "self", "total")

    def tree(self, *arguments: str) -> list[tuple[Any, ...]]:
        return pick(self.report("tree", *arguments)["nodes"], "depth", "name", "total")

    def refusal(self, *arguments: str, **options: Any) -> str:
        """The message of a command that must fail."""
        done = self.start(*arguments, **options)
        self.assertEqual(done.returncode, 2)
        self.assertFalse(done.stdout)
        message = done.stderr.decode().splitlines()[-1]
        self.assertRegex(message, r"^fireside-cli: .*[^.]$")
        return message.removeprefix("fireside-cli: ")


def pick(rows: Any, *keys: str) -> list[tuple[Any, ...]]:
    return [tuple(row[key] for key in keys) for row in rows]


class Info(CliTest):
    def test_json(self) -> None:
        report = self.report("info", "timed")
        self.assertEqual((report["format"], report["runs"]), ("perf-script", ["timed"]))
        self.assertCountEqual(
            pick(report["metrics"], "name", "unit"),
            [("cpu-clock", "seconds"), ("samples", "count")],
        )
        self.assertCountEqual(pick(report["threads"], "name", "tid"), [("shop", 10), ("saver", 11)])

    def test_text(self) -> None:
        lines = self.words("info", "loose")
        self.assertEqual(lines[:2], [["Format", "flamegraph-text"], ["Title", "Walking"]])


class Top(CliTest):
    def test_json(self) -> None:
        expected = {
            "format": "folded",
            "runs": ["stacks"],
            "metrics": [{"name": "weight", "unit": "count"}],
            "metric": "weight",
            "unit": "count",
            "total": 100,
            "notes": [],
            "functions": [{"name": "scan", "module": None, "self": 55, "total": 55}],
        }
        report = self.report("top", "stacks", "--limit", "1")
        self.assertEqual({key: report[key] for key in expected}, expected)

    def test_text(self) -> None:
        self.assertIn(["20", "20.0%", "70", "70.0%", "parse"], self.words("top", "stacks"))

    def test_sort(self) -> None:
        rows = [("scan", 55, 55), ("parse", 20, 70), ("print", 15, 20), ("main", 10, 100)]
        self.assertEqual(self.top("stacks"), rows)
        self.assertEqual(self.top("stacks", "--sort", "self"), rows)
        self.assertEqual(self.top("stacks", "--sort", "total"), [rows[i] for i in (3, 1, 0, 2)])

    def test_limit(self) -> None:
        (self.folder / "many").write_text("".join(f"main;f{i} 1\n" for i in range(30)))
        self.assertEqual(len(self.top("many")), 20)
        self.assertEqual(len(self.top("many", "--limit", "0")), 31)

    def test_group(self) -> None:
        for group, names in ("module", ("pack", "libc.so.6")), ("file", ("pack.c", "copy.c")):
            rows = self.report("top", "flat", "--group", group)["functions"]
            self.assertEqual(pick(rows, "name", "self"), list(zip(names, (140, 40))))

    def test_cut_report_keeps_its_total(self) -> None:
        done = self.start("top", "flat", "--json")
        report = json.loads(done.stdout)
        self.assertEqual((report["total"], report["not_listed"]), (200, 20))
        self.assertEqual(pick(report["functions"], "total"), [(None,)] * 3)
        self.assertIn(f"flat: note: {report['notes'][0]}", done.stderr.decode())
        self.assertIn("not listed", self.output("top", "flat"))

    def test_range(self) -> None:
        main, walk = self.report("top", "loose")["functions"]
        self.assertEqual((walk["self"], walk["total"], walk["total_max"]), (None, 300, 500))
        self.assertNotIn("total_max", main)

    def test_own_columns(self) -> None:
        first = self.report("top", ARCS)["functions"][0]
        self.assertEqual((first["name"], first["self"]), ("descend", 0.03))
        self.assertIn("calls", first["columns"])


class Tree(CliTest):
    def test_top_down(self) -> None:
        self.assertEqual(
            self.tree("stacks"),
            [(0, "main", 100), (1, "parse", 70), (2, "scan", 50), (1, "print", 20), (2, "scan", 5)],
        )

    def test_inverted(self) -> None:
        self.assertEqual(
            self.tree("stacks", "--inverted", "--depth", "2")[:3],
            [(0, "scan", 55), (1, "parse", 50), (1, "print", 5)],
        )

    def test_min(self) -> None:
        self.assertEqual(self.tree("stacks", "--min", "60"), [(0, "main", 100), (1, "parse", 70)])

    def test_text_is_indented(self) -> None:
        main, parse, scan = self.output("tree", "stacks").splitlines()[-5:-2]
        start = main.index("main")
        self.assertEqual((parse.index("parse"), scan.index("scan")), (start + 2, start + 4))

    def test_flat_report_goes_by_module(self) -> None:
        self.assertEqual(self.tree("flat")[:2], [(0, "pack", 140), (1, "squeeze", 120)])

    def test_arcs_stop_at_a_cycle(self) -> None:
        nodes = self.report("tree", ARCS)["nodes"]
        descents = [node for node in nodes if node["name"] == "descend"]
        self.assertEqual(pick(descents, "depth", "calls"), [(1, 2), (2, 6)])


class Calls(CliTest):
    def test_json(self) -> None:
        (parse,) = self.report("calls", "stacks", "parse")["functions"]
        self.assertEqual(pick(parse["callers"], "name", "cost", "calls"), [("main", 70, None)])
        self.assertEqual(pick(parse["callees"], "name", "cost"), [("scan", 50)])

    def test_text(self) -> None:
        self.assertEqual(
            self.words("calls", "stacks", "scan")[-3:],
            [["Cost", "Callers"], ["50", "(50.0%)", "parse"], ["5", "(5.0%)", "print"]],
        )

    def test_call_counts(self) -> None:
        (leaf,) = self.report("calls", ARCS, "leaf")["functions"]
        self.assertCountEqual(
            pick(leaf["callers"], "name", "calls"), [("odd", 5), ("descend", 2), ("main", 1)]
        )

    def test_name_without_arguments(self) -> None:
        report = self.report("calls", "-", "add", input=b"main;add(int) 1\nmain;add(long) 2\n")
        self.assertEqual(pick(report["functions"], "name"), [("add(long)",), ("add(int)",)])


class Query(CliTest):
    def total(self, *arguments: str) -> Any:
        return self.report("top", *arguments)["total"]

    def test_run(self) -> None:
        first = self.report("info", "two-runs")["runs"][0]
        self.assertEqual(self.total("two-runs"), 7)
        self.assertEqual(self.total("two-runs", "--run", "0"), 15)
        self.assertEqual(self.total("two-runs", "--run", first), 15)

    def test_metric(self) -> None:
        self.assertEqual(self.total("timed"), 0.007)
        self.assertEqual(self.total("timed", "--metric", "samples"), 3)

    def test_thread(self) -> None:
        self.assertEqual(self.total("timed", "--thread", "shop"), 0.005)
        self.assertEqual(self.total("timed", "--thread", "11"), 0.002)
        self.assertEqual(self.total("timed", "--thread", "shop", "--thread", "11"), 0.007)

    def test_time(self) -> None:
        for times, total in ("0.5..1.5", 0.002), ("1..", 0.006), ("..500ms", 0.001):
            self.assertEqual(self.total("timed", "--time", times), total)

    def test_focus(self) -> None:
        self.assertEqual(self.tree("stacks", "--focus", "^pri"), [(0, "print", 20), (1, "scan", 5)])

    def test_drop(self) -> None:
        self.assertEqual(self.top("stacks", "--drop", "parse|print"), [("main", 10, 10)])

    def test_hide(self) -> None:
        self.assertEqual(self.top("stacks", "--hide", "^p"), [("scan", 55, 55), ("main", 45, 100)])

    def test_transforms_apply_in_order(self) -> None:
        self.assertEqual(self.total("stacks", "--drop", "scan", "--hide", "scan"), 45)
        self.assertEqual(self.total("stacks", "--hide", "scan", "--drop", "scan"), 100)

    def test_transformed_arcs_are_estimates(self) -> None:
        self.assertFalse(self.report("top", ARCS)["estimated"])
        self.assertTrue(self.report("top", ARCS, "--hide", "leaf")["estimated"])


class Export(CliTest):
    def draw(self, *options: str) -> str:
        return self.output("export", "stacks", "-o", "-", *options)

    def test_png(self) -> None:
        self.output("export", "stacks", "-o", "out.PNG", "--width", "400", "--scale", "1.5")
        head = struct.unpack_from(">4s12xI", (self.folder / "out.PNG").read_bytes())
        self.assertEqual(head, (b"\x89PNG", 600))

    def test_svg_reads_back(self) -> None:
        self.output("export", "stacks", "-o", "out.svg", "--title", "Größe & <more>")
        self.assertEqual(self.tree("out.svg"), self.tree("stacks"))
        svg = ElementTree.parse(self.folder / "out.svg")
        self.assertEqual(svg.findtext(f"{SVG}title"), "Größe & <more>")

    def test_each_option_changes_the_picture(self) -> None:
        options = ["--dark", "--inverted", "--icicle", "--search=scan", "--hide=scan"]
        self.assertEqual(len({self.draw(), *map(self.draw, options)}), len(options) + 1)

    def test_same_bytes_wherever_the_file_is(self) -> None:
        self.assertEqual(self.draw(), self.output("export", f"{self.folder}/stacks", "-o", "-"))

    def test_input_is_never_replaced(self) -> None:
        original = self.folder / "in.svg"
        original.write_text(INPUTS["stacks"])
        (self.folder / "soft.svg").symlink_to(original)
        (self.folder / "hard.svg").hardlink_to(original)

        for output in "in.svg", "./in.svg", "soft.svg", "hard.svg":
            self.assertIn("never replaces", self.refusal("export", "in.svg", "-o", output))
        with original.open() as stdin:
            self.assertIn("never", self.refusal("export", "-", "-o", "in.svg", stdin=stdin))
        self.assertEqual(original.read_text(), INPUTS["stacks"])

    def test_failure_keeps_the_old_output(self) -> None:
        (self.folder / "out.svg").write_text("old")
        self.refusal("export", "loose", "--view", "tree", "-o", "out.svg")
        self.assertEqual((self.folder / "out.svg").read_text(), "old")


class Input(CliTest):
    def test_standard_input_and_compression(self) -> None:
        plain = INPUTS["stacks"].encode()
        expected = self.report("top", "stacks")["functions"]
        for data in plain, gzip.compress(plain), bz2.compress(plain), lzma.compress(plain):
            (self.folder / "packed").write_bytes(data)
            self.assertEqual(self.report("top", "packed")["functions"], expected)
            self.assertEqual(self.report("top", "-", input=data)["functions"], expected)

    def test_uri_and_colon(self) -> None:
        path = (self.folder / "stacks").rename(self.folder / "run:1 é")
        self.assertEqual(self.report("top", path.name)["total"], 100)
        self.assertEqual(self.report("top", path.as_uri())["total"], 100)

    def test_format(self) -> None:
        self.assertEqual(self.report("top", "stacks", "--format", "folded")["total"], 100)
        self.assertRegex(self.refusal("top", "stacks", "--format", "maqao"), "^stacks: ")

    def test_utf8_in_the_c_locale(self) -> None:
        options = {"input": "main;größe 1\n".encode(), "env": {**os.environ, "LC_ALL": "C"}}
        self.assertIn("größe", self.output("top", "-", "--focus", "ö", **options))

    def test_names_stay_text(self) -> None:
        name = "a\a\b\x9b2J\u202e%s%n"
        file = "in\033[31m\n"
        (self.folder / file).write_text(f"main;{name} 1\nmain;b 1\n", encoding="utf-8")

        outputs = [self.output(verb, file) for verb in ("top", "tree")]
        outputs.append(self.output("calls", file, "main"))
        outputs.append(self.refusal("calls", file, name + "?"))
        for text in outputs:
            self.assertIn("a␇␈�2J�%s%n", text)
        for text in *outputs, self.output("info", file):
            self.assertIn("in␛[31m␊", text)
            self.assertTrue(text.replace("\n", "").isprintable(), text)
        self.assertIn((name, 1, 1), self.top(file))


class Failures(CliTest):
    def test_help_and_version(self) -> None:
        version = self.output("--version")
        self.assertRegex(version, r"^fireside-cli \d+\.\d+")
        for verb in "info", "top", "tree", "calls", "export":
            self.assertIn(f"\n  {verb} ", self.output("--help"))
            self.assertIn("--format", self.output(verb, "--help"))
            self.assertEqual(self.output(verb, "--version"), version)

    def test_bad_usage(self) -> None:
        for command, cause in {
            "": "No verb",
            "dance": "no verb “dance”",
            "top": "Usage",
            "info stacks flat": "Usage",
            "calls stacks": "Usage",
            "top stacks --loud": "--loud",
            "top stacks --limit -1": "--limit must be 0 or more",
            "top stacks --sort name": "only: self, total",
            "top stacks --group line": "only: function, module, file",
            "top stacks --format nope": "perf-script",
            "top stacks --focus (": "(",
            "top timed --time 2..1": "--time",
            "tree stacks --depth -1": "--depth",
            "tree stacks --min nan": "--min",
            "export stacks": "-o needs",
            "export stacks -o out.gif": ".png, .svg",
            "export stacks -o out.png --width 319": "from 320 to 8000",
            "export stacks -o out.png --scale 5": "from 1 to 4",
        }.items():
            with self.subTest(command):
                self.assertIn(cause, self.refusal(*command.split()))

    def test_messages_name_the_file(self) -> None:
        (self.folder / "hollow").mkdir()
        for command, pattern in {
            "top missing": "^missing: ",
            "top hollow": "^hollow: .*folder holds no report",
            "top empty": "^empty: .*empty",
            "info prose": "^prose: ",
            "top two-runs --run 2": "^two-runs: .*no run “2”",
            "top stacks --metric joules": "“joules” in stacks, only: weight",
            "top timed --thread 12": "thread in timed",
            "top stacks --time 0..1": "times in stacks",
            "top flat --focus main": "dropped from flat",
            "calls stacks nobody": "^stacks: .*“nobody”",
            "calls flat main": "^flat: .*who calls whom",
            "tree loose": "^loose: .*who calls whom",
            "export loose --view tree -o out.png": "^loose: .*who calls whom",
            "export stacks -o nowhere/out.png": "^nowhere/out.png: .*does not exist",
        }.items():
            with self.subTest(command):
                self.assertRegex(self.refusal(*command.split()), pattern)
        self.assertRegex(self.refusal("top", "-", input=b""), "^Standard input: ")

    def test_full_disk(self) -> None:
        with open("/dev/full", "wb") as full:
            self.assertIn("could not be written", self.refusal("top", "stacks", stdout=full))


class TapResult(unittest.TextTestResult):
    """Also prints a TAP line for each test, so that they are counted like those written in C."""

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.faults_before = len(self.failures) + len(self.errors)
        self.skips_before = len(self.skipped)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        passed = len(self.failures) + len(self.errors) == self.faults_before
        skip = " # SKIP" if len(self.skipped) > self.skips_before else ""
        print("ok" if passed else "not ok", "-", test.id().removeprefix("__main__.") + skip)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        # A class that skips as a whole starts no test.
        if not isinstance(test, unittest.TestCase):
            print("ok -", test.id(), "# SKIP")


def main(usage: str) -> None:
    if len(sys.argv) < 2:
        sys.exit(usage)
    CliTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main(testRunner=unittest.TextTestRunner(verbosity=0, resultclass=TapResult))


if __name__ == "__main__":
    main(__doc__)
