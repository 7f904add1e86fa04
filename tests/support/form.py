"""A running `sitemapper serve`, and a site for it to scan."""

import json
import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.support.services import wait_for
from tests.support.web import page, reserve_port

HOSTILE = "</script><img src=x onerror=alert(1)>"
ROUTES = {
    "/": page("guide/", "odd", "gone", title="Acme"),
    "/guide/": page("install.html", title="Guide"),
    "/guide/install.html": "<title>Installing</title>",
    "/odd": f"<title>{HOSTILE}</title>",
}


class Form:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        _, self.host, self.root, *_ = urlsplit(self.url)

    def ask(self, path, fields=None, **headers):
        """The status, the body, and where a redirect leads."""
        connection = HTTPConnection(self.host, timeout=60)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        path = path if path.startswith("/") else self.root + path
        connection.request("GET" if fields is None else "POST", path, fields and urlencode(fields), headers)
        with connection.getresponse() as response:
            answer = response.status, response.read().decode(), response.getheader("Location")
        connection.close()
        return answer

    def begin(self, **fields):
        status, body, job = self.ask("", {"result": "map"} | fields)
        assert status == 303, body
        return job

    def progress(self, job):
        return json.loads(self.ask(f"{job}/progress")[1])

    def scan(self, **fields):
        job = self.begin(**fields)
        wait_for(lambda: self.progress(job)["done"], "the crawl")
        return job

    def visit(self, tab, path):
        tab.goto(f"http://{self.host}{path}")

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            assert "Traceback" not in self.process.communicate(timeout=30)[1]
            assert self.process.returncode == 0
            # The next form with the same data expects this port to be free.
            reserve_port(urlsplit(self.url).port)


def scan_in(tab, address=None):
    if address:
        tab.get_by_label("Address", exact=True).fill(address)
    tab.get_by_role("button", name="Scan", exact=True).click()


def error_beside(name, body):
    found = re.search(f'id="{name}-error"[^>]*>(.*?)</p>', body)
    return found and found[1]
