"""A script that imports Scrapy and the package once, then forks to run each command it is sent.

A request is four descriptors on the socket named in argv: a channel, then the command's standard streams.
The channel brings the arguments, folder and variables, and takes back the process id and the exit status.
"""

import atexit
import gc
import io
import os
import pkgutil
import re
import runpy
import signal
import socket
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection

from scrapy.settings import Settings


def modules_in(package):
    found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.", onerror=lambda _: None)
    return [module.name for module in found if not module.name.endswith("__main__")]


def scrapy_components():
    return re.findall(r"'(scrapy\.[\w.]+)\.\w+'", repr(Settings().copy_to_dict()))


def preload():
    libraries = ["scrapy.cmdline", "twisted.internet.asyncioreactor", "uvloop", *scrapy_components()]
    for name in [*libraries, *modules_in("scrapy.commands"), *modules_in("sitemapper")]:
        # A command that needs a broken module imports it again, and fails in its own test.
        with suppress(Exception):
            import_module(name)
    # Reading every installed package's metadata would take a tenth of a small crawl's time.
    cmdline = import_module("scrapy.cmdline")
    cmdline.entry_points = cache(cmdline.entry_points)
    cmdline.entry_points(group="scrapy.commands")
    with suppress(Exception):
        import_module("sitemapper.analysis.hierarchy.model").fitted_model()
    assert "twisted.internet.reactor" not in sys.modules, "the commands would share one event loop"
    # Otherwise each command's collector would touch, and so copy, all of this memory.
    gc.freeze()


def reap(*_):
    """Ignoring SIGCHLD would do, but `time` would then miss what the commands cost."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def serve(requests):
    """Returns only in a new process, with the arguments that it is to run."""
    signal.signal(signal.SIGCHLD, reap)
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            requests.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return start(Connection(descriptors[0]), descriptors[1:])
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def start(channel, streams):
    """Forks again, as only a parent can learn how a process ended."""
    arguments, folder, variables = channel.recv()
    if pid := os.fork():
        try:
            for descriptor in streams:
                os.close(descriptor)
            channel.send(pid)
            channel.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)
    channel.close()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    reopen_streams()
    os.chdir(folder)
    os.environ.update(variables)
    # A command is short, and collecting would touch memory that it shares with the server.
    gc.disable()
    # It remembers TMPDIR.
    tempfile.tempdir = None
    return arguments


def reopen_streams():
    """As Python opens them at its start. The old objects remember what kind of file they were given."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)
        buffering = 0 if number and old.write_through else -1
        new = io.TextIOWrapper(
            open(number, "wb" if number else "rb", buffering, closefd=False),  # noqa: SIM115
            old.encoding,
            old.errors,
            newline="\n",
            line_buffering=not old.write_through and (number == 2 or os.isatty(number)),
            write_through=old.write_through,
        )
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def run_script():
    """Ends as Python would, but for freeing each object, which takes as long as a small crawl."""
    sys.path.insert(0, os.path.dirname(sys.argv[0]))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
        sys.exit(0)
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code)


if __name__ == "__main__":
    preload()
    sys.argv = serve(socket.socket(fileno=int(sys.argv[1])))
    run_script()
