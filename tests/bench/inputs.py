# SPDX-License-Identifier: GPL-3.0-or-later
"""The benchmark's inputs. A maker yields the records of one file, given a scale: 1 is full size."""

import gzip
import itertools
import json
import math
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

PERF_SCRIPT_BYTES = 750_000_000
SCATTERED_BYTES = 500_000_000
SCATTERED_STACKS = 100_000
SCATTERED_FUNCTIONS = 25_000
FOLDED_BYTES = 350_000_000
TREE_NODES = 1_000_000
COMPARED_NODES = 500_000
CPUPROFILE_NODES = 680_000
SPEEDSCOPE_SAMPLES = 170_000
PPROF_STACKS = 103_000
FUNCTIONS = 20_000

Stack = tuple[int, ...]  # indices of functions, root first


@dataclass(frozen=True)
class Input:
    name: str
    format: str
    make: Callable[[float], Iterable[bytes]]
    needs: tuple[str, ...] = ()  # programs that the maker runs

    def path(self, cache: Path, scale: float) -> Path:
        return cache / f"scale-{scale:g}" / self.name

    def write(self, path: Path, scale: float) -> None:
        """An interrupted run leaves nothing under the final name."""
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as file:
            file.writelines(self.make(scale))
        partial.rename(path)


def up_to(size: float, records: Iterable[bytes]) -> Iterator[bytes]:
    for record in records:
        yield record
        size -= len(record)
        if size <= 0:
            return


def java_source(classes: int) -> str:
    """Nested generic calls and lambdas, which drive the compiler into deep recursion."""
    lines = ["import java.util.*;", "import java.util.stream.*;"]
    for number in range(classes):
        expression = f"words.size() + {number}"
        for level in range(1 + number % 4):
            expression = (
                f"words.stream().map(w{level} -> w{level}.length() + {expression})"
                ".collect(Collectors.toList()).size()"
            )
        lines.append(f"class C{number} {{ int f(List<String> words) {{ return {expression}; }} }}")
    return "\n".join(lines)


def record_javac() -> list[bytes]:
    """The samples of one run of the Java compiler: JIT code, the JVM's C++ and the kernel."""
    javac = (
        "echo $$ >pid; exec javac -J-XX:+PreserveFramePointer -J-XX:+UnlockDiagnosticVMOptions"
        " -J-XX:+DumpPerfMapAtExit Work.java"
    )
    record = "perf record --quiet --no-buildid-cache -e cpu-clock -F 10000 -g -o perf.data".split()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Work.java").write_text(java_source(600))
        subprocess.run([*record, "sh", "-c", javac], cwd=folder, check=True)
        text = subprocess.check_output(["perf", "script", "--no-inline"], cwd=folder)
        # The JVM and perf agree on this place for the names of JIT code.
        Path(f"/tmp/perf-{int(Path(folder, 'pid').read_text())}.map").unlink()
    samples = [sample + b"\n\n" for sample in text.split(b"\n\n") if sample]
    if not samples:
        raise RuntimeError("perf recorded no samples")
    return samples


def recorded_perf_script(scale: float) -> Iterator[bytes]:
    samples = (sample for _ in itertools.count() for sample in record_javac())
    return up_to(PERF_SCRIPT_BYTES * scale, samples)


def function_names(count: int = FUNCTIONS) -> list[bytes]:
    rng = random.Random(1)
    words = "buffer cache index layout node parse query render scan table token value".split()
    names = []
    for number in range(count):
        space, kind, verb, argument = rng.choices(words, k=4)
        template = f"<std::vector<{argument}, std::allocator<{argument}> > >" * (number % 5 == 0)
        names.append(f"{space}::{kind.title()}{template}::{verb}_{number}".encode())
    return names


def wander(depth: int) -> Iterator[Stack]:
    """Stacks of a program that runs for ever, about `depth` frames deep.

    Each function has a few callees, of which some are hot. From one sample to the next the program
    mostly returns from a few frames, and now and then from many.
    """
    rng = random.Random(2)
    callees = [rng.choices(range(FUNCTIONS), k=8) for _ in range(FUNCTIONS)]
    stack = [0]
    while True:
        returns = rng.randrange(len(stack)) if rng.random() < 0.05 else int(rng.expovariate(0.4))
        del stack[max(1, len(stack) - returns) :]
        target = max(len(stack), int(rng.gauss(depth, depth / 10)))
        while len(stack) < target:
            stack.append(callees[stack[-1]][min(7, int(rng.expovariate(1.5)))])
        yield tuple(stack)
        if len(stack) > depth:
            stack.pop()


