#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_perf_data.py FIRESIDE_CLI [UNITTEST_OPTION...]

Records small programs with perf, and holds Fireside to the samples that `perf script` lists. The
tests skip where perf is missing or may not record.
"""

import gzip
import json
import os
import re
import shutil
import struct
import subprocess
from collections import Counter
from typing import Any
from unittest import mock

from test_cli import main
from test_recordings import RecordingTest

SPIN = "#define SPIN(n) for (volatile long i = 0; i < n * 12000000L; i = i + 1)\n"
LIBRARY = SPIN + "void in_library(void) { SPIN(2); }"
PROGRAM = (
    SPIN
    + r"""
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
void in_library(void);
void leaf(void) { SPIN(3); }
void descend(int n) { volatile char room[n + 1]; n ? descend(n - 1) : leaf(); room[0] = 0; }
void in_handler(int number) { SPIN(1); }
void in_child(void) { SPIN(1); }
void after_exec(void) { SPIN(1); }
void *in_thread(void *data) { prctl(PR_SET_NAME, "helper"); SPIN(1); leaf(); return data; }
int main(int argc, char **argv) {
  pthread_t thread;
  if (argc > 1) { after_exec(); return 0; }
  if (fork() == 0) { in_child(); execl(argv[0], argv[0], "again", NULL); }
  pthread_create(&thread, NULL, in_thread, NULL);
  descend(4);
  in_library();
  signal(SIGUSR1, in_handler);
  raise(SIGUSR1);
  pthread_join(thread, NULL);
  wait(NULL);
  return 0;
}
"""
)
OWN = {"main", "leaf", "descend", "in_library", "in_handler", "in_child", "after_exec", "in_thread"}
CPP = (
    SPIN
    + """
namespace geo {
template <typename T> struct Grid {
  __attribute__((always_inline)) void inlined() { SPIN(3); }
  __attribute__((noinline)) void fill(T) { inlined(); SPIN(1); }
};
}
int main() { geo::Grid<int>().fill(1); return 0; }
"""
)
NAMESAKES = (
    SPIN
    + """
__attribute__((noinline)) void encode(int) { SPIN(2); }
__attribute__((noinline)) void encode(const char *) { SPIN(1); }
namespace {
struct Reader { void run() { SPIN(3); } };
struct Writer { void run() { SPIN(4); } };
}
int main() {
  encode(1), encode(""), Reader().run(), Writer().run();
  [] { SPIN(5); }();
  [] { SPIN(6); }();
}
"""
)
# A stub is one jump, where a sample seldom lands. This one, at $STUB, is made to jump to itself.
STUB = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
extern char __executable_start[];
void quit(int number) { _exit(0); }
int main(void) {
  ElfW(Dyn) *entry = _DYNAMIC;
  while (entry->d_tag != DT_PLTGOT) entry++;
  void **slot = (void **) entry->d_un.d_ptr;
  volatile int bound = abs(1);
  while (*slot != dlsym(RTLD_NEXT, "abs")) slot++;
  *(void *volatile *) slot = __executable_start + strtol(getenv("STUB"), NULL, 16);
  signal(SIGVTALRM, quit);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = 100000 }, NULL);
  return abs(bound);
}
"""
JIT = r"""
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
void loop(long n);
__attribute__((aligned(64))) void loop(long n) { while (n--) __asm__ volatile(""); }
int main(void) {
  char name[64], *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                              MAP_PRIVATE | MAP_ANON, -1, 0);
  sprintf(name, "perf-%d.map", getpid());
  fprintf(fopen(name, "w"), "0x%lx 40 Shop::compiled (a.js:1)\n", (long) code);
  memcpy(code, loop, 64);
  __builtin___clear_cache(code, code + 64);
  ((void (*)(long)) code)(200000000);
  return 0;
}
"""

Stacks = Counter[tuple[str, ...]]


