#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times fireside-cli against its peers on large inputs, and prints a Markdown table.

The inputs are made on first use and kept. The group "bench" of build-aux/packages lists the tools;
inferno and FlameGraph's stackcollapse-perf.pl take part if they are on PATH.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from inputs import INPUTS

ROOT = Path(__file__).resolve().parents[2]
DEBIAN_FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf"
PATIENCE = 10  # seconds after which a command is not repeated


@dataclass(frozen=True)
class Peer:
    name: str
    command: str  # a shell pipeline that reads the file "$1"
    speed_goal: float | None = None  # the least ratio of its wall time to ours
    memory_goal: float | None = None  # the least ratio of its peak memory to ours

    def programs(self) -> list[str]:
        return [stage.split()[0] for stage in self.command.split("|")]


@dataclass(frozen=True)
class Operation:
    name: str
    format: str
    arguments: str  # of fireside-cli
    peers: list[Peer]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float


TO_SVG = 'export "$1" -o out.svg'

# The goals against wc and flamegraph.pl stand in for those against inferno where it is absent.
OPERATIONS = [
    Operation(
        "to SVG",
        "perf-script",
        TO_SVG,
        [
            Peer("wc -l", 'wc -l "$1"', 1 / 6),
            Peer("inferno", 'inferno-collapse-perf "$1" | inferno-flamegraph', 6, 4),
            Peer("FlameGraph", 'stackcollapse-perf.pl "$1" | flamegraph.pl'),
        ],
    ),
    Operation(
        "to SVG",
        "folded",
        TO_SVG,
        [
            Peer("wc -l", 'wc -l "$1"'),
            Peer("inferno", 'inferno-flamegraph "$1"', 2.5),
            Peer("flamegraph.pl", 'flamegraph.pl "$1"', 50),
        ],
    ),
]

HEADER = """\
| Input | Work | Program | Wall time | Peak memory | Time ÷ ours | Memory ÷ ours | Goal |
|---|---|---|--:|--:|--:|--:|---|"""


def say(message: str) -> None:
    print(message, file=sys.stderr)


def run_once(command: str, path: Path) -> Measurement:
    # GNU time reads the memory: a child of this process would start from Python's own peak.
    meter = ["time", "--format=%M", "--output=peak"]
    shell = ["bash", "-o", "pipefail", "-c", command, "bash", str(path)]
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "stdout"), "wb") as output:
        start = time.perf_counter()
        done = subprocess.run(meter + shell, cwd=folder, stdout=output, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{command} failed on {path}:\n{done.stderr.decode(errors='replace')}")
        return Measurement(seconds, int(Path(folder, "peak").read_text()) * 1024 / 1e6)


def measure(command: str, path: Path, repeats: int) -> Measurement:
    runs: list[Measurement] = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < PATIENCE:
        runs.append(run_once(command, path))
    return Measurement(
        statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs)
    )


def warm_page_cache(path: Path) -> None:
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def figures(measurement: Measurement) -> list[str]:
    return [f"{measurement.seconds:.3f} s", f"{measurement.megabytes:.0f} MB"]


def against_goals(peer: Peer, theirs: Measurement, ours: Measurement) -> list[str]:
    ratios = [
        ("time", theirs.seconds / ours.seconds, peer.speed_goal),
        ("memory", theirs.megabytes / ours.megabytes, peer.memory_goal),
    ]
    verdicts = [
        f"{what} ≥ {goal:.3g}: {'met' if ratio >= goal else '**missed**'}"
        for what, ratio, goal in ratios
        if goal is not None
    ]
    return [f"{ratio:.3g}" for _, ratio, _ in ratios] + ["; ".join(verdicts)]


def compare(operation: Operation, path: Path, repeats: int) -> Iterator[list[str]]:
    """The table's rows for one operation on one file, from the column "Program" on."""
    warm_page_cache(path)
    ours = measure(f'"$FIRESIDE_CLI" {operation.arguments}', path, repeats)
    yield ["**fireside-cli**", *figures(ours), "", "", ""]
    for peer in operation.peers:
        if all(map(shutil.which, peer.programs())):
            theirs = measure(peer.command, path, repeats)
            yield [peer.name, *figures(theirs), *against_goals(peer, theirs, ours)]
        else:
            yield [peer.name, "–", "–", "–", "–", "not installed"]


def prepare(names: list[str], cache: Path, scale: float) -> Iterator[tuple[str, Path]]:
    """The format and path of each input that is in the cache or can be made."""
    for item in INPUTS:
        if names and item.name not in names:
            continue
        path = item.path(cache, scale)
        if not path.exists():
            if not all(map(shutil.which, item.needs)):
                say(f"Leaving out {item.name}, which needs {' and '.join(item.needs)}")
                continue
            say(f"Making {path}")
            item.write(path, scale)
        yield item.format, path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cli", type=Path, default=ROOT / "_build/src/cli/fireside-cli", help="program to time")
    add("--cache", type=Path, default=ROOT / "_build/bench", help="folder for the inputs")
    add("--scale", type=float, default=1, help="size of the inputs; the goals are for 1 (2.6 GB)")
    add("--repeats", type=int, default=5, help="runs of each command (default: 5)")
    add("--input", action="append", choices=[item.name for item in INPUTS], help="default: all")
    add("--make-only", action="store_true", help="make the inputs and time nothing")
    options = parser.parse_args()
    if options.scale <= 0 or options.repeats <= 0:
        parser.error("--scale and --repeats must be above zero")
    if not options.make_only and not options.cli.is_file():
        parser.error(f"{options.cli} is not there: build it, or name another with --cli")
    return options


def main() -> None:
    options = parse_arguments()
    os.environ["PATH"] += os.pathsep + DEBIAN_FLAMEGRAPH
    os.environ["FIRESIDE_CLI"] = str(options.cli.resolve())
    files = list(prepare(options.input or [], options.cache.resolve(), options.scale))
    if options.make_only:
        return

    print(HEADER)
    for file_format, path in files:
        label = f"{path.name}, {path.stat().st_size / 1e6:.0f} MB"
        for operation in OPERATIONS:
            if operation.format == file_format:
                for row in compare(operation, path, options.repeats):
                    print("|", " | ".join([label, operation.name, *row]), "|", flush=True)
    print(
        f"\nScale {options.scale:g}, {len(os.sched_getaffinity(0))} cores, warm page cache."
        f" Wall time includes start-up and is the median of {options.repeats} runs, or of as many"
        f" as begin within {PATIENCE} s. A pipeline's memory is that of its largest process."
    )


if __name__ == "__main__":
    main()
