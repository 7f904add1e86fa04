"""Firefox, driven through Marionette. Playwright needs a build of its own."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support.product import need
from tests.support.services import wait_for

ENTER = "\ue007"
# With no DNS, it reaches nothing but the tests' servers.
PREFERENCES = 'user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);'


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("NewSession", timeouts={"implicit": 60_000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def click(self, selector):
        self.send("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self._find(selector), text=text)

    def text(self, selector):
        """Waits for the element."""
        return self.send("GetElementText", id=self._find(selector))

    def _find(self, selector):
        (reference,) = self.send("FindElement", using="css selector", value=selector).values()
        return reference

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(profile):
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES)
    command = [need("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: file.exists() and file.read_text(), "Firefox"))
            with socket.create_connection(("127.0.0.1", port), 120) as line, line.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
