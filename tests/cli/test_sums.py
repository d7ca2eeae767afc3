#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_sums.py FIRESIDE_CLI [UNITTEST_OPTION...]

Several files added up, their spread, and comparisons of many runs. The expected figures are worked
out here from the inputs, or are those of each file alone.
"""

import random
import resource
import shutil
import statistics
import subprocess
import tarfile
from collections import Counter
from typing import Any

from test_cli import FIXTURES, CliTest, main, pick

CALLGRIND = """\
# callgrind format
version: 1
creator: callgrind-3.19.0
pid: 77
cmd: ./job
part: 1
thread: {thread}
positions: line
events: Ir
summary: {total}

fl=job.c
fn=work
3 100
cfn=solve
calls={calls} 10
4 {solve}

fn=solve
11 {solve}
"""

THREADS = """\
#include <pthread.h>
static volatile long sums[3][16];
__attribute__ ((noinline)) void solve (long i)
{ for (long k = 0; k < (i == 1 ? 400000 : 100000); k++) sums[i][0] += k; }
static void *work (void *i) { solve ((long) i); return 0; }
int main (void)
{
  pthread_t threads[3];
  for (long i = 0; i < 3; i++) pthread_create (&threads[i], 0, work, (void *) i);
  for (long i = 0; i < 3; i++) pthread_join (threads[i], 0);
}
"""


class SumTest(CliTest):
    def write(self, folder: str, texts: dict[str, str]) -> list[str]:
        (self.folder / folder).mkdir()
        for name, text in texts.items():
            (self.folder / folder / name).write_text(text)
        return [f"{folder}/{name}" for name in texts]

    def ranks(self, folder: str, *costs: int) -> list[str]:
        texts = [f"main;setup 1000\nmain;solve {cost}\n" for cost in costs]
        return self.write(folder, {f"rank{i}.folded": text for i, text in enumerate(texts)})

    def threads(self) -> list[str]:
        """The files of Callgrind's --separate-threads."""
        texts = {
            f"callgrind.out.77-0{i}": CALLGRIND.format(
                thread=i, total=100 + cost, calls=i, solve=cost
            )
            for i, cost in enumerate([1000, 4000, 1000], 1)
        }
        return self.write("threads", {"callgrind.out.77": "", **texts})

    def spreads(self, *arguments: str) -> dict[str, Any]:
        report = self.report("top", *arguments, "--spread", "--limit", "0")
        return {row["name"]: row["spread"] for row in report["functions"]}


