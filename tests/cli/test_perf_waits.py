#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_perf_waits.py FIRESIDE_CLI [UNITTEST_OPTION...]

Holds off-CPU and wall time to what a recorded program measures of itself, and to made-up
recordings of the whole system and of `perf record --off-cpu`.
"""

import shutil
import struct
import subprocess

from test_cli import main
from test_perf_records import CALLCHAIN, USER, RecordsTest, event, padded, record, words

RAW, SAMPLE_ID_ALL = 1024, 1 << 18
OUT, PREEMPT = 1 << 13, 1 << 14
MS = 10**6
LATE = 2**64 - 2**32

# A wait is the time that passed, less the thread's CPU time, so it holds on a busy machine too.
PROGRAM = r"""
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int ends[2];
double now(clockid_t id) {
  struct timespec t; clock_gettime(id, &t); return t.tv_sec + t.tv_nsec / 1e9;
}
double away(void) { return now(CLOCK_MONOTONIC) - now(CLOCK_THREAD_CPUTIME_ID); }
#define MEASURE(name, call) void name(void) { \
  double start = away(); call; printf(#name " %f\n", away() - start); }
MEASURE(in_sleep, for (int i = 0; i < 10; i++) usleep(20000))
MEASURE(in_lock, pthread_mutex_lock(&lock))
MEASURE(in_pipe, char c; read(ends[0], &c, 1))
void *other(void *data) { in_lock(); in_pipe(); return data; }
int main(void) {
  pthread_t thread;
  pipe(ends);
  pthread_mutex_lock(&lock);
  pthread_create(&thread, NULL, other, NULL);
  in_sleep();
  pthread_mutex_unlock(&lock);
  usleep(300000);
  write(ends[1], "x", 1);
  return pthread_join(thread, NULL);
}
"""


class Recorded(RecordsTest):
    def check(self, switches: str) -> None:
        self.tool("cc", "-g", "-w", "-pthread", "-o", "work", "work.c", work_c=PROGRAM)
        command = "perf record -N -o data --call-graph dwarf,2048 --switch-events -e".split()
        command += [switches, "-e", "cpu-clock", "./work"]
        if not shutil.which("perf"):
            self.skipTest("perf is not installed")
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        text = "" if done.returncode else self.tool(*"perf script -i data -G".split())
        if switches not in text:
            self.skipTest("perf may not sample switches")
        text = self.tool(*"perf script -i data --no-inline --show-switch-events".split())
        (self.folder / "text").write_text(text)

        waits = dict(line.split() for line in done.stdout.splitlines())
        self.assertEqual(len(waits), 3)
        for file in "data", "text":
            found = self.costs("total", file, "--metric", "off-cpu")
            for name, seconds in waits.items():
                self.assertAlmostEqual(found[name] / float(seconds), 1, delta=0.05, msg=name)
            self.assertNotIn("schedule", found)
        waited = self.total("--metric", "off-cpu")
        self.assertAlmostEqual(self.total("--metric", "wall"), self.total() + waited)

    def test_context_switches(self) -> None:
        self.check("context-switches/period=1/")

    def test_tracepoint(self) -> None:
        self.check("sched:sched_switch")


def sample(id: int, tid: int, time: int, period: int, rest: bytes = b"") -> bytes:
    return record(9, words(0) + struct.pack("<II", 1, tid) + words(time, id, period) + rest)


def raw(data: bytes) -> bytes:
    return struct.pack("<I", len(data) + 4) + data + bytes(4)


def switch(tid: int, time: int, misc: int) -> bytes:
    return struct.pack("<IHHIIII", 15, misc, 40, 0, 0, 1, tid) + words(time * MS, 1)


class MadeUp(RecordsTest):
    def states(self, metric: str, *arguments: str) -> dict[str, int]:
        costs = self.costs("self", "data", "--metric", metric, *arguments)
        return {name: round(seconds * 1000) for name, seconds in costs.items()}

    def test_whole_system_with_cycles(self) -> None:
        self.write(
            event(1, "cycles", CALLCHAIN, flags=SAMPLE_ID_ALL),
            switch(7, 10, 0) + switch(7, 20, OUT) + switch(0, 20, 0) + switch(0, 50, OUT),
            switch(7, 50, 0) + sample(1, 7, 52 * MS, 999, words(2, USER, 16)),
            switch(7, 55, OUT | PREEMPT) + switch(8, 55, 0) + switch(8, 57, OUT),
            switch(7, 57, 0) + switch(7, 60, OUT),
        )
        self.assertEqual(self.total(), 999)
        self.assertEqual(
            self.states("wall"),
            {"[blocked]": 33, "[preempted]": 2, "[unknown]": 18, "[running]": 2},
        )

    def test_tracepoint_alone(self) -> None:
        switches = [(7, 10, "S", 8), (8, 14, "R", 9), (9, 15, "Z", 8), (8, 30, "D", 7)]
        want = {"[blocked]": 20, "[preempted]": 1, "[running]": 20}
        layout = padded(
            "name: sched_switch\n\tfield:long prev_state;\toffset:8;\tsize:8;\n"
            "\tfield:pid_t next_pid;\toffset:16;\tsize:4;\n"
        )
        bits = {"R": 256, "S": 1, "D": 2, "Z": 32}
        self.write(
            event(1, "sched:sched_switch", RAW),
            record(66, words(len(layout))) + layout,
            *(sample(1, t, at * MS, 1, raw(words(0, bits[s], n))) for t, at, s, n in switches),
        )
        self.assertEqual(self.states("wall"), want)

        for fields in (
            "prev_comm=w prev_pid={} prev_prio=120 prev_state={} ==> next_comm=w next_pid={} "
            "next_prio=120\n",
            "w:{} [120] {} ==> w:{} [120]\n",
        ):
            lines = [
                f"w {t} [000] 1.0{at}000: sched:sched_switch: " + fields.format(t, s, n)
                for t, at, s, n in switches
            ]
            (self.folder / "data").write_text("".join(lines))
            self.assertEqual(self.states("wall"), want)

    def write_off_cpu(self, fields: int, *waits: bytes) -> None:
        ticks = [sample(1, 7, at * MS, MS, words(2, USER, 16)) for at in (1000, 2000)]
        threads = [record(3, struct.pack("<II", 1, tid) + padded("w")) for tid in (1, 7)]
        events = event(1, "cpu-clock", CALLCHAIN) + event(2, "offcpu-time", fields)
        self.write(events, *threads, *ticks, *waits)

    def check_off_cpu(self, milliseconds: int) -> None:
        self.assertEqual(self.states("off-cpu", "--thread", "7"), {"[blocked]": milliseconds})
        self.assertEqual(self.states("wall"), {"[blocked]": milliseconds, "[unknown]": 2})
        self.assertAlmostEqual(self.report("info", "data")["elapsed"], 1, delta=0.01)

    def test_off_cpu_as_sums(self) -> None:
        self.write_off_cpu(CALLCHAIN, sample(2, 7, LATE, 300 * MS, words(2, USER, 16)))
        self.check_off_cpu(300)

    def test_off_cpu_in_raw_data(self) -> None:
        def wait(time: int, pid: int, tid: int, length: int) -> bytes:
            data = struct.pack("<II", pid, tid) + words(length * MS, 2, USER, 16, 0)
            return sample(2, 99, time, 1, raw(data))

        self.write_off_cpu(RAW, wait(1700 * MS, 7, 1, 600), wait(LATE, 1, 7, 30))
        self.check_off_cpu(630)

    def test_off_cpu_as_text(self) -> None:
        lines = [f"{at}.000000: {MS} cpu-clock:" for at in (1, 2)]
        lines.append(f"18446744069.414584: {300 * MS} offcpu-time:")
        text = "".join(f"w 7 {line}\n\t10 [unknown] ([unknown])\n\n" for line in lines)
        (self.folder / "data").write_text(text)
        self.check_off_cpu(300)

    def test_only_waiting(self) -> None:
        """The longer run ends before its first sample of CPU time."""
        leave = "w 7 [000] {}: 1 sched:sched_switch: w:7 [120] S ==> swapper/0:0 [120]\n"
        enter = "swapper 0 [000] {}: 1 sched:sched_switch: swapper/0:0 [120] R ==> w:7 [120]\n"
        tick = f"w 7 [000] 1.000500: {MS} cpu-clock:\n"
        for name, ticks, end in ("short", tick, "1.301"), ("long", "", "1.901"):
            text = enter.format("1.000000") + ticks + leave.format("1.001000")
            text += enter.format(f"{end}000") + leave.format(f"{end}100")
            (self.folder / name).write_text(text)

        self.assertAlmostEqual(self.report("top", "long")["total"], 0.9, delta=0.01)
        self.assertEqual(self.start("diff", "short", "long", "--fail-above", "5").returncode, 1)
        self.assertEqual(self.start("diff", "long", "short", "--fail-above", "5").returncode, 0)

    def test_advice(self) -> None:
        self.write(event(1, "cycles"), sample(1, 7, 1, 5))
        self.assertIn("--switch-events", self.refusal("top", "data", "--metric", "wall"))


class Text(RecordsTest):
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
