"""What all scenarios share. They use one server, so each has keys of its own."""

import atexit
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

URL = f"redis://127.0.0.1:{os.environ['INTEROP_PORTS']}"

PATIENCE = 60  # In seconds. Only a failing scenario waits this long.


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def start_worker(module: str, *args: str) -> None:
    """Runs a library's own command in this folder until the tests end."""
    process = subprocess.Popen([sys.executable, "-m", module, *args], cwd=Path(__file__).parent, process_group=0)

    @atexit.register
    def kill() -> None:  # An orderly shutdown is slow, and would save nothing that we need.
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