class Stacks(SumTest):
    def test_random_recursive_stacks(self) -> None:
        rng = random.Random(1)
        texts = {}
        selves: dict[str, Counter[str]] = {}
        totals: dict[str, Counter[str]] = {}
        for name in (f"rank{i}" for i in range(12)):
            stacks = [
                (
                    ["main", *rng.choices("abcdefghijklmnop", k=rng.randint(1, 4))],
                    rng.randint(1, 99),
                )
                for _ in range(15)
            ]
            texts[name] = "".join(f"{';'.join(stack)} {cost}\n" for stack, cost in stacks)
            selves[name], totals[name] = Counter(), Counter()
            for stack, cost in stacks:
                selves[name][stack[-1]] += cost
                totals[name].update(dict.fromkeys(stack, cost))
        files = self.write("job", texts)

        all_selves: Counter[str] = sum(selves.values(), Counter())
        all_totals: Counter[str] = sum(totals.values(), Counter())
        self.assertCountEqual(
            self.top(*files, "--limit", "0"),
            [(name, all_selves[name], total) for name, total in all_totals.items()],
        )
        for sort, costs in ("self", selves), ("total", totals):
            savings = []
            for name, spread in self.spreads("job", "--sort", sort).items():
                values = [own[name] for own in costs.values()]
                self.assertEqual((spread["min"], spread["max"]), (min(values), max(values)))
                self.assertAlmostEqual(spread["mean"], statistics.mean(values))
                if max(values) > min(values):
                    self.assertEqual(costs[spread["max_in"]][name], max(values))
                savings.append(round(max(values) - statistics.mean(values), 6))
            self.assertEqual(savings, sorted(savings, reverse=True))

    def test_each_file_is_a_thread(self) -> None:
        files = self.ranks("job", 1000, 3000)
        for name in "rank1", "rank1.folded":
            self.assertEqual(self.top(*files, "--thread", name)[0], ("solve", 3000, 3000))
        self.assertEqual(
            self.tree(*files, "--split-threads", "--depth", "1"),
            [(0, "rank1.folded", 4000), (0, "rank0.folded", 2000)],
        )

    def test_calls_and_convert(self) -> None:
        files = self.ranks("job", 1000, 3000)
        (solve,) = self.report("calls", *files, "solve")["functions"]
        self.assertEqual(pick(solve["callers"], "name", "cost"), [("main", 4000)])
        folded = self.output("convert", *files, "--to", "folded", "-o", "-")
        self.assertCountEqual(folded.splitlines(), ["main;setup 2000", "main;solve 4000"])

    def test_unlike_events_are_refused_by_name(self) -> None:
        self.assertRegex(self.refusal("top", "stacks", "timed"), "timed.*cpu-clock.*stacks.*weight")

    def test_pprof_that_holds_a_line_with_a_number(self) -> None:
        sample = b"\x12\x09\x0a\x05\x01\x01\x01\x01\x01\x10\x03"
        tables = b"\x22\x06\x08\x01\x22\x02\x08\x01\x2a\x04\x08\x01\x10\x03"
        texts = [b"", b"samples", b"count", b"main", b"a\n  f\n  g\n  7\n\n  f\n  8\n\n"]
        strings = b"".join(b"\x32" + bytes([len(text)]) + text for text in texts)
        (self.folder / "pb").write_bytes(b"\x0a\x04\x08\x01\x10\x02" + sample + tables + strings)
        self.assertEqual(self.top("pb", "pb"), [("main", 6, 6)])


class EveryFormat(SumTest):
    def test_a_file_and_its_copy_cost_twice_as_much(self) -> None:
        names = """caliper/page.txt callgrind/cycle.txt callgrind/cachegrind.txt
            chrome-trace/spans.json cpuprofile/current.json firefox/gecko.json
            flamegraph-svg/inferno.svg flamegraph-text/walk.txt gprof/brief.txt jfr/two-chunks.jfr
            maqao/lprof.txt opreport/call-graph.txt opreport/threads.txt perf-data/piped.data
            perf-report/children.txt perf-script/two-events.txt pprof/heap.pb pstats/current.prof
            speedscope/sampled.json stack-counts/dtrace.txt sysprof/shop.syscap"""
        for name in names.split():
            with self.subTest(name):
                path = str(FIXTURES / name)
                one = self.report("top", path, "--limit", "0")
                two = self.report("top", path, path, "--limit", "0", "--metric", one["metric"])
                self.assertEqual(two["evidence"], one["evidence"])
                self.assertAlmostEqual(two["total"], 2 * one["total"])
                self.assertCountEqual(
                    pick(two["functions"], "name", "self", "total"),
                    [
                        (function, *(cost and 2 * cost for cost in costs))
                        for function, *costs in pick(one["functions"], "name", "self", "total")
                    ],
                )


