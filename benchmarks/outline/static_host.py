"""A folder, served as a static host would serve it: static_host.py FOLDER PORT"""

import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def translate_path(self, path: str) -> str:
        file = super().translate_path(path)
        return f"{file}.html" if not os.path.isdir(file) and os.path.isfile(f"{file}.html") else file

    def list_directory(self, path) -> None:
        self.send_error(404)


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 64
    ThreadingHTTPServer(
        ("127.0.0.1", int(sys.argv[2])), partial(Handler, directory=sys.argv[1])
    ).serve_forever()
