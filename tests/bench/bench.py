#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Times Fireside against its peers and its goals on large inputs, and prints Markdown tables.

The inputs are made on first use and kept. The group "bench" of build-aux/packages lists the tools;
inferno and FlameGraph's stackcollapse-perf.pl take part if they are on PATH. wide.py times every
format and operation, without peers, and many.py times folders of many runs.

With --window it times the window instead of fireside-cli, on the current display:
    meson compile -C _build bench-programs
    xvfb-run -a -s "-screen 0 1280x800x24" dbus-run-session tests/bench/bench.py --window _build
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from shutil import which

import viewers
from inputs import INPUTS, Input

ROOT = Path(__file__).resolve().parents[2]
DEBIAN_FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf"
PATIENCE = 10  # seconds after which a command is not repeated
QUIET = 3  # seconds for which a window must stay idle; GTK fades its scrollbars after two


@dataclass(frozen=True)
class Peer:
    name: str
    command: str  # a shell pipeline that reads the file "$1"
    speed_goal: float | None = None  # the least ratio of its wall time to ours
    memory_goal: float | None = None  # the least ratio of its peak memory to ours

    def is_installed(self) -> bool:
        if self is SPEEDSCOPE:
            return "SPEEDSCOPE" in os.environ
        return all(which(stage.split()[0]) for stage in self.command.split("|"))


@dataclass(frozen=True)
class Operation:
    name: str
    format: str
    arguments: str
    peers: list[Peer]
    program: str = "fireside-cli"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float


TO_SVG = 'export "$1" -o out.svg'


def perf_script_to_svg(format: str, times_wc: float, inferno_goal: float) -> Operation:
    peers = [
        Peer("wc -l", 'wc -l "$1"', 1 / times_wc),
        Peer("inferno", 'inferno-collapse-perf "$1" | inferno-flamegraph', inferno_goal, 4),
        Peer("FlameGraph", 'stackcollapse-perf.pl "$1" | flamegraph.pl'),
    ]
    return Operation("to SVG", format, TO_SVG, peers)


# The goals against wc and flamegraph.pl stand in for those against inferno where it is absent.
OPERATIONS = [
    perf_script_to_svg("perf-script", 4.5, 12),
    perf_script_to_svg("scattered", 6, 6),
    Operation(
        "to SVG",
        "folded",
        TO_SVG,
        [
            Peer("wc -l", 'wc -l "$1"'),
            Peer("inferno", 'inferno-flamegraph "$1"', 3.5),
            Peer("flamegraph.pl", 'flamegraph.pl "$1"', 70),
        ],
    ),
    Operation(
        "to table",
        "perf-data",
        'top "$1"',
        [Peer("perf report", 'perf report -i "$1" --stdio --children -g none', 12)],
    ),
    Operation(
        "to table",
        "perf-data-dwarf",
        'top "$1"',
        [Peer("perf report", 'perf report -i "$1" --stdio --children -g none --no-inline', 8)],
    ),
    Operation(
        "instructions",
        "long-function",
        'asm "$1" work',
        [Peer("perf annotate", 'perf annotate -i "$1" --stdio work', 2)],
    ),
    Operation(
        "to table", "heaptrack", 'top "$1"', [Peer("heaptrack_print", 'heaptrack_print "$1"', 5)]
    ),
    Operation("to table", "pprof", 'top "$1"', [Peer("pprof", 'go tool pprof -top "$1"', 12)]),
    Operation(
        "to call graph",
        "pprof",
        'export --view graph -o - "$1"',
        [Peer("pprof", 'go tool pprof -svg -output /dev/stdout "$1"', 6)],
    ),
]

SMALL_REPORT = ROOT / "tests/fixtures/views/shop.perf"
SPEEDSCOPE = Peer("speedscope", "speedscope", 15)

OPEN_LARGE = [
    Operation("window idle", format, '"$1"', [peer], "fireside")
    for format, peer in {
        "perf-script": SPEEDSCOPE,
        "cpuprofile": SPEEDSCOPE,
        "speedscope": SPEEDSCOPE,
        "perf-data": Peer("Hotspot", 'hotspot "$1"', 10),
        "callgrind": Peer("KCachegrind", 'kcachegrind "$1"', 5),
    }.items()
]
OPEN_SMALL = Operation(
    "window idle", "perf-script", '"$1"', [Peer("bare window", "bare-window", 1 / 1.5)], "fireside"
)

# The inputs that bench-window works: what it searches for, and the metric it changes to, if any.
WINDOW_WORK = {
    "large-tree.folded": ["parse", ""],
    "million.cpuprofile": ["parse", "samples"],
}
WINDOW_GOALS = {"frame": 8, "stall": 33, "result": 100}  # in milliseconds, at most
COMPARISON_GOAL = 200  # in milliseconds, at most
INSTRUCTIONS_GOAL = 50  # in milliseconds, at most

