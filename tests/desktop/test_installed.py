#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_installed.py PREFIX [UNITTEST_OPTION...]

Uses an installed Fireside as the desktop does. .ci/check-installed runs this.
"""

import gzip
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack
from pathlib import Path

import session
from session import run

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/fixtures"
APP_ID = "app.fireside.Fireside"
STACKS = "main;parse;scan 5000\nmain;parse 2500\nmain;print 2500\n"


class DesktopTest(unittest.TestCase):
    prefix: Path

    def setUp(self) -> None:
        self.stack = self.enterContext(ExitStack())
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.stacks = self.write("stacks.folded", STACKS)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def open_window(self, *arguments: str | Path, **environment: str) -> None:
        session.start(self.stack, "fireside", *arguments, env={**os.environ, **environment})

    def assert_reads(self, *names: str) -> None:
        """A screen reader finds these names, in this order."""

        def is_there() -> bool:
            found = iter(session.list_names())
            return all(name in found for name in names)

        self.assertTrue(session.wait_for(is_there), f"{names} in {session.list_names()}")


class Programs(DesktopTest):
    def test_window(self) -> None:
        run("fireside", "--quit-after-draw", self.stacks)
        run("fireside", "--quit-after-draw", "--example")

    def test_cli(self) -> None:
        self.assertEqual(
            json.loads(run("fireside-cli", "top", "--json", self.stacks))["total"], 1e4
        )


class Metadata(DesktopTest):
    def test_desktop_file(self) -> None:
        path = self.prefix / f"share/applications/{APP_ID}.desktop"
        self.assertEqual(run("desktop-file-validate", path), "")

    def test_metainfo(self) -> None:
        path = self.prefix / f"share/metainfo/{APP_ID}.metainfo.xml"
        result = subprocess.run(
            ["appstreamcli", "validate", "--no-net", "--no-color", path],
            capture_output=True,
            text=True,
        )
        faults = [line for line in result.stdout.splitlines() if line[:2] in ("E:", "W:")]

        # The project has no web site to name.
        self.assertIn("Validation", result.stdout)
        self.assertEqual([line for line in faults if "url-homepage-missing" not in line], [])

    def test_help(self) -> None:
        pages = self.prefix / "share/help/C/fireside"
        self.assertEqual(sorted(os.listdir(pages)), sorted(os.listdir(ROOT / "help/C")))
        for check in ("validate", "links", "media", "orphans"):
            self.assertEqual(
                run("yelp-check", check, shutil.copytree(pages, self.folder / check)), ""
            )

    def test_man_page_has_every_verb(self) -> None:
        page = (self.prefix / "share/man/man1/fireside-cli.1").read_text()
        for line in run("fireside-cli", "--help").splitlines():
            if line.startswith("  "):
                self.assertIn(f".BI {line.split()[0]} ", page)

    def test_completion(self) -> None:
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _fireside "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}" """
        path = self.prefix / "share/bash-completion/completions/fireside"
        for line, expected in {
            "fireside-cli t": "top tree trend thumbnail",
            "fireside-cli diff --fa": "--fail-above",
            "fireside-cli top --group f": "function file",
            "fireside --view = f": "flame functions",
            "fireside --co": "--compare",
            "fireside-cli top repo": "",
        }.items():
            self.assertEqual(run("bash", "-c", script, path, *line.split()).strip(), expected)


