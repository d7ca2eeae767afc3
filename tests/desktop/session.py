# SPDX-License-Identifier: GPL-3.0-or-later
"""A desktop of the test's own: a display, a session bus, and a screen reader's view of them."""

import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Callable, Iterator, TypeVar

T = TypeVar("T")


def start(stack: ExitStack, *command: str | Path, **options: Any) -> "subprocess.Popen[str]":
    process = stack.enter_context(subprocess.Popen(command, text=True, **options))
    stack.callback(process.terminate)
    return process


def read_address(stack: ExitStack, *command: str) -> str:
    process = start(stack, *command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout is not None
    return process.stdout.readline().strip()


def enter(stack: ExitStack, prefix: Path, home: Path) -> None:
    """Replaces this process's environment, so that nothing of the user's desktop takes part."""
    os.environ.clear()
    os.environ.update(
        ADW_DISABLE_PORTAL="1",
        GIO_USE_VFS="local",
        GSETTINGS_BACKEND="keyfile",
        HOME=str(home),
        LC_ALL="C.UTF-8",
        PATH=f"{prefix}/bin:/usr/bin:/bin",
        XDG_DATA_DIRS=f"{prefix}/share:/usr/share",
        XDG_RUNTIME_DIR=str(home),
    )
    display = read_address(
        stack, "Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"
    )
    os.environ["DISPLAY"] = ":" + display
    bus = read_address(stack, "dbus-daemon", "--session", "--nofork", "--print-address")
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus


def run(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, **environment})


def wait_for(probe: Callable[[], T]) -> T:
    deadline = time.monotonic() + 30
    while not (result := probe()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return result


def walk(node: Any) -> Iterator[Any]:
    yield node
    for child in node:
        if child is not None:
            yield from walk(child)


def list_accessibles() -> list[Any]:
    # Importing it connects to the bus, which must be there by then.
    import pyatspi  # type: ignore
    from gi.repository import GLib  # type: ignore

    while GLib.MainContext.default().iteration(False):
        pass
    try:
        return [node for node in walk(pyatspi.Registry.getDesktop(0)) if node.getRoleName()]
    except GLib.Error:  # a widget went away meanwhile
        return []


def list_names() -> list[str]:
    from gi.repository import GLib

    try:
        return [node.name for node in list_accessibles() if node.name]
    except GLib.Error:
        return []


def press(*keys: str) -> None:
    """With no window manager, keys go to the window under the pointer."""
    run("xdotool", "mousemove", "200", "10", "key", "--delay", "100", *keys)
