"""Timing a whole process, and weighing it with its children."""

import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], folder: Path) -> Measure:
    """Run the command in the folder, where its output is left in the file `log`."""
    peaks: dict[str, int] = {}
    done = threading.Event()
    with (folder / "log").open("w") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        watcher = threading.Thread(target=_watch, args=(str(process.pid), peaks, done))
        watcher.start()
        process.wait()
        seconds = time.perf_counter() - began
    done.set()
    watcher.join()
    return Measure(seconds, sum(peaks.values()) / 1024)


def _watch(pid: str, peaks: dict[str, int], done: threading.Event) -> None:
    """Note the peak resident kilobytes of the process and of each child."""
    while not done.wait(0.05):
        with suppress(OSError, IndexError):
            for each in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
                peaks[each] = int(Path(f"/proc/{each}/status").read_text().split("VmHWM:")[1].split()[0])
