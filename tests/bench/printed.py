# SPDX-License-Identifier: GPL-3.0-or-later
"""More inputs for wide.py: the formats that are a plain table, a call tree or a list of stacks."""

import itertools
import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from inputs import Stack
from reports import NAMES, Writer, rows, stacks, text

RULE = "-" * 11 + "+" + "-" * 55 + "\n"


class Node(NamedTuple):
    name: str
    depth: int
    parent: int  # -1 for the root
    left: int  # the samples that come before its own
    own: int
    total: int
    children: int


def tree(scale: float) -> list[Node]:
    """A call tree with one root, parents first."""
    own = Counter(stacks(scale / 2))
    total = Counter(s[:n] for s in own.elements() for n in range(1, len(s) + 1))
    children = Counter(path[:-1] for path in total)
    ids: dict[Stack, int] = {(): -1}
    nodes: list[Node] = []
    left = 0
    for path in sorted(total):
        ids[path] = len(nodes)
        place = len(path) - 1, ids[path[:-1]], left
        nodes.append(Node(NAMES[path[-1]], *place, own[path], total[path], children[path]))
        left += own[path]
    return nodes


def table(heading: str, row: str) -> Writer:
    """The heading may use {total}, and a row {i}, {name}, {n}, {ms} and {share}."""

    def write(scale: float) -> Iterator[str]:
        figures = rows(scale)
        yield heading.format(total=sum(n for _, n, _ in figures))
        for i, (name, n, share) in enumerate(figures):
            yield row.format(i=i, name=name, n=n, ms=n / 1000, share=share)

    return write


def indented(heading: str, row: str) -> Writer:
    """The heading may use {total}, and a row a Node's fields, {i}, {indent} and {share}."""

    def write(scale: float) -> Iterator[str]:
        nodes = tree(scale)
        yield heading.format(total=nodes[0].total)
        for i, node in enumerate(nodes):
            share = 100 * node.total / nodes[0].total
            yield row.format(i=i, indent=" " * node.depth, share=share, **node._asdict())

    return write


def listed(heading: str, opening: str, frame: str, closing: str) -> Writer:
    """Each stack has its leaf first."""

    def write(scale: float) -> Iterator[str]:
        frames = [frame.format(name) for name in NAMES]
        yield heading
        for stack in stacks(scale / 10):
            yield opening + "".join(frames[i] for i in reversed(stack)).lstrip() + closing

    return write


def dumped(make: Callable[[float], object]) -> Writer:
    return lambda scale: iter([json.dumps(make(scale))])


def async_profiler(scale: float) -> Iterator[str]:
    yield "<canvas id='canvas'></canvas>\n<script>\nconst levels = Array(64);\n"
    yield from (f"f({it.depth},{it.left},{it.total},3,'{it.name}')\n" for it in tree(scale))
    yield "render();\n</script>\n"


def cali(scale: float) -> object:
    nodes = tree(scale)
    return {
        "columns": ["mpi.rank", "time", "path"],
        "column_metadata": [{"is_value": True}, {"is_value": True}, {"is_value": False}],
        "data": [[rank, it.own / 1000, i] for rank in range(4) for i, it in enumerate(nodes)],
        "nodes": [{"label": it.name} | ({"parent": it.parent} if it.depth else {}) for it in nodes],
    }


def dhat(scale: float) -> object:
    points = [
        {"tb": 64, "tbk": 1, "fs": [i + 1 for i in stack[::-1]]} for stack in stacks(scale / 2)
    ]
    frames = [f"0x{i:X}: {name} (app.cc:{i})" for i, name in enumerate(NAMES, 1)]
    return {"dhatFileVersion": 2, "mode": "heap", "pps": points, "ftbl": ["[root]", *frames]}


def stackprof(scale: float) -> object:
    raw = [[len(stack), *stack, 1] for stack in stacks(scale / 2)]
    return {
        "mode": "wall",
        "samples": len(raw),
        "missed_samples": 0,
        "frames": {i: {"name": name, "file": "app.rb"} for i, name in enumerate(NAMES)},
        "raw": list(itertools.chain.from_iterable(raw)),
        "raw_timestamp_deltas": [1000] * len(raw),
    }


def xhprof(scale: float) -> object:
    """Each function calls two of the later ones."""
    names = ["main()"] + [name for name, _, _ in rows(scale)]
    arcs = {
        f"{names[i // 2]}==>{name}": {"ct": 1, "wt": 3 ** (20 - i.bit_length())}
        for i, name in enumerate(names[1:], 1)
    }
    return {"main()": {"ct": 1, "wt": 3**20}} | arcs


def tau(scale: float) -> Iterator[str]:
    functions = rows(scale)
    yield f"{len(functions)} templated_functions_MULTI_TIME\n"
    yield "# Name Calls Subrs Excl Incl ProfileCalls #\n"
    yield from (f'"{name}" 1 0 {n} {n} 0 GROUP="TAU_USER"\n' for name, n, _ in functions)
    yield "0 aggregates\n"


