"""Serve the example site on loopback and map it. Its link to the spelt loaf is broken on purpose."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


handler = partial(QuietHandler, directory=Path(__file__).parent / "site")
with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
    Thread(target=server.serve_forever, daemon=True).start()
    start = f"http://127.0.0.1:{server.server_port}/"
    sys.exit(subprocess.call([sys.executable, "-m", "sitemapper", "map", start, *sys.argv[1:]]))
