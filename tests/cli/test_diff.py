#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_diff.py FIRESIDE_CLI [UNITTEST_OPTION...]

Compares runs with fireside-cli. The expected figures are worked out from each test's inputs.
"""

import itertools
from pathlib import Path
from typing import Any

from test_cli import ARCS, CliTest, main, pick

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


def perf(period: int = 1000000, event: str = "cpu-clock", comm: str = "app", **counts: int) -> str:
    names = [name for name, count in counts.items() for _ in range(count)]
    return "".join(
        f"{comm} 7 {1 + index / 1000:.6f}: {period} {event}:\n"
        f"\t1100 {name}+0x1 (/bin/app)\n\t1000 main+0x1 (/bin/app)\n\n"
        for index, name in enumerate(names)
    )


def opreport(period: int, total: int, **counts: int) -> str:
    return (
        "CPU: Core 2, speed 2000 MHz (estimated)\nCounted CPU_CLK_UNHALTED events (cycles)"
        f" with a unit mask of 0x00 (No unit mask) count {period}\nsamples  %        symbol name\n"
    ) + "".join(
        f"{count:<8} {100 * count / total:7.4f}  {name}\n" for name, count in counts.items()
    )


class DiffTest(CliTest):
    def save(self, *texts: str) -> list[str]:
        names = list("ABCDEF"[: len(texts)])
        for name, text in zip(names, texts):
            (self.folder / name).write_text(text)
        return names

    def diff(self, base: str, new: str, *options: str) -> Any:
        return self.report("diff", *self.save(base, new), *options)

    def assert_changes(self, report: Any, mode: str, **verdicts: str) -> None:
        rows = pick(report["functions"], "name", "verdict")
        self.assertEqual(report["mode"], mode)
        self.assertEqual([row for row in rows if row[1] != "same"], list(verdicts.items()))

    def assert_note(self, report: Any, text: str) -> None:
        self.assertIn(text, " ".join(report["notes"]))


class Verdicts(DiffTest):
    def test_changes_come_in_order(self) -> None:
        report = self.diff(perf(a=200, b=300, old=90), perf(a=600, b=310, young=50))
        self.assert_changes(report, "absolute", a="worse", old="better", young="worse")
        self.assertEqual(
            pick(report["functions"], "self", "presence")[:3],
            [([0.2, 0.6], "both"), ([0.09, 0], "gone"), ([0, 0.05], "new")],
        )

    def test_rates_are_converted(self) -> None:
        fast, slow = perf(a=2000, b=1000), perf(10000000, a=200, b=100)
        for report in [
            self.diff(fast, slow),
            self.diff(fast, slow, "--metric", "samples"),
            self.diff(opreport(10000, 3000, a=2000, b=1000), opreport(100000, 300, a=200, b=100)),
        ]:
            self.assert_changes(report, "absolute")
            self.assertEqual((report["change"], report["noise_test"]), (0, "samples"))

    def test_unlike_events_give_shares(self) -> None:
        report = self.diff(perf(event="cycles", a=300, b=100), perf(event="faults", a=30, b=10))
        self.assert_changes(report, "share")
        self.assert_note(report, "measure different things")
        self.assertIn("only their shares", self.refusal("diff", "A", "B", "--mode", "absolute"))

    def test_a_cut_table_leaves_rows_unlisted(self) -> None:
        report = self.diff(opreport(1000, 1000, a=700, b=300), opreport(1000, 1000, a=700))
        self.assert_changes(report, "absolute")
        self.assertIn(([300, None], "unlisted"), pick(report["functions"], "self", "presence"))

    def test_length_hint(self) -> None:
        base = perf(a=500, b=300, c=200)
        self.assertIn("length", self.diff(base, perf(a=1010, b=580, c=410))["summary"])
        self.assertNotIn("length", self.diff(base, perf(a=1500, b=300, c=200))["summary"])

    def test_negative_costs(self) -> None:
        report = self.diff("m;a -500\nm;b 900\n", "m;a 500\nm;b 900\n")
        self.assert_changes(report, "absolute", a="worse")
        self.assert_note(report, "noise was not tested")

    def test_a_side_without_samples(self) -> None:
        base = perf(a=100)
        self.assert_changes(self.diff(base, perf(a=100, b=2), "--focus", "b"), "absolute")
        self.assert_changes(self.diff(base, perf(a=1, b=50), "--focus", "b"), "absolute", b="worse")
        self.assert_changes(self.report("diff", "A", "B", "--focus", "b", "--mode=share"), "share")

    def test_a_thread_that_one_run_lacks(self) -> None:
        names = self.save(perf(a=9), perf(comm="saver", a=9))
        message = self.refusal("diff", *names, "--thread", "saver")
        self.assertEqual(message, "There is no such thread in A")

    def test_repeated_runs(self) -> None:
        pairs = [(1000, 500), (1010, 900), (990, 700), (2000, 1300), (2010, 600), (1990, 1100)]
        names = self.save(*(perf(steady=a, erratic=b) for a, b in pairs))
        sides = [f"--{'base' if name < 'D' else 'new'}={name}" for name in names]
        report = self.report("diff", *sides)
        self.assert_changes(report, "absolute", steady="worse")
        self.assertEqual(report["noise_test"], "runs")

    def test_fail_above(self) -> None:
        self.save(perf(a=500, b=500), perf(a=800, b=200), perf(a=530, b=510))
        for new, limit, status in [("B", "29.5", 1), ("B", "31%", 0), ("C", "0", 0)]:
            self.assertEqual(self.start("diff", "A", new, "--fail-above", limit).returncode, status)
        for limit in ["-1", "much", "nan"]:
            self.assertIn("percentage", self.refusal("diff", "A", "B", "--fail-above", limit))


class AnyFormat(DiffTest):
    def test_a_profile_equals_itself(self) -> None:
        for path in sorted(FIXTURES.rglob("*")):
            if path.is_file() and self.start("info", str(path)).returncode == 0:
                with self.subTest(path):
                    report = self.report("diff", str(path), str(path), "--run=0", "--limit=0")
                    for row in [report, *report["functions"]]:
                        self.assertEqual(row["verdict"], "same")
                        self.assertFalse(row["change"])
                        self.assertEqual(row.get("presence", "both"), "both")

    def test_mixed_evidence(self) -> None:
        self.save("m;a 5\nm;b -5\n")
        for pair in itertools.product(["stacks", ARCS, "flat", "loose", "A"], repeat=2):
            with self.subTest(pair):
                summary = self.report("diff", *pair)["summary"]
                self.assertTrue(self.output("diff", *pair).startswith(summary))


if __name__ == "__main__":
    main(__doc__)
