#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_diff.py FIRESIDE_CLI [UNITTEST_OPTION...]

Compares runs with fireside-cli. The expected figures are worked out from each test's inputs.
"""

import gzip
import itertools
import json
import math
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


def protobuf(*fields: tuple[int, int | bytes]) -> bytes:
    def varint(n: int) -> bytes:
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    return b"".join(
        varint(key << 3) + varint(value)
        if isinstance(value, int)
        else varint(key << 3 | 2) + varint(len(value)) + value
        for key, value in fields
    )


def go_heap(**samples: int) -> bytes:
    """Each sample is of a 64-byte object, scaled up to Go's period of 512 kB."""
    texts = ["", "alloc_objects", "count", "alloc_space", "bytes", *samples]
    fields: list[tuple[int, int | bytes]] = [(1, protobuf((1, i), (2, i + 1))) for i in (1, 3)]
    for n, count in enumerate(samples.values(), 1):
        fields.append((2, protobuf((1, n), (2, count * 8192), (2, count * 524288))))
        fields.append((4, protobuf((1, n), (4, protobuf((1, n))))))
        fields.append((5, protobuf((1, n), (2, n + 4))))
    return protobuf(*fields, *[(6, text.encode()) for text in texts], (12, 524288))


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
        self.assertEqual(report["causes"][2]["summary"], "main no longer spends 90.0 ms in old")
        self.assertEqual(
            pick(report["functions"], "self", "presence")[:4],
            [([0.2, 0.6], "both"), ([0, 0], "both"), ([0.09, 0], "gone"), ([0, 0.05], "new")],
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
        self.assert_note(report, "noise of the total is unknown")

    def test_costs_that_cancel_out(self) -> None:
        report = self.diff("m;p;a 500\nm;b 900\n", "m;p;a 500\nm;p;c -500\nm;b 900\n")
        rows = pick(report["functions"], "name", "total", "presence")
        self.assertIn(("p", [500, 0], "both"), rows)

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


class Causes(DiffTest):
    REST: dict[str, Any] = {"b": 500, "c": 400, "d": 300, "e": 200, "f": 100}

    def test_headline_and_interval(self) -> None:
        report = self.diff(perf(a=500, **self.REST), perf(a=1020, **self.REST))
        reach = 1.96 * math.sqrt(1 / 2000 + 1 / 2520)
        self.assertEqual(report["summary"], "26% slower (19–34%): a costs 2 times as much")
        self.assertAlmostEqual(report["interval"][0], 1.26 * math.exp(-reach))
        self.assertAlmostEqual(report["interval"][1], 1.26 * math.exp(reach))
        self.assertEqual(
            pick(report["causes"], "name", "module", "verdict", "kind"),
            [("a", "/bin/app", "worse", "self")],
        )
        self.assertAlmostEqual(report["causes"][0]["change"], 0.52)

    def test_too_few_samples_is_not_no_change(self) -> None:
        report = self.diff(perf(a=30, b=20), perf(a=34, b=22))
        self.assertEqual((report["outcome"], report["causes"]), ("cannot tell", []))
        # 2 * (1.96 / ln 1.1)^2 is 846.
        self.assertRegex(report["summary"], "^Too few samples to tell .* about 850 a side")
        self.assertEqual(self.diff(perf(**self.REST), perf(**self.REST))["outcome"], "no change")

    def test_renames(self) -> None:
        report = self.diff(perf(old=300, **self.REST), perf(young=310, **self.REST))
        self.assertEqual((report["renamed"], report["causes"]), ([["old", "young"]], []))
        self.assertIn("old → young", self.output("diff", "A", "B"))
        self.assertEqual(self.report("diff", "A", "B", "--same", "old=")["renamed"], [])

    def test_same(self) -> None:
        self.save(perf(old=300, **self.REST), perf(young=900, **self.REST))
        self.assertEqual(self.report("diff", "A", "B")["renamed"], [])
        summary = self.report("diff", "A", "B", "--same", "old=young")["summary"]
        self.assertIn("old → young costs 3 times as much", summary)
        self.assertIn("does not name", self.refusal("diff", "A", "B", "--same", "old=nobody"))

    def test_sides_from_globs_and_folders(self) -> None:
        for side, costs in {"was": (490, 500, 510), "is": (990, 1000, 1010)}.items():
            (self.folder / side).mkdir()
            (self.folder / side / "README").write_text("Three runs.\n")
            for number, cost in zip((8, 9, 10), costs):
                (self.folder / side / f"r{number}").write_text(perf(a=cost, **self.REST))

        base, new = ([f"{side}/r{number}" for number in (8, 9, 10)] for side in ("was", "is"))
        text = self.output("diff", "--base", *base, "--new", *new)
        self.assertRegex(text, r"500 ms +±2% +1,000 ms +±1% +\+500 ms +2.00× +1.93–2.07×")
        self.assertEqual(self.output("diff", "--base", "was", "--new", "is"), text)
        self.assertEqual(self.output("diff", "was", "is"), text)
        titles = self.output("export", "was", "is", "--to=csv", "-o", "-").splitlines()[0]
        self.assertEqual(titles.count(",self r"), 6)

    def test_sort_by_total(self) -> None:
        self.save(perf(a=500, g=300, **self.REST), perf(a=1000, g=700, **self.REST))
        self.assertEqual(
            self.report("diff", "A", "B", "--sort=total")["functions"][0]["name"], "main"
        )

    def test_the_older_recording(self) -> None:
        (self.folder / "perf.data").write_text(perf(a=9))
        (self.folder / "perf.data.old").write_text(perf(a=9))
        report = self.report("diff", "perf.data", "perf.data.old")
        self.assertEqual(pick(report["runs"], "name"), [("perf.data",), ("perf.data.old",)])
        self.assert_note(report, "Swap the sides")

    def test_sampled_heaps(self) -> None:
        """Ten and 24 samples of 512 kB are no clear difference; a hundred times that are."""
        for scale, status in [(1, 0), (100, 1)]:
            for name, count in [("A", 10), ("B", 24)]:
                (self.folder / name).write_bytes(go_heap(a=count * scale, b=20 * scale))
            self.assertEqual(self.start("diff", "A", "B", "--fail-above=5").returncode, status)

    def test_exact_counts(self) -> None:
        text = "events: {}\nfn=a\n1 {}\nfn=b\n1 400000\ntotals: {}\n"
        for event, causes in [("Ir", [("a",)]), ("Hits", [])]:
            report = self.diff(*(text.format(event, a, a + 400000) for a in (600000, 606000)))
            self.assertEqual(pick(report["causes"], "name"), causes)


class Gate(DiffTest):
    def gate(self, base: str, new: str, *options: str) -> tuple[int, str]:
        done = self.start("diff", *self.save(base, new), "--json", "--fail-above=5", *options)
        return done.returncode, json.loads(done.stdout)["gate"]["reason"]

    def test_a_cause(self) -> None:
        base, new = perf(a=500, b=500, c=1000), perf(a=800, b=200, c=1000)
        reason = "Failed: a costs 60% more, which adds 15% of the base’s total. The limit is 5%."
        self.assertEqual(self.gate(base, new), (1, reason))
        self.assertEqual(self.gate(base, new, "--gate", "total")[0], 0)

    def test_the_total(self) -> None:
        base = perf(a=3000, b=2000, c=1000)
        status, reason = self.gate(base, perf(a=6000, b=4000, c=2000))
        self.assertEqual((status, reason[:31]), (1, "Failed: the total grew by 100%."))
        self.assertEqual(self.gate(base, perf(a=3300, b=2200, c=1100))[0], 0)
        self.assertEqual(self.gate(base, perf(a=3300, b=2200, c=1100), "--gate=total")[0], 1)

    def test_what_cannot_be_judged(self) -> None:
        run = perf(a=300, b=200)
        self.assertEqual(self.gate(run, run[:-30]), (2, "Not judged: B is cut off."))
        self.assertEqual(self.gate(run, run, "--drop", "main")[0], 2)
        (self.folder / "B").write_bytes(gzip.compress(run.encode())[:-200])
        self.assertEqual(self.start("diff", "A", "B", "--fail-above=5").returncode, 2)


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


class Evidence(CliTest):
    def test_a_path_that_ends_another(self) -> None:
        files = [f"fl={file}\nfn=main\n9 {cost}\n" for file, cost in (("a.c", 7), ("/p/a.c", 900))]
        (self.folder / "run").write_text("# callgrind format\nevents: Ir\n" + "".join(files))
        rows = self.report("diff", "run", "run")["functions"]
        self.assertEqual(sorted(row["self"] for row in rows), [[7, 7], [900, 900]])

    def test_a_flat_run_says_nothing_of_totals(self) -> None:
        (self.folder / "whole").write_text("main;work 900\nmain 100\n")
        (self.folder / "leaves").write_text("# callgrind format\nevents: Ir\nfn=work\n1 900\n")
        rows = self.report("diff", "whole", "leaves")["functions"]
        self.assertEqual([row["total"] for row in rows if row["name"] == "main"], [[100, None]])


if __name__ == "__main__":
    main(__doc__)
