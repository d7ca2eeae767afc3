#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times every operation on every format and on the awkward shapes, at three sizes.

Prints a Markdown table for each size, in seconds, and then whatever grew faster than its input. A
dash is an operation that the evidence does not allow. With --window it times the window instead,
until it is idle in each view, on the current display.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import bench
from inputs import INPUTS
from printed import PRINTED
from reports import REPORTS

CLI = '"$FIRESIDE_CLI" '
CLI_WORK = {
    "load": CLI + 'info "$1"',
    "table": CLI + 'top "$1" --sort total',
    "tree": CLI + 'tree "$1" --inverted --depth 3 --min 0.1',
    "transform": CLI + 'top "$1" --collapse-recursion --hide _1',
    "compare": CLI + 'diff "$1" "$1"',
    "search, SVG": CLI + 'export "$1" --search "1$" -o out.svg',
    "timeline, PNG": CLI + 'export "$1" --view timeline -o out.png',
    "sandwich, PDF": CLI + 'export "$1" --view sandwich -o out.pdf',
    "call graph, SVG": CLI + 'export "$1" --view graph -o out.svg',
    "web page": CLI + 'export "$1" -o out.html',
    "save": CLI + 'export "$1" -o out.fireside',
    "add up": CLI + 'top "$1" "$1"',
    "trend": CLI + 'trend "$1" "$1" "$1"',
    "Markdown": CLI + 'export "$1" -o out.md',
    "CSV": CLI + 'export "$1" -o out.csv',
    "convert": CLI + 'convert "$1" --to pprof -o out',
    "thumbnail": CLI + 'thumbnail "$1" -o out.png',
}
WINDOW_WORK = {
    view: f'"$FIRESIDE" --view {view} "$1"'
    for view in ["flame", "timeline", "sandwich", "tree", "functions", "graph"]
} | {"compare": '"$FIRESIDE" --compare "$1" "$1"'}
QUIET = 0.3  # seconds for which the window must stay idle

# What the caches' misses may add to ten times the work.
SLACK = 2

Results = dict[tuple[str, str], tuple[int, bench.Measurement]]


def time_once(command: str, path: Path) -> bench.Measurement | None:
    if command.startswith(CLI):
        return bench.try_once(f"timeout 60 {command}", path)
    return bench.watch_once(command, path, QUIET) or sys.exit(f"{command} quit on {path}")


def print_table(files: list[Path], work: dict[str, str]) -> Results:
    results: Results = {}
    print("| Input |", " | ".join(work), "| Peak memory |\n|---|" + "--:|" * (len(work) + 1))
    for path in files:
        bench.warm_page_cache(path)
        row = {name: time_once(command, path) for name, command in work.items()}
        results |= {(path.name, name): (path.stat().st_size, it) for name, it in row.items() if it}
        peak = max((it.megabytes for it in row.values() if it), default=0)
        cells = [f"{it.seconds:.2f}" if it else "–" for it in row.values()]
        bench.print_row(path, [*cells, f"{peak:.0f} MB"])
    print()
    return results


def print_growth(smaller: Results, larger: Results) -> None:
    for key in sorted(smaller.keys() & larger.keys()):
        (size, before), (larger_size, after) = smaller[key], larger[key]
        growth = max(after.seconds / before.seconds, after.megabytes / before.megabytes)
        if growth > SLACK * larger_size / size:
            print(f"- {', '.join(key)}: {growth:.0f} times for {larger_size / size:.0f} of input")


def main() -> None:
    known = INPUTS + REPORTS + PRINTED
    inputs = [item for item in known if item.format not in ("compared", "timed")]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=bench.ROOT / "_build", help="the build folder")
    add("--cache", type=Path, default=bench.ROOT / "_build/bench", help="folder for the inputs")
    add("--scale", type=float, action="append", help="default: 0.01, 0.1 and 1")
    add("--input", action="append", choices=[item.name for item in inputs], help="default: all")
    add("--window", action="store_true")
    options = parser.parse_args()

    chosen = [item for item in inputs if item.name in (options.input or [item.name])]
    with tempfile.TemporaryDirectory() as data_home:
        bench.use_build(options.build.resolve(), data_home)
        earlier: Results = {}
        for scale in options.scale or [0.01, 0.1, 1]:
            files = [path for _, path in bench.prepare(chosen, options.cache.resolve(), scale)]
            results = print_table(files, WINDOW_WORK if options.window else CLI_WORK)
            print_growth(earlier, results)
            earlier = results


if __name__ == "__main__":
    main()
