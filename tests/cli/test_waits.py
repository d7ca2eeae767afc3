#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_waits.py FIRESIDE_CLI [UNITTEST_OPTION...]

Records a program that times its own waits, and writes what `perf record --off-cpu` would.
"""

import json
import struct
import subprocess

from test_cli import main
from test_perf_data import PerfTest
from test_perf_records import CALLCHAIN, USER, RecordsTest, event, record, words

RAW = 1024
SWITCHES = "--switch-events -e cpu-clock -e context-switches/period=1/"

PROGRAM = r"""
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

#define TIMED(name, call) double name(void) { double t = now(); call; return now() - t; }
TIMED(nap, usleep(300000))
TIMED(contend, pthread_mutex_lock(&lock))
TIMED(receive, char c; read(ends[0], &c, 1))

void *other(void *unused) {
  pthread_mutex_lock(&lock);
  write(ends[1], "1", 1);
  usleep(700000);
  pthread_mutex_unlock(&lock);
  usleep(200000);
  write(ends[1], "2", 1);
  return unused;
}

int main(void) {
  pthread_t thread;
  char c;
  pipe(ends);
  pthread_create(&thread, NULL, other, NULL);
  read(ends[0], &c, 1);
  double slept = nap(), locked = contend(), piped = receive();
  printf("{\"nap\": %f, \"contend\": %f, \"receive\": %f}", slept, locked, piped);
}
"""


class Recorded(PerfTest):
    def record_waits(self, options: str) -> dict[str, float]:
        self.tool("cc", "-w", "-g", "-pthread", "-o", "waits", "waits.c", waits_c=PROGRAM)
        command = f"perf record -q --no-bpf-event -o perf.data --call-graph dwarf {options} ./waits"
        done = subprocess.run(command.split(), cwd=self.folder, capture_output=True)
        if done.returncode != 0:
            self.skipTest("perf cannot record switches here")
        return dict(json.loads(done.stdout))

    def assert_waits(self, waits: dict[str, float], file: str) -> None:
        for metric in "off-cpu", "wall":
            totals = {
                name: total for name, _, total in self.top(file, "--metric", metric, "--limit", "0")
            }
            for name, seconds in waits.items():
                self.assertAlmostEqual(totals[name], seconds, delta=0.05 * seconds, msg=name)

    def assert_both_forms(self, waits: dict[str, float], *options: str) -> None:
        self.assert_waits(waits, "perf.data")
        text = subprocess.check_output(["perf", "script", *options], cwd=self.folder)
        (self.folder / "text").write_bytes(text)
        self.assert_waits(waits, "text")

    def test_context_switches(self) -> None:
        self.assert_both_forms(self.record_waits(SWITCHES), "--show-switch-events")

    def test_tracepoint(self) -> None:
        waits = self.record_waits("--switch-events -e cpu-clock -e sched:sched_switch")
        self.assert_both_forms(waits, "--show-switch-events")

    def test_without_switches(self) -> None:
        self.record_waits("-e cpu-clock -F 10000")
        self.assertIn("--switch-events", self.refusal("top", "perf.data", "--metric", "off-cpu"))


def timed(id: int, tid: int, time: int, period: int, rest: bytes) -> bytes:
    return record(9, words(16) + struct.pack("<II", 1, tid) + words(time, id, period) + rest)


class Written(RecordsTest):
    CHAIN = words(3, USER, 16, 32)
    START = 50 * 10**9

    def write_waits(self, fields: int, *waits: bytes) -> None:
        running = [timed(1, 7, self.START + i * 10**9, 10**6, self.CHAIN) for i in range(3)]
        self.write(
            event(1, "cpu-clock", CALLCHAIN), event(2, "offcpu-time", fields), *running, *waits
        )

    def assert_waits(self) -> None:
        self.assertEqual(self.total("--metric", "off-cpu", "--thread", "8"), 1.5)
        self.assertEqual(self.total("--metric", "wall"), 1.503)
        self.assertEqual(self.report("top", "data", "--metric", "off-cpu")["evidence"], "stacks")
        self.assertAlmostEqual(self.report("info", "data")["elapsed"], 2, delta=0.002)

    def test_older_layout(self) -> None:
        self.write_waits(CALLCHAIN, timed(2, 8, 2**64 - 2**32, 15 * 10**8, self.CHAIN))
        self.assert_waits()

    def test_newer_layout(self) -> None:
        def wait(time: int, length: int) -> bytes:
            raw = struct.pack("<II", 1, 8) + words(length) + self.CHAIN + words(0) + bytes(4)
            return timed(2, 7, time, 1, struct.pack("<I", len(raw)) + raw)

        self.write_waits(
            RAW, wait(self.START + 2 * 10**9, 10**9), wait(2**64 - 2**32, 5 * 10**8)
        )
        self.assert_waits()

    def test_text_of_the_tracepoint(self) -> None:
        def switch(time: str, old: int, state: str, new: int, function: str) -> str:
            return (
                f"a {old} [000] {time}: sched:sched_switch: a:{old} [120] {state} ==> a:{new} [120]"
                f"\n\t10 {function} (/bin/a)\n\n"
            )

        (self.folder / "text").write_text(
            switch("1.000000", 7, "S", 8, "read")
            + switch("1.250000", 8, "R+", 7, "spin")
            + switch("2.000000", 7, "Z", 8, "exit")
            + "a 9 18446744069.414584: 5 cycles:\n\t10 late (/bin/a)\n\n"
        )
        folded = self.output("convert", "text", "--metric", "off-cpu", "--to", "folded", "-o", "-")
        self.assertRegex(folded, r"read;\[blocked\] 0?\.?25")
        self.assertRegex(folded, r"spin;\[preempted\] 0?\.?75")
        self.assertEqual(self.report("info", "text")["elapsed"], 1)
        self.assertEqual(self.top("text", "--metric", "cycles"), [("late", 5, 5)])


if __name__ == "__main__":
    main(__doc__)
