#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_inlining.py FIRESIDE_CLI [UNITTEST_OPTION...]

Inlined frames, and the instances of templates.
"""

import json
from collections import Counter

from test_cli import CliTest, main
from test_perf_data import CPP, PerfTest

JAVA = "run_[j];get_[i];hash_[j] 5\nrun_[j];get_[i];size_[i] 3\nrun_[j];put_[j];get_[j] 2\n"

# perf calls "start" inlined only because its symbol has another name.
SCRIPT = """\
a 1 1.0: 1 cycles:
\t  10 step+0x1 (inlined)
\t  10 walk+0x1 (/bin/a)
\t  20 start+0x1 (inlined)
\t  30 entry+0x1 (/bin/a)

"""


class Inlining(CliTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "java").write_text(JAVA)

    def marks(self, *arguments: str) -> dict[str, str]:
        rows = self.report("top", *arguments)["functions"]
        return {row["name"]: row["inlined"] for row in rows if "inlined" in row}

    def test_marks(self) -> None:
        (self.folder / "copy").write_text(JAVA)
        self.output("convert", "java", "--to", "pprof", "-o", "pprof")
        self.output("convert", "java", "--to", "folded", "-o", "folded")
        for arguments in "java", "java copy", "java --split-threads", "pprof", "folded":
            with self.subTest(arguments):
                self.assertEqual(
                    self.marks(*arguments.split()), {"get": "partly", "size": "always"}
                )

    def test_each_frame_has_its_own_mark(self) -> None:
        nodes = self.report("tree", "java")["nodes"]
        gets = [(node["total"], node.get("inlined")) for node in nodes if node["name"] == "get"]
        self.assertEqual(gets, [(8, "always"), (2, None)])

    def test_no_inline(self) -> None:
        self.assertEqual(
            self.top("java", "--no-inline"),
            [("hash", 5, 5), ("run", 3, 10), ("get", 2, 2), ("put", 0, 2)],
        )
        self.assertEqual(self.marks("java", "--no-inline"), {})

    def test_perf_script(self) -> None:
        (self.folder / "script").write_text(SCRIPT)
        self.assertEqual(self.marks("script"), {"step": "always"})

    def test_firefox(self) -> None:
        thread = {
            "stringArray": ["outer", "inner"],
            "funcTable": {"name": [0, 1], "length": 2},
            "frameTable": {"func": [0, 1], "inlineDepth": [0, 1], "length": 2},
            "stackTable": {"frame": [0, 1], "prefix": [None, 0], "length": 2},
            "samples": {"stack": [1], "time": [0], "length": 1},
        }
        meta = {"interval": 1, "version": 24, "preprocessedProfileVersion": 49}
        (self.folder / "fx").write_text(json.dumps({"meta": meta, "libs": [], "threads": [thread]}))
        self.assertEqual(self.marks("fx"), {"inner": "always"})

    def test_templates(self) -> None:
        instances = {
            "max<…>(…)": [
                "int max<int>(int, int)",
                "long long max<long long>(long long, long long)",
            ],
            "V<…>::operator<(…)": ["V<int>::operator<(int)", "V<V<char> >::operator<(char)"],
            "<a::Vec<…> as Drop>::drop": [
                "<a::Vec<u8> as Drop>::drop",
                "<a::Vec<T> as Drop>::drop",
            ],
            "a::swap::<…>": ["a::swap::<u8>", "a::swap::<(u8, u8)>"],
            "m.(*L[...]).Add": ["m.(*L[go.shape.int]).Add", "m.(*L[go.shape.[]int]).Add"],
        }
        others = ["f(int)", "f(char)", "A.<init>", "A.<clinit>", "<A as T>::f", "<B as T>::f"]
        names = [name for group in instances.values() for name in group] + others
        (self.folder / "mixed").write_text("".join(f"main;{name} 1\n" for name in names))
        self.assertEqual(
            {name: own for name, own, _ in self.top("mixed", "--merge-templates")},
            {"main": 0} | dict.fromkeys(instances, 2) | dict.fromkeys(others, 1),
        )


HOLDER = """
static volatile long sum;
static inline __attribute__((always_inline)) void add(void) {
  for (long i = 0; i < 100000000; i++) sum += i;
}
__attribute__((noinline)) void hold(void) { add(); }
int main(void) { hold(); }
"""


class Recorded(PerfTest):
    def test_no_inline_agrees_with_perf(self) -> None:
        self.tool("c++", "-g", "-O1", "-o", "work", "work.cpp", work_cpp=CPP)
        for options in list[str](), ["-g"]:
            with self.subTest(options):
                self.record(*options)
                leaves: Counter[str] = Counter()
                for stack, count in self.list_stacks().items():
                    leaves[stack[0]] += count
                selves = self.costs("self", "perf.data", "--no-inline", "--metric", "samples")
                self.assertEqual(selves["geo::Grid<int>::fill"], leaves["geo::Grid<int>::fill"])
                self.assertNotIn("geo::Grid<int>::inlined", selves)

    def test_a_holder_is_found_in_samples_without_callers(self) -> None:
        self.tool("cc", "-g", "-O2", "-o", "work", "work.c", work_c=HOLDER)
        self.record()
        samples = self.list_stacks()[("hold",)]
        report = self.report("lines", "perf.data", "hold", "--metric", "samples")
        self.assertGreater(samples, 0)
        self.assertEqual(sum(line["self"] for line in report["lines"]), samples)
        self.assertEqual([file["self"] for file in report["files"]], [samples])


if __name__ == "__main__":
    main(__doc__)