def generated_perf_script(scale: float) -> Iterator[bytes]:
    frames = [
        b"\t%16x %s+0x%x (/usr/lib/libpart%d.so)\n" % (0x1000 + 256 * i, name, i % 200, i % 12)
        for i, name in enumerate(function_names())
    ]

    def sample(number: int, stack: Stack) -> bytes:
        thread = number // 50 % 8
        time = 1000 + number / 4000
        header = b"worker-%d %d %.6f:     250000 cpu-clock: \n" % (thread, 4000 + thread, time)
        return header + b"".join(frames[i] for i in reversed(stack)) + b"\n"

    return up_to(PERF_SCRIPT_BYTES * scale, itertools.starmap(sample, enumerate(wander(40))))


def scattered_perf_script(scale: float) -> Iterator[bytes]:
    """A busy server, whose samples come from many stacks in no order and so share little.

    Each stack branches off an earlier one. A function calls from a few places, and is interrupted
    at any of its instructions.
    """
    rng = random.Random(6)
    names = function_names(SCATTERED_FUNCTIONS)

    def frame(function: int, offset: int) -> bytes:
        fields = (0x1000 + 1024 * function + offset, names[function], offset, function % 12)
        return b"\t%16x %s+0x%x (/usr/lib/libpart%d.so)\n" % fields

    stacks: list[Stack] = [(0,)]
    while len(stacks) <= SCATTERED_STACKS * scale:
        trunk = rng.choice(stacks)[: rng.randrange(4, 36)]
        stacks.append(trunk + tuple(rng.choices(range(len(names)), k=rng.randrange(1, 12))))
    callers = [
        b"".join(frame(caller, 20 + callee % 4 * 57) for callee, caller in itertools.pairwise(s))
        for s in (stack[::-1] for stack in stacks)
    ]

    def sample(number: int) -> bytes:
        thread, chosen = rng.randrange(32), rng.randrange(1, len(stacks))
        time = 1000 + number / 4000
        header = b"worker-%d %d %.6f:     250000 cpu-clock: \n" % (thread, 4000 + thread, time)
        leaf = frame(stacks[chosen][-1], 4 * int(rng.expovariate(0.2)))
        return header + leaf + callers[chosen] + b"\n"

    return up_to(SCATTERED_BYTES * scale, map(sample, itertools.count()))


def fold(stacks: Iterable[Stack]) -> Iterator[bytes]:
    """One line for each distinct stack, with a long-tailed count."""
    rng = random.Random(3)
    names = function_names()
    seen: set[Stack] = set()
    for stack in stacks:
        if stack not in seen:
            seen.add(stack)
            yield b"%s %d\n" % (b";".join(names[i] for i in stack), rng.paretovariate(1.5))


def sorted_folded(scale: float) -> list[bytes]:
    return sorted(up_to(FOLDED_BYTES * scale, fold(wander(40))))


def shuffled_folded(scale: float) -> list[bytes]:
    lines = sorted_folded(scale)
    random.Random(4).shuffle(lines)
    return lines


def up_to_nodes(count: int, stacks: Iterable[Stack]) -> Iterator[Stack]:
    """Stacks whose call tree has exactly `count` nodes."""
    nodes: dict[tuple[int, int], int] = {}
    for stack in stacks:
        node = -1
        for depth, function in enumerate(stack, 1):
            node = nodes.setdefault((node, function), len(nodes))
            if len(nodes) >= count:
                yield stack[:depth]
                return
        yield stack


def large_tree(scale: float) -> list[bytes]:
    return sorted(fold(up_to_nodes(round(TREE_NODES * scale), wander(20))))


def compared_tree(skipped: int, scale: float) -> list[bytes]:
    """A run of the same program for each number of stacks that are skipped at its start."""
    stacks = itertools.islice(wander(20), round(skipped * scale), None)
    return sorted(fold(up_to_nodes(round(COMPARED_NODES * scale), stacks)))


