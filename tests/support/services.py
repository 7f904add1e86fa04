"""Starting other people's servers on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from tests.support.product import ENVIRONMENT, need
from tests.support.web import reserve_port


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def fetch(url, encoding="utf-8", **form):
    with build_opener(ProxyHandler({})).open(url, urlencode(form).encode() if form else None) as response:
        return response.read().decode(encoding)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def service(command, port, cwd, **variables):
    environment = {name: value for name, value in ENVIRONMENT.items() if name != "SCRAPY_SETTINGS_MODULE"}
    with (
        (cwd / "service.log").open("w") as log,
        subprocess.Popen(command, cwd=cwd, env=environment | variables, stdout=log, stderr=log) as process,
    ):
        try:
            wait_for(lambda: is_listening(port) or process.poll() is not None, command[0])
            assert process.poll() is None, (cwd / "service.log").read_text()
            yield
        finally:
            process.terminate()


@contextmanager
def _public_copy(folder):
    """Started by root, a server serves as nobody, who may not enter pytest's folders."""
    with tempfile.TemporaryDirectory() as public:
        shutil.copytree(folder / "www", public, dirs_exist_ok=True)
        os.chmod(public, 0o755)
        yield public


@contextmanager
def apache(folder, directives):
    """Yield the origin of a server for the files in folder/www, which may have an .htaccess."""
    port, modules = reserve_port(), ("mpm_event", "authz_core", "mime", "dir", "include", "rewrite")
    with _public_copy(folder) as public:
        (folder / "httpd.conf").write_text(
            "".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n" for name in modules)
            + f"ServerName localhost\nListen 127.0.0.1:{port}\nUser #65534\nGroup #65534\nPidFile pid\n"
            + f"ErrorLog service.log\nTypesConfig /dev/null\nDocumentRoot {public}\n"
            + f"<Directory {public}>\nAllowOverride All\n</Directory>\n"
            + f"AddType text/html .html .shtml\n{directives}\n"
        )
        with service([need("apache2"), "-X", "-d", folder, "-f", "httpd.conf"], port, folder):
            yield f"http://127.0.0.1:{port}"


@contextmanager
def nginx(folder, directives):
    """Yield the origin of a server for the files in folder/www."""
    port, kinds = reserve_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with _public_copy(folder) as public:
        (folder / "nginx.conf").write_text(
            "daemon off; pid pid; error_log stderr; events {} http { access_log off; default_type text/html;"
            + "".join(f"{kind}_temp_path tmp;" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; root {public};\n{directives}\n}} }}"
        )
        with service([need("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port, folder):
            yield f"http://127.0.0.1:{port}"


@contextmanager
def ftp_server(folder, anonymous=True):
    """Yield the host and port of a server where `writer` has the password `pen`."""

    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()
        auth_failed_timeout = 0.01

    Handler.authorizer.add_user("writer", "pen", str(folder), perm="elrwfdm")
    if anonymous:
        Handler.authorizer.add_anonymous(str(folder))
    server, stop = FTPServer(("127.0.0.1", 0), Handler, ioloop=IOLoop()), threading.Event()

    def serve():
        while not stop.is_set():
            server.ioloop.loop(timeout=0.02, blocking=False)
        server.close_all()

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield f"127.0.0.1:{server.address[1]}"
    finally:
        stop.set()
        thread.join()
