#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_record.py FIRESIDE_CLI [UNITTEST_OPTION...]

Records small programs with the real profilers. Those that are missing or forbidden are skipped.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from test_cli import CliTest, main

PYTHON = sys.executable

# It calls WORK through qsort(), whose frames have no frame pointers on most systems.
C_PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
__attribute__((noinline)) void WORK(void) { for (volatile int i = 0; i < 1000 * SIZE; i++); }
static int compare(const void *a, const void *b) { WORK(); return 0; }
int main(int argc, char **argv) {
  char *items = calloc(123456, 1);
  for (int i = 0; i < 30; i++) qsort(items, 2, 1, compare);
  for (puts("ready"), fflush(stdout); argc > 1;) WORK();
  return 0;
}
"""

FILES = {
    "calls.py": """\
import pickle, sys
class Item: pass
def step(): pickle.dumps(Item())
for _ in range(7): step()
print(__name__, sys.argv[1:], sys.flags.optimize)
sys.exit(3)
""",
    "profile.py": "raise SystemExit('This is not the module of that name.')\n",
    "spin.py": "def spin():\n  print('ready', flush=True)\n  while True: pass\nspin()\n",
    "spin.js": """\
function spin() {
  for (const end = Date.now() + 200; Date.now() < end; );
  require('fs').writeSync(1, 'ready\\n');
  for (;;);
}
spin();
""",
    "Spin.java": """\
class Spin {
  static long spin(long x) { for (int i = 0; i < 9999; i++) x += ("" + x).length(); return x; }
  public static void main(String[] words) {
    for (long end = System.nanoTime() + 1000000000; System.nanoTime() < end; ) spin(1);
    for (System.out.println("ready"); ; ) spin(1);
  }
}
""",
    # Its child leaves the session and ignores the polite signals.
    "daemon.py": """\
import os, signal, sys, time
if os.fork() == 0:
    os.setsid()
    for number in signal.SIGINT, signal.SIGTERM: signal.signal(number, signal.SIG_IGN)
    open("pids", "w").write(f"{os.getpid()} {os.getppid()}")
    print("ready", flush=True)
    time.sleep(100)