class PerfTest(RecordingTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, HOME=str(self.folder)))
        probe = "perf record -e cpu-clock -N --no-bpf-event -o probe true".split()
        if (
            not shutil.which("perf")
            or subprocess.run(probe, cwd=self.folder, capture_output=True).returncode
        ):
            self.skipTest("perf cannot record here")

    def build(self, *options: str) -> None:
        options = ("-g", "-O1", "-fno-inline", *options)
        self.tool("cc", *options, "-shared", "-fPIC", "-o", "libwork.so", "lib.c", lib_c=LIBRARY)
        self.tool(
            "cc",
            *options,
            "-o",
            "work",
            "work.c",
            "-pthread",
            "-L.",
            "-lwork",
            "-Wl,-rpath,$ORIGIN",
            work_c=PROGRAM
        )

    def record(self, *options: str) -> None:
        events = [] if "-e" in options else ["-e", "cpu-clock"]
        command = [
            "perf",
            "record",
            "-q",
            "--no-bpf-event",
            "-o",
            "perf.data",
            *events,
            *options,
            "./work",
        ]
        done = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE)
        if "-" in options:
            (self.folder / "perf.data").write_bytes(done.stdout)

    def list_stacks(self, event: str = "cpu-clock") -> Stacks:
        """What perf script lists, leaf first."""
        text = self.tool("perf", "script", "-i", "perf.data", "--no-inline", "-F", "event,ip,sym")
        stacks: Stacks = Counter()
        for name, frames in re.findall(r"^ *(\S+): (.*(?:\n\t.*)*)", text, re.M):
            if name.startswith(event):
                stacks[tuple(re.findall(r"[0-9a-f]+ (.+)", frames))] += 1
        return stacks

    def assert_agrees(
        self, file: str = "perf.data", event: str = "cpu-clock", metric: str = "samples"
    ) -> None:
        stacks = self.list_stacks(event)
        selves = self.costs("self", file, "--metric", metric)
        self.assertEqual(selves.total(), stacks.total())
        self.assertGreater(selves["leaf"], 0)
        for name in OWN:
            self.assertEqual(
                selves[name], sum(n for s, n in stacks.items() if s[:1] == (name,)), name
            )

        has_callers = any(len(stack) > 1 for stack in stacks)
        evidence = self.report("top", file, "--metric", metric)["evidence"]
        self.assertEqual(evidence, "stacks" if has_callers else "flat")
        if has_callers:
            totals = self.costs("total", file, "--metric", metric)
            for name in OWN:
                self.assertEqual(totals[name], sum(n for s, n in stacks.items() if name in s), name)


class Records(PerfTest):
    def setUp(self) -> None:
        super().setUp()
        self.build("-fno-omit-frame-pointer")

    def test_without_call_chains(self) -> None:
        self.record("-c", "500000")
        self.assert_agrees()
        report = self.report("top", "perf.data")
        self.assertAlmostEqual(report["total"], self.list_stacks().total() * 0.0005)

    def test_frame_pointers(self) -> None:
        self.record("-g")
        self.assert_agrees()
        self.assertLessEqual(OWN, set(self.costs("total", "perf.data")))
        in_helper = self.costs("self", "perf.data", "--thread", "helper").keys() & OWN
        self.assertEqual(in_helper, {"in_thread", "leaf"})

    def test_compressed(self) -> None:
        self.record("-g", "-z", "-m", "4")
        self.assert_agrees()

    def test_piped(self) -> None:
        self.record("-g", "-o", "-")
        self.assert_agrees()
        piped = self.report("top", "-", input=(self.folder / "perf.data").read_bytes())
        self.assertEqual(piped["functions"], self.report("top", "perf.data")["functions"])

    def test_gzipped(self) -> None:
        self.record("-g", "--buildid-mmap")
        (self.folder / "data.gz").write_bytes(
            gzip.compress((self.folder / "perf.data").read_bytes())
        )
        self.assert_agrees("data.gz")

    def test_two_events(self) -> None:
        self.record(
            "-e", "task-clock/call-graph=fp/", "-e", "cpu-clock/period=700000/", "--sample-cpu"
        )
        self.assert_agrees(event="task-clock", metric="task-clock/call-graph=fp/ samples")
        self.assert_agrees(metric="cpu-clock/period=700000/ samples")

    def test_inherited_counters(self) -> None:
        try:
            self.record("-e", "{cpu-clock/inherit/,task-clock/inherit/}:S", "-c", "500000")
        except subprocess.CalledProcessError:
            self.skipTest("this kernel cannot sample inherited counters")

        # A counter also runs between samples that are dropped, so it can be ahead of their number.
        sampled = self.report("top", "perf.data", "--metric", "cpu-clock/inherit/ samples")["total"]
        self.assertAlmostEqual(
            self.report("top", "perf.data")["total"] / sampled / 0.0005, 1, delta=0.5
        )

    def test_killed_recorder(self) -> None:
        self.record("-g", "-N")
        content = bytearray((self.folder / "perf.data").read_bytes())
        offset, size = struct.unpack_from("<QQ", content, 40)
        struct.pack_into("<Q", content, 48, 0)
        (self.folder / "killed").write_bytes(content[: offset + size])
        self.assert_agrees("killed")
        self.assertIn("perf was stopped", self.report("info", "killed")["notes"][0])


