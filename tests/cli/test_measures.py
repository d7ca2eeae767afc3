#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_measures.py FIRESIDE_CLI [UNITTEST_OPTION...]

Derived events, and further metrics as columns.
"""

from typing import Any

from test_cli import CliTest, main

CACHES = """\
# callgrind format
event: Cost = 2 L1m + Dr : Weighted accesses
events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim
fl=a.c
fn=main
1 1000 7
2 0 0 0 1
cfn=scan
calls=4 9
3 200 50 40 1 20 3 1 2 3 30 5 4 2
fn=scan
9 200 50 40 1 20 3 1 2 3 30 5 4 2
"""


def sample(event: str, period: int, function: str) -> str:
    return f"a 1 1.0: {period} {event}:\n\t 10 {function} (/bin/a)\n\t 20 main (/bin/a)\n\n"


class Measures(CliTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "caches").write_text(CACHES)

    def columns(self, file: str, *ids: str, more: tuple[str, ...] = ()) -> dict[str, list[Any]]:
        rows = self.report("top", file, *(f"--column={each}" for each in ids), *more)["functions"]
        return {row["name"]: [row["columns"][each] for each in ids] for row in rows}

    def test_derived_events(self) -> None:
        cycles = 200 + 10 * 7 + 10 * 24 + 100 * 6
        self.assertEqual(
            self.columns("caches", "L1m", "LLm", "Bm", "CEst", "Cost", "total:L1m"),
            {"main": [1, 0, 0, 1010, 9, 25], "scan": [24, 6, 7, cycles, 98, 24]},
        )
        self.assertEqual(self.top("caches", "--metric", "CEst")[0], ("scan", cycles, cycles))

    def test_an_export_has_the_columns(self) -> None:
        options = "--view functions --column L1m --to csv -o -".split()
        titles, _, scan = self.output("export", "caches", *options).splitlines()
        column = next(i for i, title in enumerate(titles.split(",")) if "L1m" in title)
        self.assertEqual(scan.split(",")[column], "24")

    def test_derived_events_by_address(self) -> None:
        (self.folder / "sites").write_text(
            "positions: instr line\nevents: Ir I1mr D1mr D1mw ILmr DLmr DLmw\nob=/gone\nfl=a.c\n"
            "fn=main\n0x10 1 5 1 2 0 1\n0x14 2 7\n0x10 1 1 0 0 3\n"
        )
        for files in ["sites"], ["sites", "sites"]:
            for metric, costs in ("CEst", [6 + 10 * 6 + 100, 7]), ("L1m", [6, 0]):
                rows = self.report("asm", "--metric", metric, *files, "main")["instructions"]
                self.assertEqual(
                    {row["address"]: row["self"] for row in rows if row["self"]},
                    {at: len(files) * cost for at, cost in zip(["10", "14"], costs) if cost},
                )

    def test_labels(self) -> None:
        metrics = self.report("info", "caches")["metrics"]
        titles = {metric["name"]: metric["title"] for metric in metrics}
        self.assertEqual((titles["Dr"], titles["Cost"]), ("Data reads", "Weighted accesses"))
        self.assertEqual(
            [metric["name"] for metric in metrics if metric.get("derived")],
            ["L1m", "LLm", "Bm", "CEst", "Cost"],
        )

    def test_nothing_is_derived_from_events_that_are_missing(self) -> None:
        (self.folder / "plain").write_text("# callgrind format\nevents: Ir\nfn=main\n1 5\n")
        self.assertEqual([each["name"] for each in self.report("info", "plain")["metrics"]], ["Ir"])

    def test_per_call(self) -> None:
        self.assertEqual(self.columns("caches", "per-call"), {"main": [None], "scan": [50]})
        self.assertIn("per-call", self.refusal("top", "caches", "--column=per-call", "--hide=scan"))

    def test_sort_and_csv(self) -> None:
        self.assertEqual([row[0] for row in self.top("caches", "--sort", "Dr")], ["scan", "main"])
        text = self.output(*"export caches --view functions --sort Dr --to csv -o -".split())
        rows = [line.split(",") for line in text.splitlines()]
        self.assertEqual([row[rows[0].index("Dr")] for row in rows], ["Dr", "50", "7"])

    def test_instructions_per_cycle(self) -> None:
        (self.folder / "events").write_text(
            20 * (sample("cycles", 100, "fast") + sample("instructions", 300, "fast"))
            + 40 * (sample("cycles", 100, "slow") + sample("instructions", 50, "slow"))
            + sample("cycles", 100, "rare")
        )
        self.assertEqual(
            self.columns("events", "ipc", "total:ipc", more=("--drop", "rare")),
            {"fast": [3, 3], "slow": [0.5, 0.5], "main": [None, 1.33333333333333]},
        )
        self.assertEqual(self.columns("events", "ipc")["rare"], [None])


if __name__ == "__main__":
    main(__doc__)
