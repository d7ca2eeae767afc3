#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_trend.py FIRESIDE_CLI [UNITTEST_OPTION...]

Finds steps with fireside-cli. The expected figures are worked out from each test's inputs.
"""

import gzip
import json
import shutil
from typing import Any

from test_cli import CliTest, main, pick
from test_diff import go_heap, perf

USUAL = {"parse": 901, "sort": 599, "write": 499, "log": 1}
SLOW = {**USUAL, "sort": 899}
FAST = {**USUAL, "parse": 501}


class TrendTest(CliTest):
    def write(self, runs: list[dict[str, int]]) -> list[str]:
        """Makes the folder "nights", with run-0 and so on."""
        shutil.rmtree(self.folder / "nights", ignore_errors=True)
        (self.folder / "nights").mkdir()
        for index, costs in enumerate(runs):
            text = "".join(f"main;{name} {cost}\n" for name, cost in costs.items())
            (self.folder / f"nights/run-{index}").write_text(text)
        return [f"nights/run-{index}" for index in range(len(runs))]

    def steps(self, *arguments: str) -> list[tuple[Any, ...]]:
        return [
            (step["run"], round(step["ratio"], 3), step["verdict"], step["causes"][0]["name"])
            for step in self.report("trend", *arguments)["steps"]
        ]

    def gate(self, runs: list[dict[str, int]], *options: str, limit: str = "5") -> int:
        self.write(runs)
        done = self.start("trend", "nights", "--json", "--fail-above", limit, *options)
        result = json.loads(done.stdout)["gate"]["result"]
        self.assertEqual(result, ["passed", "failed", "not judged"][done.returncode])
        return done.returncode

    def test_files_folder_and_archive(self) -> None:
        files = self.write(7 * [USUAL] + 5 * [SLOW])
        shutil.make_archive(str(self.folder / "nights"), "zip", self.folder / "nights")
        for arguments in sorted(files), ["nights"], ["nights.zip"]:
            runs = self.report("trend", *arguments)["runs"]
            self.assertEqual([run["total"] for run in runs], 7 * [2000] + 5 * [2300])
            self.assertRegex(runs[10]["name"], "run-10$")
            self.assertEqual(self.steps(*arguments), [(7, 1.15, "worse", "sort")])

    def test_one_file_with_runs(self) -> None:
        runs = 4 * [USUAL] + 3 * [SLOW]
        profiles = [go_heap(**run) for run in runs]
        (self.folder / "reports").write_bytes(b"".join(map(gzip.compress, profiles)))
        self.assertEqual(self.steps("reports"), [(4, 1.15, "worse", "sort")])

    def test_keep_order(self) -> None:
        files = self.write(7 * [USUAL] + 5 * [SLOW])[::-1]
        self.assertEqual(self.steps(*files), [(7, 1.15, "worse", "sort")])
        self.assertEqual(self.steps(*files, "--keep-order"), [(5, 0.87, "better", "sort")])

    def test_text(self) -> None:
        self.write(7 * [USUAL] + 5 * [SLOW])
        self.assertRegex(
            self.output("trend", "nights"), r"^Step at run-7\. 15% .*sort costs 50% more"
        )
        self.assertIn(["2,300", "1.15×", "run-7"], self.words("trend", "nights"))
        self.write(5 * [USUAL])
        self.assertRegex(self.output("trend", "nights"), "^No step in 5 runs")

    def test_stray_run_is_left_out_of_the_ratio(self) -> None:
        self.write(3 * [USUAL] + [{**USUAL, "write": 2000}] + 3 * [USUAL] + 5 * [SLOW])
        self.assertEqual(self.steps("nights"), [(7, 1.15, "worse", "sort")])

    def test_slow_first_run(self) -> None:
        self.write([{name: 2 * cost - 1 for name, cost in USUAL.items()}] + 9 * [USUAL])
        self.assertEqual(self.steps("nights"), [])

    def test_cheap_function_grows_in_the_last_of_many(self) -> None:
        usual = {f"f{index}": 101 - index for index in range(60)}
        self.write(299 * [usual] + [{**usual, "f59": 342}])
        self.assertEqual(self.steps("nights"), [(299, 1.07, "worse", "f59")])
        self.assertLess(len(self.words("trend", "nights")), 40)

    def test_creep(self) -> None:
        self.write([{**USUAL, "sort": 599 + 25 * index} for index in range(21)])
        report = self.report("trend", "nights")
        self.assertEqual(report["steps"], [])
        self.assertEqual(pick(report["creeps"], "run", "last_run", "verdict"), [(0, 20, "worse")])
        self.assertRegex(
            report["summary"], "^The total creeps up by 25% from run-0 to run-20: sort"
        )

    def test_small_step_in_exact_counts(self) -> None:
        for index in range(6):
            text = f"events: Ir\nfn=parse\n1 900000\nfn=sort\n1 {100000 + 20000 * (index >= 4)}\n"
            (self.folder / f"out.{index}").write_text("# callgrind format\nversion: 1\n" + text)
        files = [f"out.{index}" for index in range(6)]
        self.assertEqual(self.steps(*files), [(4, 1.02, "worse", "sort")])

    def test_filters(self) -> None:
        self.write(7 * [USUAL] + 5 * [SLOW])
        self.assertEqual(self.steps("nights", "--drop", "sort"), [])
        self.assertEqual(self.steps("nights", "--drop", "write"), [(7, 1.2, "worse", "sort")])

    def test_one_thread(self) -> None:
        files = [f"perf-{index}" for index in range(6)]
        for index, name in enumerate(files):
            other = perf(comm="saver", save=999).replace("saver 7", "saver 8")
            (self.folder / name).write_text(
                perf(1000000, "cpu-clock", "app", **(SLOW if index >= 4 else USUAL)) + other
            )
        self.assertEqual(self.steps(*files), [(4, 1.1, "worse", "sort")])
        self.assertEqual(self.steps(*files, "--thread", "app"), [(4, 1.15, "worse", "sort")])

    def test_gate(self) -> None:
        self.assertEqual(self.gate(12 * [USUAL]), 0)
        self.assertEqual(self.gate(11 * [USUAL] + [SLOW]), 1)
        self.assertEqual(self.gate(11 * [USUAL] + [SLOW], limit="20"), 0)
        self.assertEqual(self.gate(11 * [USUAL] + [FAST]), 0)

    def test_gate_on_an_old_step(self) -> None:
        self.assertEqual(self.gate(7 * [USUAL] + 5 * [SLOW]), 1)
        self.assertEqual(self.gate(6 * [USUAL] + 6 * [SLOW]), 0)
        self.assertEqual(self.gate(6 * [USUAL] + 6 * [SLOW], "--newest", "6"), 1)
        self.assertEqual(self.gate(10 * [USUAL] + 2 * [SLOW], "--newest", "1"), 0)

    def test_gate_on_two_new_steps(self) -> None:
        bad = {**USUAL, "sort": 1999}
        self.assertEqual(self.gate(8 * [USUAL] + 3 * [bad] + 2 * [USUAL]), 0)
        self.assertEqual(self.gate(8 * [USUAL] + 3 * [bad] + 2 * [{**bad, "parse": 501}]), 1)

    def test_gate_cannot_judge(self) -> None:
        self.assertEqual(self.gate(5 * [USUAL] + [{"parse": 9}], "--focus", "sort"), 2)
        self.assertEqual(self.gate(3 * [{"parse": 9}] + [USUAL], "--focus", "sort"), 2)

    def test_refusals(self) -> None:
        files = self.write(3 * [USUAL])
        self.assertIn("three runs", self.refusal("trend", *files[:2]))
        self.assertIn("prose", self.refusal("trend", *files, "prose"))
        self.assertIn("--time", self.refusal("trend", *files, "--time", "0..1"))
        self.assertIn("--newest", self.refusal("trend", *files, "--newest", "0"))


if __name__ == "__main__":
    main(__doc__)
