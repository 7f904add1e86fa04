"""An output while it is being written, and noting what became of it."""

import errno
import io
import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import IN_JSON, IN_MARKUP, IN_TEXT, one_line, without_commands
from sitemapper.model.urls import without_credentials

_OF_TERMINAL = ("stdout:", "/dev/stdout", "/dev/stderr")
# How each text format escapes a # that a CI runner would take for the start of a command.
_HASH_SIGNS = {
    **dict.fromkeys(["json", "jsonl", "jsonlines", "jl"], IN_JSON),
    "xml": IN_MARKUP,
    "csv": IN_TEXT,
    **{name: each.hash_sign for name, each in FORMATS.items()},
}

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Draft(io.BufferedIOBase):
    """A temporary file that remembers why it must not be stored, rather than raise in mid-crawl."""

    def __init__(self, uri: str, format: str = "", folder: str | None = None) -> None:
        self.uri = uri
        self.format = format
        self.fault: Exception | None = None
        # Files to store beside this one and before it.
        self.parts: list[Draft] = []
        self.content: IO[bytes] = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    @property
    def name(self) -> str | None:
        return None if self.uri == "stdout:" else posixpath.basename(self.uri)

    def render(self, site: Site, file: "IO[bytes] | Draft") -> None:
        """Write the site in this draft's format to *file*: the draft, or something that writes to it."""
        try:
            for each in FORMATS[self.format].files(site, self.name):
                target = self._add_part(each.name) if each.name and each.name != self.name else file
                for chunk in each.chunks:
                    target.write(chunk)
        except SitemapperError as error:
            self.fault = error

    def whole_files(self) -> "list[Draft]":
        """Return the parts and then this draft, in the order to store them. Raise the fault of any."""
        for each in (*self.parts, self):
            if each.fault:
                raise each.fault
        return [*self.parts, self]

    def copy_to(self, target: IO[bytes], is_text: bool = True) -> None:
        self.content.seek(0)
        if is_text and self.uri in _OF_TERMINAL and (hash_sign := _HASH_SIGNS.get(self.format)):
            lines = (line.decode(errors="surrogateescape") for line in self.content)
            target.writelines(
                without_commands(each, hash_sign).encode(errors="surrogateescape") for each in lines
            )
        else:
            shutil.copyfileobj(self.content, target)
        target.flush()

    def _add_part(self, name: str) -> "Draft":
        self.parts.append(Draft(posixpath.join(posixpath.dirname(self.uri), name)))
        return self.parts[-1]

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            if not self.fault:
                self.content.write(data)
        except OSError as error:
            self.fault = error
        return len(data)

    def discard(self) -> None:
        for part in self.parts:
            part.discard()
        with suppress(OSError):
            self.content.close()


def output_name(uri: str) -> str:
    return "standard output" if uri == "stdout:" else without_credentials(uri)


@contextmanager
def noting_result(run: Run, draft: Draft) -> Iterator[None]:
    """Record in the run whether the block stored the draft.

    Any failure fails the run, and is raised again as a SitemapperError.
    """
    try:
        yield
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return
    # Each kind of storage has exceptions of its own.
    except Exception as error:
        cause = one_line(getattr(error, "strerror", None) or str(error))
        run.outputs.is_disk_full |= getattr(error, "errno", None) in _NO_ROOM
        run.fail(SitemapperError(f"{output_name(draft.uri)} was not written: {cause}"))
        raise SitemapperError(cause) from error
    if draft.uri != "stdout:":
        run.outputs.written += [without_credentials(each.uri) for each in (draft, *draft.parts)]
