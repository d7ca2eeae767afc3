#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_hpc.py FIRESIDE_CLI [UNITTEST_OPTION...]

The profiles of TAU, LLNL's Caliper and GHC. The figures are worked out by hand from the fixtures.
"""

import shutil
from collections.abc import Iterable
from typing import Any

from test_cli import FIXTURES, CliTest, main


class ReaderTest(CliTest):
    def check(self, arguments: Iterable[Any], total: float, functions: dict[str, Any]) -> None:
        report = self.report("top", *map(str, arguments))
        found = {row["name"]: (row["self"], row["total"]) for row in report["functions"]}
        self.assertEqual(report["total"], total)
        self.assertEqual({name: found.get(name) for name in functions}, functions)

    def make_job(self, name: str) -> None:
        (self.folder / name).mkdir(parents=True)
        for path in (FIXTURES / "tau").glob("profile.*"):
            shutil.copy(path, self.folder / name)

    def test_tau_folder_is_one_run(self) -> None:
        self.make_job("job/MULTI__TIME")
        functions = {"main": (1.5, 6.5), "solve": (2, 5), "MPI_Wait()": (3, 3)}
        self.check(["job"], 6.5, functions)
        self.check(["job", "--thread", "profile.1.0.0"], 0.5, {"main": (0.5, 0.5)})

    def test_tau_jobs_stay_apart(self) -> None:
        for name in "abc":
            self.make_job(name)
        self.check(["a", "b", "c"], 19.5, {"solve": (6, 15)})
        self.assertIn("3 runs", self.output("trend", "a", "b", "c"))

    def test_tau_arcs(self) -> None:
        self.check([FIXTURES / "tau/arcs.profile"], 60, {"solve": (20, 50), "dot": (30, 30)})

    def test_caliper_regions(self) -> None:
        self.check([FIXTURES / "cali-json/regions.json"], 8, {"main": (1.5, 7.5), "solve": (6, 6)})

    def test_ghc_percentages(self) -> None:
        path = FIXTURES / "ghc-prof/percent.prof"
        self.check([path], 2, {"main": (0.5, 2), "größe two": (1.5, 1.5)})
        self.check([path, "--metric", "allocation"], 10**6, {"main": (600000, 10**6)})

    def test_ghc_report_without_its_tree(self) -> None:
        text = (FIXTURES / "ghc-prof/percent.prof").read_text()
        (self.folder / "cut").write_text(text[: text.index("individual")])
        self.check(["cut"], 2, {"größe two": (1.5, None)})

    def test_ghc_idle_is_no_cost(self) -> None:
        path = FIXTURES / "ghc-prof/json.prof"
        self.check([path], 0.04, {"MAIN": (0.01, 0.04), "go": (0.03, 0.03)})
        self.check([path, "--metric", "ticks with idle"], 10, {"IDLE": (6, 6)})


if __name__ == "__main__":
    main(__doc__)