class Unwinding(PerfTest):
    def test_without_frame_pointers(self) -> None:
        self.build("-fomit-frame-pointer")
        self.record("--call-graph", "dwarf,16384", "-F", "1000")
        callers: Any = self.report("calls", "perf.data", "leaf", "--metric", "samples")
        self.assertEqual(
            {row["name"] for row in callers["functions"][0]["callers"]}, {"descend", "in_thread"}
        )
        self.assertIn("in_handler", self.costs("self", "perf.data", "--focus", "^main$"))

        # perf's own unwinder gives up now and then, so only what it unwound counts against ours.
        stacks = self.list_stacks()
        selves, totals = (
            self.costs(column, "perf.data", "--metric", "samples") for column in ("self", "total")
        )
        self.assertEqual(selves.total(), stacks.total())
        for name in OWN:
            self.assertGreaterEqual(totals[name], sum(n for s, n in stacks.items() if name in s))
        for name in "leaf", "descend", "in_library":
            self.assertEqual(selves[name], sum(n for s, n in stacks.items() if s[:1] == (name,)))

    def test_short_copy(self) -> None:
        self.build()
        self.record("--call-graph", "dwarf,64")
        self.assertIn("lost their roots", "".join(self.report("info", "perf.data")["notes"]))


class Symbols(PerfTest):
    def notes(self, *arguments: str) -> str:
        return "".join(self.report("info", "perf.data", *arguments)["notes"])

    def test_cpp_with_inlining(self) -> None:
        self.tool("c++", "-g", "-O1", "-o", "work", "work.cpp", work_cpp=CPP)
        self.record("--call-graph", "dwarf", "-F", "1000")
        rows = self.tree("perf.data", "--focus", "^main$", "--min", "20")
        self.assertEqual(
            [row[:2] for row in rows],
            [(0, "main"), (1, "geo::Grid<int>::fill"), (2, "geo::Grid<int>::inlined")],
        )
        top = self.report("top", "perf.data")["functions"][0]
        self.assertEqual(top["file"], str(self.folder.resolve() / "work.cpp"))

    def test_inlining_without_call_chains(self) -> None:
        self.tool("c++", "-g", "-O1", "-o", "work", "work.cpp", work_cpp=CPP)
        self.record()
        selves = self.costs("self", "perf.data")
        rows = self.report("top", "perf.data")["functions"]
        self.assertGreater(selves["geo::Grid<int>::inlined"], selves["geo::Grid<int>::fill"])
        self.assertEqual([row for row in rows if row["total"] not in (None, row["self"])], [])
        self.assertNotIn("frame-pointer", self.notes())

    def test_cpp_namesakes(self) -> None:
        self.tool("c++", "-g", "-O2", "-o", "work", "work.cpp", work_cpp=NAMESAKES)
        self.record("-g")
        rows = [row for row in self.top("perf.data") if re.search("encode$|run$|operator", row[0])]
        self.assertCountEqual(
            [re.sub(r".*[)}$_\d]::", "", row[0]) for row in rows],
            ["encode", "encode", "Reader::run", "Writer::run", "operator()", "operator()"],
        )

    def test_plt(self) -> None:
        options = ["-O0", "-fno-builtin", "-fPIE", "-pie", "-Wl,-z,norelro"]
        self.tool("cc", *options, "-o", "work", "work.c", work_c=STUB)
        listing = self.tool("objdump", "-d", "work")
        os.environ["STUB"] = re.findall(r"^(\w+) <abs@plt>:", listing, re.M)[0]
        self.record("-F", "10000")
        self.assertEqual(self.costs("self", "perf.data").most_common(1)[0][0], "abs@plt")

    def test_jit(self) -> None:
        self.tool("cc", "-O1", "-o", "work", "work.c", work_c=JIT)
        self.record()
        self.assertIn("JIT code has no names", self.notes())
        self.assertEqual(self.top("perf.data", "--symfs", ".")[0][0], "Shop::compiled (a.js:1)")

    def test_debug_file(self) -> None:
        self.build()
        self.tool("objcopy", "--only-keep-debug", "work", "work.debug")
        self.tool("objcopy", "--strip-all", "--add-gnu-debuglink=work.debug", "work")
        self.record("-N")
        self.assertIn("leaf", self.costs("self", "perf.data"))
        (self.folder / "work.debug").unlink()
        self.assertRegex(self.notes(), "no symbols: .*work")

    def test_compressed_debug_sections(self) -> None:
        self.build()
        self.record("-N")
        plain = self.report("lines", "perf.data", "leaf")["lines"]
        self.assertTrue(plain)
        self.tool("objcopy", "--compress-debug-sections=zlib-gabi", "work")
        self.assertEqual(self.report("lines", "perf.data", "leaf")["lines"], plain)

    def test_cache(self) -> None:
        self.build()
        self.record()
        (self.folder / "work").unlink()
        self.assertIn("leaf", self.costs("self", "perf.data"))

    def test_rebuilt_binary_is_not_used(self) -> None:
        for options in map(str.split, ("", "-z", "-o -")):
            with self.subTest(options):
                self.build()
                self.record("-N", *options)
                (self.folder / "old").mkdir(exist_ok=True)
                shutil.copy(self.folder / "work", self.folder / "old")
                self.build("-Dleaf=wrong")
                self.assertFalse(self.costs("self", "perf.data").keys() & {"leaf", "wrong"})
                self.assertRegex(self.notes(), "has changed since the recording: work")
                self.assertIn("leaf", self.costs("self", "perf.data", "--symfs", "old"))


class OtherFormats(RecordingTest):
    def test_samply(self) -> None:
        self.tool(
            "cc",
            "-shared",
            "-fPIC",
            "-Wl,--build-id=0xabcd1234",
            "-o",
            "lib.so",
            "lib.c",
            lib_c=LIBRARY,
        )
        address = int(re.findall(r"(\w+) T in_library", self.tool("nm", "lib.so"))[0], 16) + 1
        for build_id, name in ("abcd1234", "in_library"), ("abcd1235", hex(address)):
            thread = {
                "samples": {"stack": [0]},
                "stackTable": {"frame": [0], "prefix": [None]},
                "frameTable": {"func": [0], "address": [address]},
                "funcTable": {"name": [0], "resource": [0]},
                "resourceTable": {"lib": [0]},
                "stringArray": [hex(address)],
            }
            libs = [{"path": str(self.folder / "lib.so"), "codeId": build_id}]
            (self.folder / "samply").write_text(json.dumps({"libs": libs, "threads": [thread]}))
            self.assertEqual(self.top("samply"), [(name, 1, 1)])


if __name__ == "__main__":
    main(__doc__)
