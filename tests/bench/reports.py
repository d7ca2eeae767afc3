# SPDX-License-Identifier: GPL-3.0-or-later
"""Inputs for wide.py: the formats that inputs.py and printed.py lack, and the awkward shapes."""

import itertools
import json
import marshal
import random
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from inputs import Input, Stack, function_names, java_source, wander

ROWS = 200_000
SAMPLES = 200_000
NAMES = [name.decode() for name in function_names()]

Writer = Callable[[float], Iterator[str]]


def text(name: str, format: str, writer: Writer) -> Input:
    return Input(name, format, lambda scale: (part.encode() for part in writer(scale)))


def stacks(scale: float) -> Iterator[Stack]:
    return itertools.islice(wander(30), round(SAMPLES * scale))


def rows(scale: float) -> list[tuple[str, int, float]]:
    """Distinct functions with their samples and percentage, costliest first."""
    counts = [1 + 100_000 // (i + 1) for i in range(round(ROWS * scale))]
    total = sum(counts)
    return [(f"{NAMES[i % len(NAMES)]}_{i}", n, 100 * n / total) for i, n in enumerate(counts)]


def spans(scale: float) -> Iterator[tuple[int, int, int, int]]:
    """The function, depth, start and end of each call."""
    running: list[tuple[int, int]] = []
    for time, stack in enumerate(itertools.chain(stacks(scale), [()])):
        while running and tuple(i for i, _ in running) != stack[: len(running)]:
            function, start = running.pop()
            yield function, len(running), start, time
        running += [(function, time) for function in stack[len(running) :]]


def opreport(scale: float) -> Iterator[str]:
    yield "samples  %        image name  symbol name\n"
    yield from (f"{n:<8} {share:8.4f} app         {name}\n" for name, n, share in rows(scale))


def perf_report(scale: float) -> Iterator[str]:
    yield "# Samples: 1M of event 'cycles'\n# Overhead  Samples  Shared Object  Symbol\n"
    yield from (f"  {share:6.2f}%  {n:7}  app  [.] {name}\n" for name, n, share in rows(scale))


def maqao(scale: float) -> Iterator[str]:
    yield "function_id;module;function_name;inc_time_p;inc_time_s;nb_threads;\n"
    for i, (name, n, share) in enumerate(rows(scale)):
        yield f"{i};app;{name};{share:.2f};{n / 100:.2f};1;\n"


def caliper(scale: float) -> Iterator[str]:
    rule = "-" * 60 + "\n"
    yield f"HP Caliper 5.5.0 Report Summary for Flat Profile\n\nFunction Summary\n{rule}"
    yield "% Total  Cumulat\n   IP     % of        IP\n"
    yield f"Samples   Total    Samples  Function              File\n{rule}"
    so_far = 0.0
    for name, n, share in rows(scale):
        so_far += share
        yield f"{share:6.2f}   {so_far:6.2f}  {n:8}  app::{name}  app.C\n"
    yield rule


def gprof(scale: float) -> Iterator[str]:
    names = [name for name, _, _ in rows(scale / 2)]
    yield "granularity: each sample hit covers 2 byte(s) for 0.01% of 100.00 seconds\n\n"
    yield "index % time    self  children    called     name\n"
    for i, name in enumerate(names, 1):
        arc = " " * 16 + "0.01    0.00       1/1           {} [{}]\n"
        yield arc.format(names[i // 2 - 1], i // 2) if i > 1 else " " * 49 + "<spontaneous>\n"
        yield f"[{i}]      0.0    0.01    0.00       1         {name} [{i}]\n"
        yield from (arc.format(names[j - 1], j) for j in (2 * i, 2 * i + 1) if j <= len(names))
        yield "-" * 47 + "\n"


def stack_counts(scale: float) -> Iterator[str]:
    for stack in stacks(scale):
        yield "@[\n" + "".join(f"    {NAMES[i]}+12\n" for i in reversed(stack)) + "]: 1\n"


def tooltip(function: int, samples: int, scale: float) -> str:
    return f"{NAMES[function]} ({samples:,} samples, {100 * samples / SAMPLES / scale:.2f}%)"


def flamegraph_text(scale: float) -> Iterator[str]:
    yield from (tooltip(i, end - start, scale) + "\n" for i, _, start, end in spans(scale))


def flamegraph_svg(scale: float) -> Iterator[str]:
    frame = '<g><title>{}</title><rect x="{}" y="{}" width="{}" height="15"/></g>\n'
    total = round(SAMPLES * scale)
    yield '<svg xmlns="http://www.w3.org/2000/svg"><!-- Flame graph stack visualization -->\n'
    yield frame.format(f"all ({total:,} samples, 100%)", 10, 2016, total)
    for i, depth, start, end in spans(scale):
        title = escape(tooltip(i, end - start, scale))
        yield frame.format(title, 10 + start, 2000 - 16 * depth, end - start)
    yield "</svg>\n"


def chrome_trace(scale: float) -> Iterator[str]:
    events = [
        {"ph": "X", "pid": 1, "tid": 1, "name": NAMES[i], "ts": start, "dur": end - start}
        for i, _, start, end in spans(scale)
    ]
    yield json.dumps({"traceEvents": events[::-1]})


def firefox(scale: float) -> Iterator[str]:
    ids: dict[tuple[int | None, int], int] = {}
    samples = []
    for time, stack in enumerate(stacks(scale)):
        node = None
        for function in stack:
            node = ids.setdefault((node, function), len(ids))
        samples.append([node, time])
    thread = {
        "name": "main",
        "samples": {"schema": {"stack": 0, "time": 1}, "data": samples},
        "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": list(ids)},
        "frameTable": {"schema": {"location": 0}, "data": [[i] for i in range(len(NAMES))]},
        "stringTable": NAMES,
    }
    yield json.dumps({"meta": {"version": 24, "interval": 1, "stackwalk": 1}, "threads": [thread]})


def pstats(scale: float) -> Iterator[bytes]:
    keys = [("app.py", i, name) for i, (name, _, _) in enumerate(rows(scale))]
    call = (1, 1, 0.001, 0.001)
    yield marshal.dumps({key: (*call, {keys[i // 2]: call}) for i, key in enumerate(keys)})


def sysprof(scale: float) -> Iterator[bytes]:
    def frame(kind: int, time: int, body: bytes) -> bytes:
        body += bytes(-len(body) % 8)
        return struct.pack("<HhiqB7x", 24 + len(body), 0, 7, time, kind) + body

    token = 0xE << 60  # marks the address of JIT code
    yield struct.pack("<IBB250x", 0xFDCA975E, 1, 1)
    for i, name in enumerate(NAMES):
        yield frame(7, 0, struct.pack("<IQ", 1, token + i + 1) + name.encode() + b"\0")
    for time, stack in enumerate(stacks(scale)):
        addresses = [token + i + 1 for i in reversed(stack)]
        yield frame(
            2, time * 10**6, struct.pack(f"<Hxxi{len(stack)}Q", len(stack), 7, *addresses)
        )


def recorded_jfr(scale: float) -> Iterator[bytes]:
    """The Java compiler at work. Recordings can be joined, so one is repeated."""
    option = (
        "-J-XX:StartFlightRecording=filename=out,settings=profile,jdk.ExecutionSample#period=1ms"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Work.java").write_text(java_source(200))
        subprocess.run(["javac", option, "Work.java"], cwd=folder, check=True, capture_output=True)
        yield Path(folder, "out").read_bytes() * max(1, round(50 * scale))


def many_functions(scale: float) -> Iterator[str]:
    yield from (f"main;group{i // 1000};f{i} {1 + i % 7}\n" for i in range(round(1e6 * scale)))


def many_children(scale: float) -> Iterator[str]:
    yield from (f"main;f{i} {1 + i % 7}\n" for i in range(round(1e6 * scale)))


def deep_stack(scale: float) -> Iterator[str]:
    frames = [f"f{i % 5000}" for i in range(min(round(1e5 * scale), 100_000))]
    yield from (";".join(frames[: len(frames) * part // 10]) + " 5\n" for part in range(1, 11))


def dense_cycles(scale: float) -> Iterator[str]:
    rng = random.Random(7)
    count = round(10_000 * scale)
    yield "events: Ir\n"
    for i in range(count):
        yield f"fn=f{i}\n1 1000\n"
        yield from (f"cfn=f{j}\ncalls=1 1\n1 500\n" for j in rng.choices(range(count), k=100))


def many_threads(scale: float) -> Iterator[str]:
    count = round(10_000 * scale)
    for i, stack in enumerate(stacks(scale)):
        yield f"worker 1/{2 + i % count} {i / 1000:.3f}: 1000 cycles:\n"
        yield "".join(f"\t1 f{function} (app)\n" for function in stack[::-3]) + "\n"


def one_line(scale: float) -> Iterator[str]:
    yield from (" ".join(line.split()) + " " for line in opreport(scale * 8))


REPORTS = [
    text("caliper.txt", "caliper", caliper),
    text("chrome-trace.json", "chrome-trace", chrome_trace),
    text("firefox.json", "firefox", firefox),
    text("flamegraph.svg", "flamegraph-svg", flamegraph_svg),
    text("flamegraph.txt", "flamegraph-text", flamegraph_text),
    text("gprof.txt", "gprof", gprof),
    text("maqao.csv", "maqao", maqao),
    text("opreport.txt", "opreport", opreport),
    text("perf-report.txt", "perf-report", perf_report),
    text("bpftrace.txt", "stack-counts", stack_counts),
    Input("generated.pstats", "pstats", pstats),
    Input("generated.syscap", "sysprof", sysprof),
    Input("recorded.jfr", "jfr", recorded_jfr, needs=("javac",)),
    text("many-functions", "folded", many_functions),
    text("many-children", "folded", many_children),
    text("deep-stack", "folded", deep_stack),
    text("dense-cycles", "callgrind", dense_cycles),
    text("many-threads", "perf-script", many_threads),
    text("one-line", "opreport", one_line),
]
