#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: test_files.py FIRESIDE_CLI [UNITTEST_OPTION...]

Archives as input, links and open files as output, and what exports keep to themselves.
"""

import os
import tarfile
import zipfile

from test_cli import CliTest, main, pick

PRIVATE = """\
main;load (/home/secret/secret box (secret)/secret/app.py:12) 20
main;fetch https://me:secret@secret.example/app.js?token=secret 20
main;GET /api/orders/list 500
main;GET /api/users/list 30
"""

LONG = "shop::store(std::vector<Item, std::allocator<Item> > const&, unsigned long)"


class Archives(CliTest):
    def test_a_run_for_each_report(self) -> None:
        members = ["stacks", "prose", "timed"]
        with tarfile.open(self.folder / "tar", "w:gz") as tar:
            for name in members:
                tar.add(self.folder / name, f"night/{name}")
        with zipfile.ZipFile(self.folder / "zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name in members:
                archive.write(self.folder / name, name)

        for name in "tar", "zip":
            report = self.report("top", name, "--run", "stacks")
            self.assertEqual((report["runs"], report["total"]), (["stacks", "timed"], 100))
            self.assertEqual(self.report("top", name, "--run", "1")["total"], 0.007)

    def test_refusals(self) -> None:
        with tarfile.open(self.folder / "none", "w") as tar:
            tar.add(self.folder / "prose", "prose")
        with tarfile.open(self.folder / "cut", "w", format=tarfile.USTAR_FORMAT) as tar:
            tar.add(self.folder / "stacks", "stacks")
        os.truncate(self.folder / "cut", 550)
        (self.folder / "seven").write_bytes(b"7z\xbc\xaf\x27\x1c" + bytes(40))

        self.assertIn("holds no report", self.refusal("top", "none"))
        self.assertIn("cannot be unpacked", self.refusal("top", "cut"))
        self.assertIn("Unpack it", self.refusal("top", "seven"))

    def test_unknown_run_of_a_side(self) -> None:
        message = self.refusal("diff", "--base", "stacks", "--new", "timed", "--run", "nope")
        self.assertEqual(message, "stacks: There is no run “nope”, only: stacks")


class Output(CliTest):
    export = ("export", "stacks", "--to", "md", "-o")

    def test_standard_output_is_appended_to(self) -> None:
        (self.folder / "link").symlink_to("/dev/stdout")
        for name in "/dev/stdout", "/dev/fd/1", "link":
            (self.folder / "log").write_text("first\n")
            with open(self.folder / "log", "a") as log:
                self.assertEqual(self.start(*self.export, name, stdout=log).returncode, 0)
            self.assertRegex((self.folder / "log").read_text(), "^first\n### stacks")

    def test_links_that_lead_nowhere(self) -> None:
        for name, target in ("new", "made"), ("lost", "no/folder"), ("loop", "loop"):
            (self.folder / name).symlink_to(target)
        self.output(*self.export, "new")
        self.assertIn("### stacks", (self.folder / "made").read_text())
        self.assertIn("folder does not exist", self.refusal(*self.export, "lost"))
        self.assertIn("back to itself", self.refusal(*self.export, "loop"))

    def test_owner_is_kept(self) -> None:
        if os.geteuid() != 0:
            self.skipTest("only root can replace another user's file")
        os.chown(self.folder / "prose", 1234, 5678)
        os.chmod(self.folder / "prose", 0o664)
        self.output(*self.export, "prose")
        status = os.stat(self.folder / "prose")
        self.assertEqual(
            (status.st_uid, status.st_gid, status.st_mode & 0o777), (1234, 5678, 0o664)
        )


class Privacy(CliTest):
    def test_names(self) -> None:
        (self.folder / "private").write_text(PRIVATE)
        for kind in "svg", "md", "csv":
            for view in "flame", "tree", "functions", "sandwich":
                text = self.output("export", "private", "--view", view, "--to", kind, "-o", "-")
                self.assertNotIn("secret", text)
                self.assertIn("GET /api/orders/list", text)

    def test_command_line_as_title(self) -> None:
        self.output("export", "stacks", "--title", "py-spy record -- app secret", "-o", "spy.svg")
        self.output("export", "stacks", "--title", "Checkout", "-o", "titled.svg")
        self.assertNotIn("secret", self.output("export", "spy.svg", "-o", "-"))
        self.assertIn("Checkout", self.output("export", "titled.svg", "-o", "-"))


class Names(CliTest):
    def test_search_goes_by_labels(self) -> None:
        (self.folder / "long").write_text(f"main;{LONG} 75\nmain;malloc 25\n")
        search = ("export", "long", "--to=md", "-o", "-", "--search")
        self.assertIn("25.0% matches", self.output(*search, "alloc"))
        self.assertIn("100.0% matches", self.output(*search, "alloc", "--whole-names"))
        self.assertIn("75.0% matches", self.output(*search, "allocator<Item"))

    def test_endless_expression(self) -> None:
        lines = (f"main;n{i}::{'part::' * 3}{'x' * 9}(allo c) 1\n" for i in range(20000))
        (self.folder / "many").write_text("".join(lines))
        self.assertIn("too long", self.refusal("top", "many", "--focus", r"(\w+:*)+alloc"))

    def test_reverse(self) -> None:
        (self.folder / "turned").write_text("scan;parse;main 50\nprint;main 15\n")
        rows = self.report("top", "turned", "--reverse", "--limit=2")["functions"]
        self.assertEqual(pick(rows, "name", "self"), [("scan", 50), ("print", 15)])
        self.assertIn("look reversed", " ".join(self.report("top", "turned")["notes"]))
        self.assertNotIn("reversed", " ".join(self.report("top", "turned", "--reverse")["notes"]))
        self.assertIn("no stacks", self.refusal("top", "flat", "--reverse"))


if __name__ == "__main__":
    main(__doc__)
