#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_bad_input.py FIRESIDE_CLI [UNITTEST_OPTION...]

Input past a limit, or that makes no sense, under a cap on memory and time.
"""

import gzip
import json
import resource
import subprocess
from pathlib import Path
from typing import Any

from test_cli import CliTest, main

GIGABYTE = 1 << 30


def node(id: int, *children: int) -> dict[str, Any]:
    return {"id": id, "callFrame": {"functionName": f"f{id}"}, "children": children}


class BadInput(CliTest):
    def cap(self, size: int = GIGABYTE) -> dict[str, Any]:
        # The sanitizers reserve terabytes.
        if any(name in self.program.read_bytes() for name in (b"__asan_init", b"__tsan_init")):
            self.skipTest("memory cannot be capped under a sanitizer")
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (size, size))}

    def write(self, content: str | bytes) -> str:
        (self.folder / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return "in"

    def refuse_stream(self, command: str, size: int = GIGABYTE) -> str:
        options = self.cap(size)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE) as writer:
            return self.refusal("top", "-", stdin=writer.stdout, **options)

    def test_limits(self) -> None:
        svg = "<svg><g><title>all (9 samples, 100%)</title><rect x='0' y='0' width='9'/></g>"
        for cause, content in {
            "100,000 frames": "f;" * 100_000 + "g 1\n",
            "1 MB": "main;" + "x" * (2 << 20) + " 1\n",
            "JSON is nested": '{"nodes":[{"callFrame":' + "[" * 1_000_000,
            "limit of 200": svg + "<g>" * 100_000,
            "64 bits": "a;b 4000000000000000000\n" * 3,
            "4,096": "events: " + " ".join(f"e{i}" for i in range(5000)) + "\nfn=f\n1 1\n",
        }.items():
            with self.subTest(cause):
                self.assertIn(cause, self.refusal("top", self.write(content), **self.cap()))

    def test_endless_expansion(self) -> None:
        line = b"# " + b"x" * 8000 + b"\n"
        (self.folder / "lines").write_bytes(line * 2000)
        command = f"cd {self.folder}; (echo 'a;b 1'; while cat lines; do :; done) | zstd -1"
        self.assertIn("expands", self.refuse_stream(command))

    def test_little_address_space(self) -> None:
        self.cap()
        self.write("".join(f"main;f{i};g{i} 1\n" for i in range(150_000)))
        for megabytes in range(90, 200, 15):
            sizes = (megabytes << 20, megabytes << 20)
            done = subprocess.run(
                [self.program, "top", self.folder / "in"],
                capture_output=True,
                text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, sizes),
            )
            # With 127, the libraries did not fit.
            if done.returncode not in (0, 127):
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn("ulimit", done.stderr)

    def test_endless_profile(self) -> None:
        self.assertIn("memory", self.refuse_stream("seq -f 'main;f%.0f 1' inf"))

    def test_endless_value(self) -> None:
        command = (
            """printf '{"nodes":[{"id":1,"callFrame":{"functionName":"'; tr '\\0' x </dev/zero"""
        )
        for size in GIGABYTE // 3, GIGABYTE:
            self.assertIn("memory", self.refuse_stream(command, size))

    def test_endless_line(self) -> None:
        command = "echo 'a;b 1'; tr '\\0' x </dev/zero"
        self.assertRegex(self.refuse_stream(command), "memory|1 GB")

    def test_no_reports(self) -> None:
        for path, cause in {"/dev/zero": "binary", "/": "folder", self.program: "program"}.items():
            self.assertIn(cause, self.refusal("top", str(path), **self.cap()))

    def test_entities_stay_unread(self) -> None:
        secret = self.folder / "secret"
        secret.write_text("hunter2")
        entities = f'<!ENTITY e0 SYSTEM "{secret.as_uri()}">' + "".join(
            f'<!ENTITY e{i} "{f"&e{i - 1};" * 10}">' for i in range(1, 12)
        )
        fixture = Path(__file__).parents[1] / "fixtures/flamegraph-svg/flamegraph-pl.svg"
        body = "<svg" + fixture.read_text().partition("<svg")[2]
        for name in ("e0", "e11"):
            text = f"<!DOCTYPE svg [{entities}]>" + body.replace("<title>", f"<title>&{name};")
            done = self.start("top", "--json", self.write(text), **self.cap())
            self.assertEqual(done.returncode, 2)
            self.assertNotIn(b"hunter2", done.stdout + done.stderr)

    def test_nonsense_is_told(self) -> None:
        times = {"startTime": 0, "endTime": 3000, "timeDeltas": [1000] * 3}
        tree = [node(1, 2), node(2)]
        contents: dict[str, str | bytes] = {
            "NaN": "a;b 1\na;c NaN\n",
            "too large": "a;b 1\na;c 1e400\n",
            "id of nothing": json.dumps({"nodes": tree, "samples": [2, 9, 2], **times}),
            "null id": json.dumps({"nodes": tree, "samples": [2, None, 2], **times}),
            "loop": json.dumps(
                {"nodes": [*tree, node(3, 4), node(4, 3)], "samples": [2, 3, 4], **times}
            ),
            "cut off": gzip.compress("".join(f"a;f{i} 1\n" for i in range(9999)).encode())[:9000],
        }
        for name, content in contents.items():
            with self.subTest(name):
                done = self.start("top", "--json", self.write(content))
                self.assertIn(done.returncode, (0, 2))
                told = [line for line in done.stderr.splitlines() if b"few samples" not in line]
                self.assertTrue(told)


if __name__ == "__main__":
    main(__doc__)