sys.stdin.read()
""",
}


class RecordTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in FILES.items():
            (self.folder / name).write_text(text)
        (self.folder / "tmp").mkdir()
        self.env = {**os.environ, "HOME": str(self.folder), "TMPDIR": str(self.folder / "tmp")}

    def cli(self, *words: str, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL, **options}
        done = subprocess.run([self.program, *words], capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(list((self.folder / "tmp").glob("fireside-*")), [])
        return done

    def rows(self, file: str) -> dict[str, Any]:
        answer = json.loads(self.cli("top", file, "--json", "--limit", "0").stdout)
        return {row["name"]: row for row in answer["functions"]}

    def need(self, *tools: str) -> None:
        for tool in tools:
            if not shutil.which(tool):
                self.skipTest(f"{tool} is not installed")
        if "perf" in tools:
            probe = ["perf", "stat", "-e", "cpu-clock", "true"]
            if subprocess.run(probe, capture_output=True).returncode:
                self.skipTest("perf is forbidden")

    def build(self, output: str, work: str = "work", size: int = 1000) -> None:
        self.need("gcc")
        words = ["gcc", "-g", "-O1", f"-DWORK={work}", f"-DSIZE={size}", "-xc", "-"]
        subprocess.run([*words, "-o", self.folder / output], input=C_PROGRAM.encode(), check=True)

    def launch(self, *words: str) -> Any:
        """Returns once the program has said that it is ready."""
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        process: Any = self.enterContext(
            subprocess.Popen(
                [self.program, "record", *words], cwd=self.folder, env=self.env, **pipes
            )
        )
        self.addCleanup(process.kill)
        self.assertIn(b"ready\n", iter(process.stdout.readline, b""))
        return process

    def stop(self, *words: str) -> dict[str, Any]:
        process = self.launch("-o", "stopped", *words)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(60), 0)
        return self.rows("stopped")


class OneRun(RecordTest):
    def test_python_keeps_its_arguments_status_and_counts(self) -> None:
        name = "a, 100%p b"
        done = self.cli(
            "record", "-o", name, "--", PYTHON, "-O", "calls.py", "--new", "a", "b", status=3
        )
        self.assertEqual(done.stdout, "__main__ ['--new', 'a', 'b'] 1\n")
        self.assertIn("failed with status 3", done.stderr)
        (step,) = self.report("calls", name, "step")["functions"]
        self.assertEqual([caller["calls"] for caller in step["callers"]], [7])

    def test_python_module_and_script_by_its_first_line(self) -> None:
        script = self.folder / "tool"
        script.write_text(f"#!{PYTHON}\n" + FILES["calls.py"])
        script.chmod(0o755)
        for words in ["./tool"], [PYTHON, "-Bm", "calls"], ["A=1", PYTHON, "-Wall", "-mcalls"]:
            answer = json.loads(self.cli("record", "--json", "--", *words, status=3).stdout)
            self.assertEqual((answer["profiler"], answer["status"]), ("cprofile", 3))
            self.assertIn("step", self.rows(answer["file"]))

    def test_earlier_recordings_stay(self) -> None:
        command = ["--", PYTHON, "-c", "open('ran', 'a').write('x')"]
        self.assertIn("--force", self.cli("record", "-o", "stacks", *command, status=2).stderr)
        self.assertFalse((self.folder / "ran").exists())
        self.assertIn("scan", self.rows("stacks"))
        self.cli("record", "-o", "stacks", "--force", *command)
        self.assertNotIn("scan", self.rows("stacks"))
        for _ in range(2):
            self.cli("record", *command)
        self.assertEqual(len(list(self.folder.glob("*.pstats"))), 2)

    def test_perf_reaches_main_through_a_library(self) -> None:
        self.need("perf")
        self.build("app")
        self.cli("record", "./app")
        rows = self.rows("app-1.perf.data")
        self.assertGreaterEqual(rows["main"]["total"], 0.9 * rows["work"]["total"])

    def test_perf_without_privileges(self) -> None:
        self.need("perf")
        level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        if os.getuid() != 0 or level != 2:
            self.skipTest("this needs root to become nobody, and the kernel's default setting")
        self.build("app")
        self.program = Path(shutil.copy(self.program, self.folder))
        for folder in self.folder, self.folder / "tmp":
            folder.chmod(0o777)
        nobody: dict[str, Any] = {"user": 65534, "group": 65534}
        done = self.cli("record", "--with", "perf-waits", "./app", status=2, **nobody)
        self.assertIn("sysctl kernel.perf_event_paranoid=1", done.stderr)
        self.cli("record", "./app", **nobody)
        self.assertIn("main", self.rows("app-1.perf.data"))

    def test_a_crash_is_reported(self) -> None:
        self.need("perf")
        done = self.cli("record", "--", "sh", "-c", "ulimit -c 0; kill -SEGV $$", status=139)
        self.assertIn("Segmentation fault", done.stderr)

    def test_refusals(self) -> None:
        cases: list[tuple[list[str], str]] = [
            ([], "either"),
            (["--with", "gprof", "--", "true"], "callgrind"),
            (["--with", "cprofile", "--", "no-such-program"], "no program"),
            (["--with", "cprofile", "--", "./calls.py"], "not executable"),
            (["--with", "jfr", "--", "true"], "java -jar"),
            (["--", PYTHON], "needs a script"),
            (["-o", "nowhere/out", "--", PYTHON, "calls.py"], "cannot be written"),
            (["--force", "-o", "tmp", "--", PYTHON, "calls.py"], "exists"),
            (["--fail-above", "1", "--", "true"], "--base"),
            (["--base", "true"], "one command"),
            (["--base", "a", "b", "--new", "c"], "one command"),
            (["--base", "true", "--new", "node x"], "--with"),
            (["--base", "true", "--new", "true", "--runs", "0"], "--runs"),
        ]
        for words, text in cases:
            self.assertIn(text, self.cli("record", *words, status=2).stderr)

    def test_a_missing_profiler_has_a_remedy(self) -> None:
        env = {**self.env, "PATH": str(self.folder)}
        for name, package in ("perf", "linux-perf"), ("callgrind", "valgrind"):
            done = self.cli("record", "--with", name, "--", PYTHON, status=2, env=env)
            self.assertIn(f"apt install {package}", done.stderr)

    def test_a_shell_is_not_recorded_in_place_of_its_program(self) -> None:
        self.need("valgrind")
        done = self.cli("record", "--with", "callgrind", "--", "sh", "-c", "true", status=2)
        self.assertIn("only the shell", done.stderr)


class Stopping(RecordTest):
    def stop_native(self, profiler: str, tool: str) -> dict[str, Any]:
        self.need(tool)
        self.build("app", size=300)
        return self.stop("--with", profiler, "--", "./app", "on")

    def test_perf(self) -> None:
        self.assertIn("work", self.stop_native("perf", "perf"))

    def test_callgrind(self) -> None:
        self.assertIn("work", self.stop_native("callgrind", "valgrind"))

    def test_heaptrack(self) -> None:
        self.need("heaptrack", "zstd")
        script = "import time; b = bytes(9999999); time.sleep(.3); print('ready'); time.sleep(99)"
        rows = self.stop("--with", "heaptrack", "--", PYTHON, "-uc", script)
        self.assertGreaterEqual(max(row["self"] for row in rows.values()), 9999999)

    def test_python(self) -> None:
        self.assertIn("spin", self.stop("--", PYTHON, "spin.py"))

    def test_busy_node(self) -> None:
        self.need("node")
        self.assertIn("spin", self.stop("--", "node", "spin.js"))

    def test_java(self) -> None:
        self.need("java", "javac")
        self.assertIn("Spin.spin", self.stop("--", "java", "Spin.java"))

    def test_perf_of_a_program_that_will_not_stop(self) -> None:
        self.need("perf")
        script = "trap '' INT TERM; echo ready; while :; do :; done"
        self.assertTrue(self.stop("--", "sh", "-c", script))

    def test_no_child_is_left(self) -> None:
        for is_killed in False, True:
            process = self.launch("--", PYTHON, "daemon.py")
            paths = [Path("/proc", pid) for pid in (self.folder / "pids").read_text().split()]
            paths += (self.folder / "tmp").glob("fireside-*")
            self.assertEqual([path.exists() for path in paths], [True] * 3)
            (process.kill if is_killed else process.stdin.close)()
            process.wait(60)
            deadline = time.monotonic() + 30
            while any(map(Path.exists, paths)) and time.monotonic() < deadline:
                time.sleep(0.02)
            self.assertFalse(any(map(Path.exists, paths)))


class Comparing(RecordTest):
    def sides(self, code: str = "0") -> list[str]:
        command = f'{PYTHON} -c \'print(open("log", "a").write("%s")); exit(%s)\''
        return ["--base", command % ("b", "0"), "--new", command % ("n", code)]

    def test_sides_take_turns_and_the_answer_is_that_of_diff(self) -> None:
        done = self.cli("record", *self.sides(), "--json", "-o", "out")
        self.assertEqual((self.folder / "log").read_text(), "bn" * 5)
        self.assertEqual(done.stderr.splitlines().count("1"), 10)
        expected = self.cli("diff", "out/base", "out/new", "--json").stdout
        self.assertEqual(json.loads(done.stdout), json.loads(expected))
        self.assertIn("earlier", self.cli("record", *self.sides(), "-o", "out", status=2).stderr)

    def test_a_failure_gives_no_verdict(self) -> None:
        done = self.cli("record", *self.sides("7"), status=2)
        self.assertIn("--new: The program failed with status 7", done.stderr)
        self.assertEqual(done.stdout, "")
        kept = sorted(path.name for path in self.folder.glob("comparison-1/**/*.pstats"))
        self.assertEqual(kept, ["base-1.pstats", "unfinished-1.pstats"])

    def test_gate(self) -> None:
        self.need("valgrind")
        self.build("old", size=10)
        self.build("new", size=20)
        words = ["record", "--with", "callgrind", "--runs", "1", "--json", "--fail-above", "5"]
        done = self.cli(*words, "--base", "./old", "--new", "./new", status=1)
        self.assertEqual(json.loads(done.stdout)["causes"][0]["name"], "work")
        self.cli(*words, "--base", "./old", "--new", "./old")

    def test_names_survive_a_rebuild_in_place(self) -> None:
        self.need("perf")
        self.build("old", "before")
        self.build("new", "after")
        shutil.copy(self.folder / "old", self.folder / "app")
        base, new = (f"cat {name} > app && ./app" for name in ("old", "new"))
        self.cli("record", "--base", base, "--new", new, "--runs", "2", "-o", "out")
        (self.folder / "app").write_text("gone")
        self.assertIn("before", self.rows("out/base"))
        self.assertIn("after", self.rows("out/new"))


if __name__ == "__main__":
    main(__doc__)