def cpuprofile(scale: float, repeats: int = 1) -> Iterator[bytes]:
    names = [name.decode() for name in function_names()]
    ids = {(0, -1): 1}
    children: dict[int, list[int]] = {1: []}
    samples = []
    for stack in up_to_nodes(round(CPUPROFILE_NODES * scale), wander(30)):
        node = 1
        for function in stack:
            parent, node = node, ids.setdefault((node, function), len(ids) + 1)
            if node not in children:
                children[node] = []
                children[parent].append(node)
        samples.append(node)
    samples *= repeats

    def frame(i: int) -> dict[str, object]:
        place = {"scriptId": "1", "url": f"file:///app/{i % 90}.js", "lineNumber": i}
        return {"functionName": names[i] if i >= 0 else "(root)", **place, "columnNumber": 9}

    nodes = [
        {"id": node, "callFrame": frame(function), "hitCount": 0, "children": children[node]}
        for (_, function), node in ids.items()
    ]
    times = {"startTime": 0, "endTime": 1000 * len(samples), "timeDeltas": [1000] * len(samples)}
    yield json.dumps({"nodes": nodes, "samples": samples, **times}, separators=(",", ":")).encode()


def speedscope(scale: float) -> Iterator[bytes]:
    samples = list(itertools.islice(wander(40), round(SPEEDSCOPE_SAMPLES * scale)))
    times: dict[str, object] = {"unit": "milliseconds", "startValue": 0, "endValue": len(samples)}
    profile: dict[str, object] = {"type": "sampled", "name": "main", **times, "samples": samples}
    document: dict[str, object] = {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": name.decode()} for name in function_names()]},
        "profiles": [profile | {"weights": [1] * len(samples)}],
    }
    yield json.dumps(document, separators=(",", ":")).encode()


def encode_pprof(stacks: list[Stack], names: dict[int, bytes]) -> bytes:
    """A profile of the functions in `names`, with one sample for each of the stacks."""

    def varint(number: int) -> bytes:
        return (
            bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
        )

    def field(key: int, value: bytes) -> bytes:
        return varint(key << 3 | 2) + varint(len(value)) + value

    ids = {function: varint(i + 1) for i, function in enumerate(names)}
    parts = [field(1, b"\x08\x01\x10\x02")]
    parts += [field(2, field(1, b"".join(ids[i] for i in s[::-1])) + b"\x10\x01") for s in stacks]
    for i, id in enumerate(ids.values()):
        parts.append(field(4, b"\x08" + id + field(4, b"\x08" + id + b"\x10\x07")))
        parts.append(field(5, b"\x08" + id + b"\x10" + varint(i + 3)))
    parts += [field(6, text) for text in [b"", b"samples", b"count", *names.values()]]
    return gzip.compress(b"".join(parts), 6)


def pprof(scale: float) -> Iterator[bytes]:
    stacks = dict.fromkeys(itertools.islice(wander(40), round(20 * PPROF_STACKS * scale)))
    chosen = random.Random(5).sample(list(stacks), round(PPROF_STACKS * scale))
    yield encode_pprof(chosen, dict(enumerate(function_names())))


def recorded_callgrind(scale: float) -> Iterator[bytes]:
    """The C++ compiler at work. Its size goes by how many callers are told apart."""
    callgrind = "valgrind -q --tool=callgrind --dump-instr=yes --callgrind-out-file=out".split()
    compiler = subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip()
    source = (
        "#include <map>\n#include <string>\nint f() { return std::map<std::string, int>()[{}]; }"
    )
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            "g++ -E -x c++ - -o work.ii".split(), input=source.encode(), cwd=folder, check=True
        )
        callers = f"--separate-callers={max(0, round(3 + 3 * math.log10(scale)))}"
        subprocess.run(
            [*callgrind, callers, compiler, "-quiet", "-O2", "work.ii"], cwd=folder, check=True
        )
        yield Path(folder, "out").read_bytes()


def recorded_perf_data(scale: float) -> Iterator[bytes]:
    """The example program, over and over. It stays in the cache, since its symbols are needed."""
    program = Path(__file__).resolve().parents[2] / "_build/bench/workshop"
    source = program.parents[2] / "data/example/workshop.cpp"
    program.parent.mkdir(parents=True, exist_ok=True)
    if not program.exists():
        flags = "-std=c++20 -g -O1 -fno-inline -fno-omit-frame-pointer -pthread".split()
        subprocess.run(["g++", *flags, "-o", program, source], check=True)
    record = "perf record --quiet --no-buildid-cache -e cpu-clock -F 20000 -g -o perf.data".split()
    loop = f'for i in $(seq {max(1, round(8 * scale))}); do "$0"; done >/dev/null'
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*record, "sh", "-c", loop, program], cwd=folder, check=True)
        yield Path(folder, "perf.data").read_bytes()


