"""The sites that benchmarks crawl, served on loopback: python -m benchmarks.sites SITE [DELAY]"""

import asyncio
import mimetypes
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

# A Debian package and the folder in it.
MANUALS = {
    "postgres": ("postgresql-doc-15", "usr/share/doc/postgresql-doc-15/html"),
    "python": ("python3.11-doc", "usr/share/doc/python3.11/html"),
    "jdk": ("openjdk-17-doc", "usr/share/doc/openjdk-17-jre-headless/api"),
}
CACHE = Path.home() / ".cache" / "sitemapper-benchmarks"


def folder(site: str) -> Path:
    package, inside = MANUALS[site]
    if not (CACHE / package).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as work:
            subprocess.run(["apt-get", "download", "-q", package], cwd=work, check=True, stdout=sys.stderr)
            subprocess.run(["dpkg-deb", "--extract", *Path(work).glob("*.deb"), f"{work}/files"], check=True)
            Path(work, "files").rename(CACHE / package)
    return CACHE / package / inside


def generated(path: str, size: int) -> bytes | None:
    """Page n has ten children, a menu of the first twenty pages, and ten links to anchors on others."""
    name = path.removeprefix("/").removesuffix(".html")
    number = 0 if name == "index" else int(name) if name.isdecimal() else size
    if number >= size:
        return None

    def links(numbers: range | list[int], fragment: str = "") -> str:
        items = (f'<li><a href="/{n or "index"}.html{fragment}">Topic {n}</a>' for n in numbers if n < size)
        return f"<ul>{''.join(items)}</ul>"

    others = random.Random(number).choices(range(size), k=min(10, size - 1))
    return (
        f"<!doctype html><title>Topic {number}</title><nav>{links(range(20))}</nav><main>"
        f"<p id=body>{'Some plain prose to fill the page. ' * 130}</p>"
        f"{links(range(10 * number + 1, 10 * number + 11))}</main><aside>{links(others, '#body')}</aside>"
    ).encode()


_SHELL = b"<!doctype html><link rel=stylesheet href=/app.css><body><script src=/app.js></script>"
# It is as large as a small framework, and takes time to compile.
_APPLICATION = (
    "".join(
        f"function part{n}(list) {{ return list.map(each => each * {n}).join() }}\n" for n in range(3_000)
    )
    + "fetch(`/data${location.pathname}`).then(answer => answer.ok ? answer.text() : 'No such topic')"
    ".then(html => { document.documentElement.innerHTML = html })"
).encode()


def scripted(path: str, size: int) -> bytes | None:
    """The generated site as an application: each page is one shell, whose script fetches the content."""
    if path.startswith("/data/"):
        return generated(path.removeprefix("/data"), size)
    files = {"/app.js": _APPLICATION, "/app.css": b"nav li { display: inline }"}
    return _SHELL if path.endswith(".html") else files.get(path)


def content(site: str, root: Path | None, path: str) -> bytes | None:
    if root is None:
        kind, _, size = site.partition(":")
        return (scripted if kind == "scripted" else generated)(path, int(size))
    file = root / path.lstrip("/")
    return file.read_bytes() if ".." not in file.parts and file.is_file() else None


async def serve(site: str, delay: float) -> None:
    root = folder(site) if site in MANUALS else None

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                method, target = (await reader.readuntil(b"\r\n\r\n")).decode().split()[:2]
                path = unquote(target.partition("?")[0])
                path += "index.html" * path.endswith("/")
                body = content(site, root, path)
                if delay:
                    await asyncio.sleep(delay)
                writer.write(
                    f"HTTP/1.1 {'404 Not Found' if body is None else '200 OK'}\r\n"
                    f"Content-Type: {mimetypes.guess_type(path)[0] or 'application/octet-stream'}\r\n"
                    # This header lets LinkChecker lift its own rate cap.
                    f"LinkChecker: yes\r\nContent-Length: {len(body or b'')}\r\n\r\n".encode()
                    + (body if body and method != "HEAD" else b"")
                )
                await writer.drain()
        except (EOFError, ConnectionError):
            writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


@contextmanager
def local(site: str, path: str = "") -> Iterator[str]:
    """Yield the path of a manual's folder, or of a file in it."""
    yield str(folder(site) / path)


@contextmanager
def page_of_items(count: int) -> Iterator[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".html") as file:
        print("<ul>", "<li><a href=/item>An item</a></li>" * count, "</ul>", file=file, flush=True)
        yield file.name


@contextmanager
def served(site: str, delay: float = 0) -> Iterator[str]:
    """Yield the start URL of the site, which a process of its own serves."""
    command = [sys.executable, __file__, site, str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/index.html"
        finally:
            server.kill()


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else 0))
