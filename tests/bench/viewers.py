# SPDX-License-Identifier: GPL-3.0-or-later
"""Times a program with a window, from its start until it is idle. It starts as it would for a new
user: with an empty home folder, and with no variable that chooses a renderer.
"""

import functools
import http.server
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

INTERVAL = 0.01  # seconds between two readings of the processor time
STRETCH = 10  # readings; a blinking cursor does not make so long a stretch busy
BUSY = 0.2  # of a core
PATIENCE = 180  # seconds
TUNING = ("GSK_", "GDK_DEBUG", "GDK_DISABLE", "LIBGL_", "XDG_")
CHROMIUM = """chromium --no-sandbox --no-first-run --disable-background-networking --disable-sync
    --disable-component-update --disable-quic --use-angle=swiftshader --enable-unsafe-swiftshader"""


class Meter:
    """The processor time of a session's processes, and the peak memory of the largest."""

    def __init__(self, session: int) -> None:
        self.session = session
        self.seconds = {session: 0.0}
        self.megabytes = 0.0

    def find_processes(self) -> None:
        for process in (int(name) for name in os.listdir("/proc") if name.isdigit()):
            with suppress(OSError):
                if os.getsid(process) == self.session:
                    self.seconds.setdefault(process, 0)
                    status = Path(f"/proc/{process}/status").read_text()
                    if peak := re.search(r"VmHWM:\s*(\d+)", status):
                        self.megabytes = max(self.megabytes, int(peak[1]) * 1024 / 1e6)

    def read(self) -> float:
        for process in self.seconds:
            # This is the clock of clock_getcpuclockid(), which Python lacks.
            with suppress(OSError):
                self.seconds[process] = time.clock_gettime(~process << 3 | 2)
        return sum(self.seconds.values())


def wait_until_idle(meter: Meter, start: float, quiet: float) -> float:
    """The seconds until the session was last busy, once it has not been for `quiet` seconds."""
    readings = [(start, 0.0)]
    busy = start

    def was_busy(since: int) -> bool:
        (then, before), (now, after) = readings[max(since, -len(readings))], readings[-1]
        return after - before > BUSY * (now - then)

    while time.monotonic() - busy < quiet and busy - start < PATIENCE:
        time.sleep(INTERVAL)
        if len(readings) % STRETCH == 0:
            meter.find_processes()
        readings.append((time.monotonic(), meter.read()))
        if was_busy(-2) and was_busy(-1 - STRETCH):
            busy = readings[-1][0]
    return busy - start


def watch(command: list[str], quiet: float) -> tuple[float, float] | None:
    """The seconds until it was idle and its peak memory in MB, or None if it quit."""
    variables = {name: text for name, text in os.environ.items() if not name.startswith(TUNING)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        start = time.monotonic()
        viewer = subprocess.Popen(
            command,
            env=variables | {"HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        meter = Meter(viewer.pid)
        try:
            seconds = wait_until_idle(meter, start, quiet)
        finally:
            os.killpg(viewer.pid, signal.SIGKILL)
        return (seconds, meter.megabytes) if viewer.wait() == -signal.SIGKILL else None


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve_speedscope(path: Path) -> Iterator[list[str]]:
    """The command that opens `path` in the npm package of speedscope that $SPEEDSCOPE names."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "app").symlink_to(Path(os.environ["SPEEDSCOPE"], "dist/release").resolve())
        Path(folder, path.name).symlink_to(path)
        handler = functools.partial(QuietHandler, directory=folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}/app/index.html#profileURL=/{path.name}"
            yield [*CHROMIUM.split(), url]
            server.shutdown()