WINDOW_HEADER = """\
| Input | Work | Whole frame | Longest stall | Result | Painted | Goals missed |
|---|---|--:|--:|--:|--:|---|"""

HEADER = """\
| Input | Work | Program | Wall time | Peak memory | Time ÷ ours | Memory ÷ ours | Goal |
|---|---|---|--:|--:|--:|--:|---|"""


def say(message: str) -> None:
    print(message, file=sys.stderr)


def try_once(command: str, path: Path) -> Measurement | None:
    """None if Fireside refuses."""
    # GNU time reads the memory: a child of this process would start from Python's own peak.
    meter = ["time", "--format=%M", "--output=peak"]
    shell = ["bash", "-o", "pipefail", "-c", command, "bash", str(path)]
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "stdout"), "wb") as output:
        start = time.monotonic()
        done = subprocess.run(meter + shell, cwd=folder, stdout=output, stderr=subprocess.PIPE)
        seconds = time.monotonic() - start
        if done.returncode == 2 and b"fireside-cli: " in done.stderr:
            return None
        if done.returncode != 0:
            sys.exit(f"{command} failed on {path}:\n{done.stderr.decode(errors='replace')}")
        return Measurement(seconds, int(Path(folder, "peak").read_text()) * 1024 / 1e6)


def watch_once(command: str, path: Path, quiet: float = QUIET) -> Measurement | None:
    """None if the program quits."""
    if command == SPEEDSCOPE.command:
        with viewers.serve_speedscope(path) as browser:
            figures = viewers.watch(browser, quiet)
    else:
        words = [os.path.expandvars(word) for word in shlex.split(command)]
        figures = viewers.watch([str(path) if word == "$1" else word for word in words], quiet)
    return Measurement(*figures) if figures else None


def measure(
    commands: list[str],
    path: Path,
    repeats: int,
    once: Callable[[str, Path], Measurement | None] = try_once,
) -> dict[str, Measurement]:
    """The commands take turns, so that the machine's drift falls on all alike."""
    all_runs: dict[str, list[Measurement]] = {command: [] for command in commands}
    for _ in range(repeats):
        for command, runs in all_runs.items():
            if sum(run.seconds for run in runs) < PATIENCE:
                runs.append(once(command, path) or sys.exit(f"{command} refused {path}"))
    return {
        command: Measurement(
            statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs)
        )
        for command, runs in all_runs.items()
    }


def warm_page_cache(path: Path) -> None:
    for each in path.iterdir() if path.is_dir() else [path]:
        with each.open("rb") as file:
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
    variable = operation.program.upper().replace("-", "_")
    command = f'"${variable}" {operation.arguments}'
    commands = [command, *(peer.command for peer in operation.peers if peer.is_installed())]
    if operation.program == "fireside":
        # An idle window could be one that shows an error.
        try_once(f"{command} --quit-after-draw", path)
        measured = measure(commands, path, repeats, watch_once)
    else:
        measured = measure(commands, path, repeats)
    ours = measured[command]
    yield [f"**{operation.program}**", *figures(ours), "", "", ""]
    for peer in operation.peers:
        if theirs := measured.get(peer.command):
            yield [peer.name, *figures(theirs), *against_goals(peer, theirs, ours)]
        else:
            yield [peer.name, *"––––", "not installed"]


def work_window(
    command: list[str | Path], repeats: int, goals: dict[str, int] = WINDOW_GOALS
) -> Iterator[list[str]]:
    """The window's rows for what a program times, from the column "Work" on."""
    works: dict[str, dict[str, list[float]]] = {}
    for _ in range(repeats):
        output = subprocess.check_output(command, text=True)
        for work, what, milliseconds in (line.split("\t") for line in output.splitlines()):
            works.setdefault(work, {}).setdefault(what, []).append(float(milliseconds))

    for work, runs in works.items():
        times = {what: statistics.median(all_times) for what, all_times in runs.items()}
        cells = [
            f"{times[what]:.1f} ms" if what in times else ""
            for what in ["frame", "stall", "result", "painted"]
        ]
        missed = [
            f"**{what} ≤ {goal} ms**"
            for what, goal in goals.items()
            if what in times and times[what] > goal
        ]
        yield [work, *cells, "; ".join(missed)]


def time_program(command: list[str | Path], repeats: int) -> float:
    """The median of the milliseconds that it prints."""
    return statistics.median(float(subprocess.check_output(command)) for _ in range(repeats))


def compare_runs(paths: list[Path], repeats: int) -> list[str]:
    """The window's row for a comparison of loaded runs, from the column "Work" on."""
    result = time_program(["bench-compare", *paths], repeats)
    missed = f"**result ≤ {COMPARISON_GOAL} ms**" if result > COMPARISON_GOAL else ""
    return [f"compare with {paths[1].name}", "", "", f"{result:.1f} ms", "", missed]