class Arcs(SumTest):
    def test_files_folder_and_archive(self) -> None:
        files = self.threads()
        with tarfile.open(self.folder / "threads.tgz", "w:gz") as tar:
            for name in reversed(files):
                tar.add(self.folder / name, name)
        for arguments in files, ["threads"], ["threads.tgz"]:
            self.assertEqual(self.top(*arguments), [("solve", 6000, 6000), ("work", 300, 6300)])
            self.assertEqual(
                self.spreads(*arguments)["solve"],
                {"min": 1000, "mean": 2000, "max": 4000, "max_in": "callgrind.out.77-02"},
            )

    def test_calls_and_lines_follow_the_thread(self) -> None:
        self.threads()
        for text, cost, calls in ("", 6000, 6), ("--thread callgrind.out.77-02", 4000, 2):
            options = text.split()
            (solve,) = self.report("calls", "threads", "solve", *options)["functions"]
            self.assertEqual(pick(solve["callers"], "cost", "calls"), [(cost, calls)])
            lines = self.report("lines", "threads", "solve", *options)["lines"]
            self.assertIn((11, cost), pick(lines, "line", "self"))
            solve = self.report("top", "threads", *options)["functions"][0]
            self.assertEqual(solve.get("columns"), None if options else {"calls": 6})

    def processes(self, folder: str, stems: dict[str, int]) -> None:
        """Two threads of each process, which cost 2,200 together in the first, then 4,200."""
        texts = {
            f"{stem}-0{thread}": CALLGRIND.format(
                thread=thread, total=100 + 1000 * i, calls=1, solve=1000 * i
            ).replace("pid: 77", f"pid: {pid}")
            for i, (stem, pid) in enumerate(stems.items(), 1)
            for thread in (1, 2)
        }
        self.write(folder, texts)

    def test_each_process_is_a_run(self) -> None:
        self.processes("pids", {"out.7": 7, "out.8": 8, "out.9": 9})
        self.processes("container", {"a": 7, "b": 7, "c": 7})
        for folder, names in ("pids", ["out.7", "out.8", "out.9"]), ("container", ["a", "b", "c"]):
            runs = self.report("trend", folder)["runs"]
            self.assertEqual(pick(runs, "name", "total"), list(zip(names, [2200, 4200, 6200])))
            whole = self.report("top", folder)
            self.assertEqual(whole["total"], 12600)
            self.assertIn("3 processes", " ".join(whole["notes"]))
            self.assertEqual(self.spreads(folder)["solve"]["max_in"], names[-1])

    def test_processes_are_repeats_of_a_side(self) -> None:
        self.processes("two", {"out.7": 7, "out.8": 8})
        self.processes("dumps", {"out.7": 7, "out.7.1": 7})
        for folder in "two", "dumps":
            self.assertIn("three runs", self.refusal("trend", folder))
        runs = self.report("diff", "two", "dumps")["runs"]
        self.assertEqual(pick(runs, "total"), [(2200,), (4200,), (6400,)])

    def test_split_by_thread(self) -> None:
        self.threads()
        self.assertEqual(
            self.tree("threads", "--split-threads")[:3],
            [(0, "callgrind.out.77-02", 4100), (1, "work", 4100), (2, "solve", 4000)],
        )
        self.assertEqual(self.spreads("threads", "--split-threads"), self.spreads("threads"))

    def test_valgrind(self) -> None:
        if not (shutil.which("valgrind") and shutil.which("cc")):
            self.skipTest("needs valgrind and a C compiler")
        self.write("out", {})
        (self.folder / "job.c").write_text(THREADS)
        for command in (
            "cc -g -O1 -pthread job.c",
            "valgrind --tool=callgrind --separate-threads=yes --callgrind-out-file=out/cg ./a.out",
        ):
            subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        stated = [
            int(line.split()[1])
            for path in (self.folder / "out").iterdir()
            for line in path.read_text().splitlines()
            if line.startswith("totals:")
        ]
        self.assertEqual(self.report("top", "out")["total"], sum(stated))