class FileManager(DesktopTest):
    def get_type(self, path: Path) -> str:
        return run("gio", "info", "-a", "standard::content-type", path).split()[-1]

    def test_reports_are_known(self) -> None:
        desktop_file = (self.prefix / f"share/applications/{APP_ID}.desktop").read_text()
        for fixture, expected in {
            "caliper/cstack.txt": "text/x-caliper-report",
            "chrome-trace/spans.json": "application/x-chrome-trace+json",
            "cpuprofile/current.json": "application/x-cpuprofile+json",
            "firefox/samply.json": "application/x-firefox-profile+json",
            "fireside/version-1.fireside": "application/x-fireside",
            "jfr/two-chunks.jfr": "application/x-jfr",
            "perf-data/piped.data": "application/x-perf-data",
            "perf-report/children.txt": "text/x-perf-report",
            "pstats/current.prof": "application/x-pstats",
            "speedscope/evented.json": "application/x-speedscope+json",
            "stack-counts/dtrace.txt": "text/x-stack-counts",
            "sysprof/shop.syscap": "application/x-sysprof-capture",
            "views/lines.callgrind": "application/x-kcachegrind",
            "flamegraph-svg/flamegraph-pl.svg": "image/x-flamegraph+svg",
            "flamegraph-text/walk.txt": "text/x-flamegraph",
            "folded/annotated.txt": "text/x-folded-stacks",
            "gprof/brief.txt": "text/x-gprof-report",
            "maqao/comparison.txt": "text/x-maqao-report",
            "maqao/functions.csv": "text/x-maqao-report",
            "opreport/symbols.txt": "text/x-oprofile-report",
            "opreport/threads.xml": "text/x-oprofile-report",
            "perf-script/default.txt": "text/x-perf-script",
            "perf-script/no-chains/default.txt": "text/x-perf-script",
            "../../data/example/example.perf.gz": "application/x-profile+gzip",
        }.items():
            with self.subTest(fixture):
                self.assertEqual(self.get_type(FIXTURES / fixture), expected)
                self.assertIn(expected + ";", desktop_file)

    def test_other_files_are_left_alone(self) -> None:
        for name, text, expected in [
            ("notes.txt", "Try gprof; main is slow, 12 samples.\n", "text/plain"),
            ("table.csv", "name,cost\nmain,1\n", "text/csv"),
            ("data.json", '{"name": "main"}', "application/json"),
            ("data.xml", '<?xml version="1.0"?>\n<profile name="x"/>', "application/xml"),
            ("icon.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>', "image/svg+xml"),
        ]:
            with self.subTest(name):
                self.assertEqual(self.get_type(self.write(name, text)), expected)

    def test_open_starts_one_window_and_then_reaches_it(self) -> None:
        self.addCleanup(run, "gapplication", "action", APP_ID, "quit")
        run("gio", "open", self.stacks)
        self.assert_reads("stacks.folded")
        run("gio", "open", FIXTURES / "gprof/brief.txt")
        self.assert_reads("stacks.folded", "brief.txt")
        self.assertEqual(
            [node.getRoleName() for node in session.list_accessibles()].count("frame"), 1
        )

    def test_thumbnails(self) -> None:
        png = self.folder / "thumbnail.png"
        pictures = set()
        for path in (
            self.stacks,
            FIXTURES / "flamegraph-text/walk.txt",
            FIXTURES / "gprof/brief.txt",
        ):
            run("fireside-cli", "thumbnail", path, "--size", "128", "-o", png)
            self.assertEqual(struct.unpack(">II", png.read_bytes()[16:24]), (128, 128))
            pictures.add(png.read_bytes())
        self.assertEqual(len(pictures), 3)

    def test_thumbnailer_gives_up(self) -> None:
        bomb, silent = self.folder / "bomb", self.folder / "silent"
        bomb.write_bytes(
            gzip.compress(STACKS.encode() * 1000) + gzip.compress(b"a;" * 2**23) * 50
        )
        os.mkfifo(silent)
        for path in (bomb, silent):
            command = ["fireside-cli", "thumbnail", str(path), "-o", f"{path}.png"]
            self.assertEqual(subprocess.run(command, capture_output=True, timeout=60).returncode, 2)
            self.assertFalse(Path(f"{path}.png").exists())


class ScreenReader(DesktopTest):
    def test_flame_graph(self) -> None:
        self.open_window(self.stacks)
        self.assert_reads("Largest Self Costs")
        session.press("Up", "Up")
        self.assert_reads("parse. Total 7,500 (75.0%), self 2,500 (25.0%). Depth 2")
        session.press("Right")
        self.assert_reads("print. Total 2,500 (25.0%), self 2,500 (25.0%). Depth 2")

    def test_tree(self) -> None:
        self.open_window("--view", "tree", self.stacks)
        self.assert_reads("Largest Self Costs")
        session.press("ctrl+h")
        self.assert_reads("main", "10,000, 100.0%", "parse", "7,500, 75.0%", "scan", "print")

    def test_functions(self) -> None:
        self.open_window("--view", "functions", self.stacks)
        self.assert_reads("scan", "5,000, 50.0%", "parse", "2,500, 25.0%", "7,500, 75.0%", "main")

    def test_buttons_have_names(self) -> None:
        self.open_window("--compare", self.stacks, self.write("other.folded", "main;print 10\n"))
        self.assert_reads("Difference")
        nameless = [
            (node.name, node.parent.name)
            for node in session.list_accessibles()
            if "button" in node.getRoleName()
            and (not node.name or node.name.startswith(("Gtk", "Adw")))
            and not node.description
        ]
        self.assertEqual(nameless, [])


class German(DesktopTest):
    def setUp(self) -> None:
        super().setUp()
        run("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.report = self.write("fractions.folded", "main;parse 1500.25\nmain;print 499.75\n")

    def test_screen_follows_the_locale(self) -> None:
        self.assertRegex(
            run("fireside-cli", "top", self.report, **self.german), r"1\.500,25 +75,0 ?%"
        )
        self.open_window("--view", "functions", self.stacks, **self.german)
        self.assert_reads("Funktionen", "scan", "5.000, 50,0%")

    def test_data_does_not(self) -> None:
        for path in (self.report, FIXTURES / "gprof/brief.txt", FIXTURES / "views/shop.perf"):
            for verb in ("top --json", "tree --json --min 0.5", "export --to csv -o -"):
                command = ("fireside-cli", *verb.split(), str(path))
                german, plain = run(*command, **self.german), run(*command)
                if "json" in verb:
                    german, plain = (
                        json.dumps({**json.loads(text), "notes": 0}) for text in (german, plain)
                    )
                self.assertEqual(german, plain)

    def test_svg_reads_back(self) -> None:
        svg = self.folder / "flame.svg"
        run("fireside-cli", "export", self.report, "-o", svg, **self.german)
        self.assertNotRegex(svg.read_text(), r'\b(x|y|width|height|font-size)="\d+,\d')
        top = json.loads(run("fireside-cli", "top", "--json", svg))
        self.assertEqual([row["self"] for row in top["functions"]], [1500.25, 499.75, 0])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    DesktopTest.prefix = Path(sys.argv.pop(1)).resolve()
    with ExitStack() as desktop:
        home = desktop.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        session.enter(desktop, DesktopTest.prefix, Path(home))
        unittest.main()