def unwound_perf_data(scale: float) -> Iterator[bytes]:
    """The C++ compiler, which has no frame pointers, at work on the example program."""
    source = Path(__file__).resolve().parents[2] / "data/example/workshop.cpp"
    record = "perf record --quiet --no-buildid-cache -e cpu-clock -F 4000 --call-graph dwarf"
    build = 'g++ -std=c++20 -g -O$((i % 4)) -c "$0"'
    loop = f"for i in $(seq {max(1, round(3 * scale))}); do {build}; done"
    with tempfile.TemporaryDirectory() as folder:
        command = [*record.split(), "-o", "perf.data", "sh", "-c", loop, str(source)]
        subprocess.run(command, cwd=folder, check=True)
        yield Path(folder, "perf.data").read_bytes()


def long_function(scale: float) -> Iterator[bytes]:
    """A program whose function "work" has 20,000 instructions. It stays in the cache."""
    program = Path(__file__).resolve().parents[2] / f"_build/bench/long-function-{scale:g}"
    program.parent.mkdir(parents=True, exist_ok=True)
    steps = "".join(f"if (v & {1 << i % 9}) v = v * {2 * i + 3} + 1;\n" for i in range(2860))
    source = (
        f"volatile unsigned v = 1;\nvoid work(void) {{\n{steps}}}\n"
        f"int main(void) {{ for (int i = 0; i < {round(30000 * scale)}; i++) work(); }}"
    )
    flags = "-g -O1 -fno-inline -fno-omit-frame-pointer -x c -".split()
    subprocess.run(["gcc", *flags, "-o", program], input=source.encode(), check=True)
    record = "perf record --quiet --no-buildid-cache -e cpu-clock -F 20000 -g -o perf.data".split()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*record, program], cwd=folder, check=True)
        yield Path(folder, "perf.data").read_bytes()


def recorded_heaptrack(scale: float) -> Iterator[bytes]:
    """Python parses its own library, with every object from malloc: about 20 million lines."""
    script = (
        "import ast, inspect, argparse\n"
        "text = inspect.getsource(argparse)\n"
        f"for _ in range({max(round(60 * scale), 1)}): ast.dump(ast.parse(text))"
    )
    record = ["env", "PYTHONMALLOC=malloc", "heaptrack", "-o", "heap", "/usr/bin/python3"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "parse.py").write_text(script)
        subprocess.run([*record, "parse.py"], cwd=folder, check=True, capture_output=True)
        yield Path(folder, "heap.zst").read_bytes()


INPUTS = [
    Input("heaptrack.python.zst", "heaptrack", recorded_heaptrack, needs=("heaptrack", "zstd")),
    Input("long-function.data", "long-function", long_function, needs=("perf", "gcc")),
    Input("generated.cpuprofile", "cpuprofile", cpuprofile),
    # A million nodes, and a million samples with times.
    Input("million.cpuprofile", "timed", lambda scale: cpuprofile(scale * 1.47, 2)),
    Input("recorded.data", "perf-data", recorded_perf_data, needs=("perf", "g++")),
    Input("unwound.data", "perf-data-dwarf", unwound_perf_data, needs=("perf", "g++")),
    Input("generated.speedscope.json", "speedscope", speedscope),
    Input("generated.pprof", "pprof", pprof),
    Input("callgrind.out.compiler", "callgrind", recorded_callgrind, needs=("valgrind", "g++")),
    Input("recorded.perf", "perf-script", recorded_perf_script, needs=("perf", "javac")),
    Input("generated.perf", "perf-script", generated_perf_script),
    Input("scattered.perf", "scattered", scattered_perf_script),
    Input("sorted.folded", "folded", sorted_folded),
    Input("shuffled.folded", "folded", shuffled_folded),
    Input("large-tree.folded", "folded", large_tree),
    Input("before.folded", "compared", lambda scale: compared_tree(0, scale)),
    Input("after.folded", "compared", lambda scale: compared_tree(100_000, scale)),
]
