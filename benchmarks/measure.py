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

    def __str__(self) -> str:
        return f"{self.seconds:.{1 if self.seconds >= 10 else 2}f} s" + (
            f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        )


def measure(command: list[str | Path], folder: Path) -> Measure:
    """Run the command in the folder, where its output is left in the files `out` and `log`."""
    peaks: dict[str, int] = {}
    done = threading.Event()
    with (folder / "out").open("w") as out, (folder / "log").open("w") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=log, stdin=subprocess.DEVNULL)
        watcher = threading.Thread(target=_watch, args=(str(process.pid), peaks, done))
        watcher.start()
        process.wait()
        seconds = time.perf_counter() - began
    done.set()
    watcher.join()
    return Measure(seconds, sum(peaks.values()) / 1024)


def _watch(pid: str, peaks: dict[str, int], done: threading.Event) -> None:
    """Note the peak resident kilobytes of the process and of each descendant."""
    while not done.wait(0.05):
        family = [pid]
        for each in family:
            with suppress(OSError, IndexError):
                family += Path(f"/proc/{each}/task/{each}/children").read_text().split()
                peaks[each] = int(Path(f"/proc/{each}/status").read_text().split("VmHWM:")[1].split()[0])
