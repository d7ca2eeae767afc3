#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times fireside-cli on folders of many runs, and prints a Markdown table."""

import argparse
import itertools
import os
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import HEADER, ROOT, Operation, Peer, compare, say
from inputs import encode_pprof, function_names, wander

STACKS_IN_RUN = 500
STACKS_IN_PROGRAM = 2000
SAMPLES_IN_RUN = 100


def unlike_runs() -> Iterator[bytes]:
    """Folded stacks. No two runs share a stack, nor the function that it ends in."""
    for run in itertools.count():
        rng = random.Random(run)
        yield b"".join(
            b"main;part%d;step%d_%d;leaf%d_%d %d\n"
            % (i % 20, run, i // 4, run, i, rng.randint(1, 9))
            for i in range(STACKS_IN_RUN)
        )


def like_runs() -> Iterator[bytes]:
    """pprof files, each with some of the stacks of one program."""
    rng = random.Random(6)
    names = function_names()
    stacks = list(itertools.islice(wander(15), STACKS_IN_PROGRAM))
    while True:
        chosen = rng.choices(stacks, k=SAMPLES_IN_RUN)
        yield encode_pprof(chosen, {i: names[i] for stack in chosen for i in stack})


PPROF = Peer("pprof", 'go tool pprof -top "$1"/*', 3)
HALVES = 'diff --base "$1"/*[02468] --new "$1"/*[13579]'

FOLDERS: list[tuple[int, Callable[[], Iterator[bytes]], list[Operation]]] = [
    (256, unlike_runs, [Operation("compare halves", "folded", HALVES, [])]),
    (1000, like_runs, [Operation("add up", "pprof", 'top "$1"', [PPROF])]),
    (
        10_000,
        like_runs,
        [
            Operation("add up", "pprof", 'top "$1"', []),
            Operation("trend", "pprof", 'trend "$1"', []),
        ],
    ),
]


def prepare(folder: Path, count: int, runs: Iterator[bytes]) -> None:
    """An interrupted run leaves nothing under the final name."""
    say(f"Making {folder}")
    partial = folder.with_name(folder.name + ".partial")
    partial.mkdir(parents=True, exist_ok=True)
    for number, run in zip(range(count), runs):
        (partial / f"run-{number}").write_bytes(run)
    partial.rename(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cli", type=Path, default=ROOT / "_build/src/cli/fireside-cli", help="program to time")
    add("--cache", type=Path, default=ROOT / "_build/bench", help="folder for the inputs")
    add("--repeats", type=int, default=5, help="runs of each command (default: 5)")
    options = parser.parse_args()
    os.environ["FIRESIDE_CLI"] = str(options.cli.resolve())

    print(HEADER)
    for count, make, operations in FOLDERS:
        folder = options.cache.resolve() / f"{count}-{make.__name__}"
        if not folder.exists():
            prepare(folder, count, make())
        for operation in operations:
            for row in compare(operation, folder, options.repeats):
                print("|", " | ".join([folder.name, operation.name, *row]), "|", flush=True)


if __name__ == "__main__":
    main()