def print_row(path: Path, cells: list[str]) -> None:
    size = path.stat().st_size
    amount = f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
    print("|", " | ".join([f"{path.name}, {amount}", *cells]), "|", flush=True)


def print_comparisons(jobs: list[tuple[Operation, Path]], repeats: int) -> None:
    print(HEADER)
    for operation, path in jobs:
        for row in compare(operation, path, repeats):
            print_row(path, [operation.name, *row])


def pair(
    operations: list[Operation], files: list[tuple[str, Path]]
) -> list[tuple[Operation, Path]]:
    return [(item, path) for kind, path in files for item in operations if item.format == kind]


def use_build(build: Path, data_home: str) -> None:
    os.environ["FIRESIDE"] = str(build / "src/ui/fireside")
    os.environ["FIRESIDE_CLI"] = str(build / "src/cli/fireside-cli")
    os.environ["GSETTINGS_SCHEMA_DIR"] = str(build / "src/ui")
    os.environ["PATH"] += os.pathsep + str(build / "tests/bench")
    # The user's settings and recent files are to stay as they are.
    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = data_home


def time_window(build: Path, files: list[tuple[str, Path]], repeats: int) -> None:
    with tempfile.TemporaryDirectory() as data_home:
        use_build(build, data_home)
        print(WINDOW_HEADER)
        for path in (path for _, path in files if path.name in WINDOW_WORK):
            warm_page_cache(path)
            for row in work_window(["bench-window", path, *WINDOW_WORK[path.name]], repeats):
                print_row(path, row)
        for row in work_window(["bench-timeline"], repeats):
            print("|", " | ".join(["10 million events", *row]), "|", flush=True)
        for path in (path for kind, path in files if kind == "long-function"):
            command: list[str | Path] = [
                "bench-instructions",
                path,
                "__libc_start_call_main",
                "work",
            ]
            for row in work_window(command, repeats, {"result": INSTRUCTIONS_GOAL}):
                print_row(path, row)
        compared = [path for kind, path in files if kind == "compared"]
        if len(compared) == 2:
            print_row(compared[0], compare_runs(compared, repeats))
        print("\nMedians. The time per frame is that of each run's slowest frame.\n")
        print_comparisons([(OPEN_SMALL, SMALL_REPORT), *pair(OPEN_LARGE, files)], repeats)


def prepare(inputs: list[Input], cache: Path, scale: float) -> Iterator[tuple[str, Path]]:
    """The format and path of each input that is in the cache or can be made."""
    for item in inputs:
        path = item.path(cache, scale)
        if not path.exists():
            if not all(map(which, item.needs)):
                say(f"Leaving out {item.name}, which needs {' and '.join(item.needs)}")
                continue
            say(f"Making {path}")
            item.write(path, scale)
        yield item.format, path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cli", type=Path, default=ROOT / "_build/src/cli/fireside-cli", help="program to time")
    add("--window", type=Path, metavar="BUILD", help="time the window of this build folder")
    add("--cache", type=Path, default=ROOT / "_build/bench", help="folder for the inputs")
    add("--scale", type=float, default=1, help="size of the inputs; the goals are for 1 (2.6 GB)")
    add("--repeats", type=int, default=5, help="runs of each command (default: 5)")
    add("--input", action="append", choices=[item.name for item in INPUTS], help="default: all")
    add("--make-only", action="store_true", help="make the inputs and time nothing")
    options = parser.parse_args()
    if options.scale <= 0 or options.repeats <= 0:
        parser.error("--scale and --repeats must be above zero")
    if options.window:
        if not (options.window / "tests/bench/bench-window").is_file():
            parser.error(f"build the target bench-programs in {options.window} first")
    elif not options.make_only and not options.cli.is_file():
        parser.error(f"{options.cli} is not there: build it, or name another with --cli")
    return options


def main() -> None:
    options = parse_arguments()
    os.environ["PATH"] += os.pathsep + DEBIAN_FLAMEGRAPH
    os.environ["FIRESIDE_CLI"] = str(options.cli.resolve())
    inputs = [item for item in INPUTS if item.name in (options.input or [item.name])]
    files = list(prepare(inputs, options.cache.resolve(), options.scale))
    if options.make_only:
        return

    if options.window:
        time_window(options.window.resolve(), files, options.repeats)
    else:
        print_comparisons(pair(OPERATIONS, files), options.repeats)
    print(
        f"\nScale {options.scale:g}, {len(os.sched_getaffinity(0))} cores, warm page cache."
        f" Wall time includes start-up and is the median of {options.repeats} runs, or of as many"
        f" as begin within {PATIENCE} s. A pipeline's memory is that of its largest process."
    )


if __name__ == "__main__":
    main()
