"""Run `sitemapper map START FLAGS...` beside a helper, with a Redis server of their own."""

import socket
import subprocess
import sys

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = str(probe.getsockname()[1])
command, redis = sys.argv[1:], ["--redis", f"redis://127.0.0.1:{port}"]
server = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as running:
    next(line for line in running.stdout if "Ready to accept" in line)
    with subprocess.Popen([*command[:3], *redis]):
        subprocess.run([*command, *redis], check=False)
    running.terminate()
