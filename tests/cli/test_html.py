#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_html.py FIRESIDE_CLI [UNITTEST_OPTION...]

Uses exported web pages in Chromium, by clicks and keys.
"""

from typing import Any

from browser import Browser
from test_cli import CliTest, main
from test_export import AFTER, BEFORE, VERDICT

HOSTILE = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "</template>&amp", '"a\'=b"']


def frame(name: str) -> str:
    return f'.frame[aria-label^="{name}"]'


class Page(CliTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *arguments: str, **options: Any) -> None:
        self.output("export", *arguments, "-o", "out.html")
        self.browser.open(self.folder / "out.html", **options)

    def tearDown(self) -> None:
        """No page has an error, breaks its policy or asks for anything but itself."""
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.heard("Log.entryAdded"), [])
        self.assertLessEqual(len(self.browser.heard("Network.requestWillBeSent")), 1)

    def widths(self, panel: str = ".panel") -> list[tuple[str, int]]:
        """Each frame's name and its percentage of the panel."""
        name = "e.ariaLabel.split('\\n')[0]"
        width = "Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)"
        return [(a, b) for a, b in self.browser.read(f"{panel} .frame", f"[{name}, {width}]")]

    def rows(self) -> Any:
        return self.browser.read("tbody th")

    def test_zoom_and_tooltip(self) -> None:
        self.open("stacks")
        whole = [("all", 100), ("main", 100), ("parse", 70), ("scan", 50), ("print", 20)]
        self.assertEqual(self.widths(), [*whole, ("scan", 5)])
        self.browser.point(frame("print"))
        self.assertEqual(
            self.browser.read("#tooltip"), ["print\nTotal 20 (20.0%), self 15 (15.0%)"]
        )
        self.browser.click(frame("print"))
        self.assertEqual(self.widths(), [*whole[:2], ("print", 100), ("scan", 25)])
        self.browser.click("#reset")
        self.assertEqual(self.widths()[:5], whole)
        self.browser.click("tbody button")
        self.assertEqual(self.widths()[2:], [("parse", 100), ("scan", 100)])

    def test_keyboard_and_screen_reader(self) -> None:
        self.open("stacks")
        self.browser.press("Tab", "Tab", "Tab", "ArrowUp", "ArrowUp", "ArrowRight")
        self.assertRegex(self.browser.read("#tooltip")[0], "^print\n")
        active = "document.getElementById(e.getAttribute('aria-activedescendant')).ariaLabel"
        self.assertRegex(self.browser.read(":focus", active)[0], "^print\n")
        self.browser.press("Enter")
        self.assertIn(("print", 100), self.widths())
        self.browser.press("Escape")
        self.assertIn(("print", 20), self.widths())
        self.browser.press("Tab", "Enter")
        self.assertEqual(self.rows(), ["main", "parse", "print", "scan"])

        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        heard = [(n["role"]["value"], n["name"]["value"]) for n in nodes if "name" in n]
        for item in ("tree", "Flame Graph"), ("rowheader", "scan"), ("searchbox", "Search"):
            self.assertIn(item, heard)
        self.assertEqual([role for role, _ in heard].count("treeitem"), 6)

    def test_search(self) -> None:
        self.open("stacks", "--search", "^p")
        self.assertEqual(self.rows(), ["parse", "print"])
        self.browser.press("/", *"sca")
        self.assertEqual(self.rows(), ["scan"])
        self.assertEqual(len(self.browser.read(".matched")), 2)
        self.assertEqual(self.browser.read("#found"), ["Matches in this page: 1"])
        self.browser.press("Enter", "Enter")
        self.assertEqual(self.widths()[2:], [("print", 100), ("scan", 100)])

    def test_sort(self) -> None:
        self.open("stacks")
        self.assertEqual(self.rows(), ["scan", "parse", "print", "main"])
        self.browser.click("thead th:nth-child(3) button")
        self.assertEqual(self.rows(), ["main", "parse", "scan", "print"])
        self.browser.click("thead th:nth-child(3) button")
        self.assertEqual(self.rows(), ["print", "scan", "parse", "main"])
        self.assertEqual(self.browser.read("[aria-sort=ascending]"), ["Total"])

    def test_comparison(self) -> None:
        (self.folder / "before").write_text(BEFORE)
        (self.folder / "after").write_text(AFTER)
        self.open("before", "after", "--note", "parse=Look here", "--caption", "Second try")
        self.assertIn(VERDICT, self.browser.read("h1")[0])
        self.assertEqual(
            self.browser.read("#pins li, #caption"), ["1 parse: Look here", "Second try"]
        )
        self.assertIn(("parse", 25), self.widths(".panel:first-child"))
        self.assertIn(("parse", 85), self.widths(".panel:last-child"))
        self.assertEqual(self.browser.read(".frame .badge"), ["1", "1"])
        self.browser.click("[data-view=diff]")
        self.assertEqual(self.browser.read(frame("parse") + " span"), ["parse", "+2,400"])
        self.assertIn(("check", 9), self.widths())

    def test_deep_cause_is_in_sight(self) -> None:
        callers = ";".join(f"level{i}" for i in range(100))
        (self.folder / "before").write_text(BEFORE.replace("main", callers))
        (self.folder / "after").write_text(AFTER.replace("main", callers))
        self.open("before", "after", "--view", "diff")
        box = self.browser.read(frame("parse"), "e.getBoundingClientRect().toJSON()")[0]
        seen = f"document.elementFromPoint({box['x'] + 9}, {box['y'] + 9})?.textContent"
        self.assertEqual(self.browser.evaluate(seen), "parse")

    def test_dark_and_narrow(self) -> None:
        colors = []
        for dark in False, True:
            self.open("stacks", dark=dark, width=360)
            colors += self.browser.read("body, " + frame("main"), "getComputedStyle(e).background")
            self.assertLessEqual(self.browser.evaluate("document.body.scrollWidth"), 360)
        self.assertEqual(len(set(colors)), 4)

    def test_names_stay_text(self) -> None:
        (self.folder / "odd").write_text("".join(f"main;{name} 10\n" for name in HOSTILE))
        words = "</title></style><!--</script>"
        self.open("odd", "--title", words, "--caption", words, "--note", f"main={words}")
        self.assertEqual(self.browser.read("h1, #caption"), [words, words])
        self.assertEqual(self.browser.evaluate("document.title"), words)
        self.assertCountEqual([name for name, _ in self.widths()], ["all", "main", *HOSTILE])
        self.assertCountEqual(self.browser.read("tbody button"), ["main", *HOSTILE])
        self.assertEqual(self.browser.evaluate("document.images.length"), 0)

    def test_policy_refuses_other_scripts(self) -> None:
        self.open("stacks")
        page = self.folder / "out.html"
        page.write_text(page.read_text().replace("</main>", "<script>window.ran = 1</script>"))
        self.browser.open(page)
        self.assertIsNone(self.browser.evaluate("window.ran"))
        self.assertIn("Content Security Policy", str(self.browser.heard("Log.entryAdded")))
        self.browser.events.clear()

    def test_flat_report_and_trend(self) -> None:
        self.open("flat")
        self.assertEqual(self.browser.read("h2"), ["Bars", "Functions"])
        self.assertEqual(self.rows()[:3], ["squeeze", "memcpy", "main"])
        nights = [f"night-{i}" for i in range(8)]
        for i, name in enumerate(nights):
            (self.folder / name).write_text(BEFORE if i < 4 else AFTER)
        self.open(*nights, "--view", "trend")
        self.assertIn("Step at night-4", self.browser.read("h1")[0])
        self.assertEqual(len(self.browser.read(".picture")), 1)

    def test_large_profile_says_what_is_left_out(self) -> None:
        lines = (f"main;group{i % 50};leaf_{i}_{'x' * 400} {1 + i % 7}\n" for i in range(10000))
        (self.folder / "large").write_text("".join(lines))
        self.open("large", "--note", f"leaf_0_{'x' * 400}=Narrow")
        self.assertLess((self.folder / "out.html").stat().st_size, 3_000_000)
        remarks = " ".join(self.browser.read("p.dim"))
        self.assertRegex(remarks, r"only the [\d,]+ widest frames.*Cut after [\d,]+ of 10,051 rows")
        self.assertEqual(len(self.browser.read(".left-out")), 50)
        self.browser.click("#pins button")
        self.assertEqual(self.browser.read(".frame .badge"), ["1"])
        self.browser.click("thead th:nth-child(3) button")
        self.assertEqual(self.rows()[0], "main")

    def test_no_folders_and_no_profile(self) -> None:
        page = self.output("export", str(self.folder / "timed"), "--to", "html", "-o", "-")
        for folder in str(self.folder), "/bin/", "/lib/":
            self.assertNotIn(folder, page)
        (self.folder / "page").write_text(page)
        self.assertIn("Open it in a web browser", self.refusal("top", "page"))


if __name__ == "__main__":
    main(__doc__)