def xctrace(scale: float) -> Iterator[str]:
    seen: set[int] = set()

    def frame(i: int) -> str:
        if i in seen:
            return f'<frame ref="{i + 3}"/>'
        seen.add(i)
        return f'<frame id="{i + 3}" name={quoteattr(NAMES[i])}/>'

    shared = '<thread id="1" fmt="Main Thread"/><weight id="2">1000000</weight>'
    yield '<?xml version="1.0"?>\n<trace-query-result><node><schema name="time-profile"/>\n'
    for time, stack in enumerate(stacks(scale / 8)):
        yield f"<row><sample-time>{time * 10**6}</sample-time>{shared}"
        yield f"<backtrace>{''.join(map(frame, reversed(stack)))}</backtrace></row>\n"
        shared = '<thread ref="1"/><weight ref="2"/>'
    yield "</node></trace-query-result>\n"


annotate = table(
    "-" * 80 + "\n{total:,} (100.0%)  PROGRAM TOTALS\n\n" + "-" * 80 + "\nIr  file:function\n",
    "{n:,} ({share:5.2f}%)  app.cc:{name} [/bin/app]\n",
)
nvprof = table(
    "==7== Profiling result:\nType  Time(%)  Time  Calls  Avg  Min  Max  Name\n",
    "GPU activities:  {share:.2f}%  {n}us  1  {n}us  {n}us  {n}us  {name}\n",
)
pprof_top = table(
    "Showing nodes accounting for {total}ms, 100% of {total}ms total\nflat flat% sum% cum cum%\n",
    "{n:8}ms {share:5.2f}% 100% {n:8}ms {share:5.2f}%  {name}\n",
)
pstats_text = table(
    "   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n",
    "        1 {ms:8.3f} {ms:8.3f} {ms:8.3f} {ms:8.3f} app.py:{i}({name})\n",
)
v8_ticks = table(
    "Statistical profiling result from v8.log, ({total} ticks, 0 unaccounted, 0 excluded).\n\n"
    " [JavaScript]:\n   ticks  total  nonlib   name\n",
    "{n:7} {share:6.1f}% {share:6.1f}%  JS: *{name} /src/app.js:{i}:17\n",
)
ghc = indented(
    "Time and Allocation Profiling Report\n"
    "total time = 1.00 secs ({total} ticks @ 1000 us, 1 processor)\n\n"
    "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n\n",
    "{indent}{name} Main Main.hs:3:1-9 {i} 1 0.0 0.0 {share:.1f} {share:.1f} {own} {own}\n",
)
instruments = indented(
    "Weight\tSelf Weight\t\tSymbol Name\n",
    "{total}.00 ms {share:6.1f}%\t{own}.00 ms\t \t{indent}{name}\n",
)
macos_sample = indented(
    "Analysis of sampling app (pid 7) every 1 millisecond\n\nCall graph:\n    {total} Thread_21\n",
    "      {indent}{indent}{total} {name}  (in app) + 4  [0x1004]\n",
)
massif = indented(
    "desc: (none)\ncmd: app\ntime_unit: i\nsnapshot=0\ntime=5\nmem_heap_B={total}\n"
    "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\nn1: {total} (heap allocation functions)\n",
    " {indent}n{children}: {total} 0x1004: {name} (app.cc:12)\n",
)
visual_studio = indented(
    "Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name,\n",
    '{depth},"{name}","{total:,}",{own},"app.exe",\n',
)
vtune = indented(
    "Function Stack\tCPU Time:Total\tCPU Time:Self\tModule\n",
    "{indent}{name}\t{share:.1f}%\t{own}.000s\tapp\n",
)

PRINTED = [
    text("async-profiler.html", "async-profiler-html", async_profiler),
    text("cali.json", "cali-json", dumped(cali)),
    text("callgrind-annotate.txt", "callgrind-annotate", annotate),
    text("dhat.json", "dhat", dumped(dhat)),
    text("ghc.prof", "ghc-prof", ghc),
    text("instruments.txt", "instruments-text", instruments),
    text("macos-sample.txt", "macos-sample", macos_sample),
    text("massif.out", "massif", massif),
    text("nvprof.txt", "nvidia-summary", nvprof),
    text("pprof-top.txt", "pprof-text", pprof_top),
    text(
        "pprof-traces.txt",
        "pprof-text",
        listed("Type: cpu\n" + RULE, "      10ms   ", " " * 13 + "{}\n", RULE),
    ),
    text("pstats.txt", "pstats-text", pstats_text),
    text("Rprof.out", "rprof", listed("sample.interval=10000\n", "", '"{}" ', "\n")),
    text("stackprof.json", "stackprof", dumped(stackprof)),
    text("profile.0.0.0", "tau", tau),
    text("v8-ticks.txt", "v8-prof-text", v8_ticks),
    text("visual-studio.csv", "visual-studio", visual_studio),
    text("vtune.tsv", "vtune", vtune),
    text("xctrace.xml", "xctrace", xctrace),
    text("xhprof.json", "xhprof", dumped(xhprof)),
]