class Imbalance(SumTest):
    def summary(self, *arguments: str) -> str:
        return str(self.report("top", *arguments, "--spread")["summary"])

    def test_the_summary_names_who_and_where(self) -> None:
        self.ranks("job", 1000, 1000, 4000, 1000)
        sentence = "rank2 spends 2.3 times the mean in solve"
        self.assertEqual(self.summary("job"), sentence)
        self.assertIn(sentence, self.output("top", "job"))

    def test_noise_is_no_imbalance(self) -> None:
        self.ranks("job", 100, 125, 90, 95)
        self.assertIn("No function", self.summary("job"))

    def test_a_waiting_main_thread_is_no_imbalance(self) -> None:
        self.ranks("job", 9000, 9000, 9000)
        (self.folder / "job/main.folded").write_text("main;wait 5\n")
        self.assertIn("No function", self.summary("job"))
        self.assertEqual(self.spreads("job")["solve"]["mean"], 6750)

    def test_threads_of_one_run(self) -> None:
        spread = self.spreads("timed")["main"]
        self.assertEqual(spread, {"min": 0, "mean": 0.002, "max": 0.004, "max_in": "shop (10)"})
        self.assertIn("several files or threads", self.refusal("top", "stacks", "--spread"))

    def test_a_function_that_a_report_leaves_out_is_unknown(self) -> None:
        lines = (self.folder / "flat").read_text().splitlines(keepends=True)
        (self.folder / "shorter").write_text("".join(lines[:-1]))
        spreads = self.spreads("flat", "shorter")
        self.assertEqual(spreads["main"], {"min": None, "mean": None, "max": 20, "max_in": "flat"})
        self.assertEqual(spreads["memcpy"]["mean"], 40)


class Unreadable(SumTest):
    def test_is_named_or_left_out(self) -> None:
        files = self.ranks("job", 1000, 2000, 3000)
        (self.folder / "job/rank1.folded").write_text("Segmentation fault\n")
        (self.folder / "job/README").write_text("These are last night's.\n")
        for arguments in files, ["job"]:
            self.assertRegex(self.refusal("top", *arguments), "rank1.folded: .*--skip-unreadable")
            report = self.report("top", *arguments, "--skip-unreadable")
            self.assertEqual(report["total"], 6000)
            self.assertRegex(" ".join(report["notes"]), "^rank1.folded was left out")

    def test_all_of_them(self) -> None:
        self.assertIn("None of", self.refusal("top", "prose", "empty", "--skip-unreadable"))


class Comparing(SumTest):
    def unlike_runs(self, folder: str, count: int, solve: int) -> None:
        texts = {
            f"run{run}": f"main;solve {solve + run % 5}\n"
            + "".join(f"main;rest;{folder}_{run}_{i} 1\n" for i in range(500))
            for run in range(count)
        }
        self.write(folder, texts)

    def test_two_sums(self) -> None:
        two = self.ranks("two", 4000, 4000)
        four = self.ranks("four", 3000, 3000, 3000, 3000)
        report = self.report("diff", "--sum", "--base", *two, "--new", *four)
        self.assertEqual(pick(report["runs"], "name", "total"), [("base", 10000), ("new", 16000)])
        report = self.report("diff", "--sum", "two", "four")
        self.assertEqual(pick(report["runs"], "total"), [(10000,), (16000,)])
        self.assertIn(("solve", [8000, 12000]), pick(report["functions"], "name", "self"))

    def test_the_means_of_batches_are_exact(self) -> None:
        self.unlike_runs("old", 65, 1000)
        self.unlike_runs("new", 70, 1500)
        report = self.report("diff", "old", "new")
        self.assertIn("batches", " ".join(report["notes"]))
        self.assertAlmostEqual(report["change"], 500)
        self.assertEqual(report["causes"][0]["name"], "solve")

    def test_too_little_memory_is_a_refusal(self) -> None:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))

        if self.start("top", "stacks", preexec_fn=cap).returncode != 0:
            self.skipTest("a sanitizer needs more address space")
        self.unlike_runs("old", 300, 1000)
        self.unlike_runs("new", 300, 1000)
        for verb in "top", "diff", "trend":
            self.assertIn("memory", self.refusal(verb, "old", "new", preexec_fn=cap))


if __name__ == "__main__":
    main(__doc__)
