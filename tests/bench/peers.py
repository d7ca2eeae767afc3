#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""usage: peers.py kcachegrind|hotspot|speedscope FILE

Opens FILE in a viewer that cannot say when it has drawn it, and waits until the viewer has been
idle for a while. Prints the seconds until it was last busy, and its peak memory in MB.

speedscope runs in Chromium, from the npm package in the folder that $SPEEDSCOPE names.
"""

import functools
import http.server
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

INTERVAL = 0.1
IDLE = 1.5  # seconds under a fifth of a core
PATIENCE = 180
CHROMIUM = """chromium --no-sandbox --no-first-run --disable-background-networking --disable-sync
    --disable-component-update --disable-quic --use-angle=swiftshader --enable-unsafe-swiftshader"""


def look(session: int) -> tuple[float, float]:
    """The processor seconds of a session, and the memory of its largest process."""
    ticks = pages = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[3]) == session:
            ticks += sum(map(int, fields[11:15]))
            pages = max(pages, int(fields[21]))
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def watch(command: list[str], home: str) -> tuple[float, float]:
    start = busy = time.perf_counter()
    used = peak = 0.0
    viewer = subprocess.Popen(
        command,
        env={**os.environ, "HOME": home},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        while time.perf_counter() - busy < IDLE and busy - start < PATIENCE:
            time.sleep(INTERVAL)
            seconds, megabytes = look(viewer.pid)
            if seconds - used > INTERVAL / 5:
                busy = time.perf_counter() - INTERVAL
            used, peak = seconds, max(peak, megabytes)
    finally:
        os.killpg(viewer.pid, signal.SIGKILL)
        if viewer.wait() != -signal.SIGKILL:
            sys.exit(f"{command[0]} quit")
    return busy - start, peak


def serve_speedscope(path: Path, folder: str) -> list[str]:
    Path(folder, "app").symlink_to(Path(os.environ["SPEEDSCOPE"], "dist/release").resolve())
    Path(folder, path.name).symlink_to(path)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/app/index.html#profileURL=/{path.name}"
    return [*CHROMIUM.split(), f"--user-data-dir={folder}/data", url]


def main(viewer: str, file: str) -> None:
    path = Path(file).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = serve_speedscope(path, folder) if viewer == "speedscope" else [viewer, str(path)]
        print(*watch(command, folder))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
