"""Starting Python scripts from fork_server.py, which spares each of them a second of imports."""

import atexit
import os
import socket
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path


class ForkServer:
    """A process of its own, since pytest's has threads, which do not survive a fork."""

    def __init__(self, environment):
        self._requests, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", Path(__file__).with_name("fork_server.py"), str(theirs.fileno())]
            self._process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
        atexit.register(self._stop)

    def start(self, command, cwd, env, streams):
        """A channel that gives the process id, and later the exit status."""
        channel, theirs = Pipe()
        with theirs:
            socket.send_fds(self._requests, [b"."], [theirs.fileno(), *streams])
        channel.send(([os.fspath(word) for word in command], os.path.abspath(cwd or "."), env))
        return channel

    def _stop(self):
        self._requests.close()
        self._process.wait()


class Forked(subprocess.Popen):
    """Popen's pipes and signals, for a process that the server starts."""

    def __init__(
        self, server, command, env, *, cwd=None, stdin=None, stdout=None, stderr=None, encoding=None
    ):
        self._server, self._cwd, self._env = server, cwd, env
        super().__init__(command, stdin=stdin, stdout=stdout, stderr=stderr, encoding=encoding)

    def _execute_child(self, command, *details):
        # Both ends of each of the three pipes, with -1 for a stream that is inherited.
        ends = details[9:15]
        streams = [number if end == -1 else end for number, end in enumerate((ends[0], ends[3], ends[5]))]
        self._channel = self._server.start(command, self._cwd, self._env, streams)
        self._close_pipe_fds(*ends)
        self.pid = self._channel.recv()

    def poll(self, timeout=0):
        if self.returncode is None and self._channel.poll(timeout):
            with self._channel:
                self.returncode = self._channel.recv()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode
