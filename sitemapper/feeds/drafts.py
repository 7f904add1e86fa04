"""An output while it is being written."""

import io
import posixpath
import tempfile
from contextlib import suppress
from typing import IO, Any, cast

from scrapy.extensions.postprocessing import PostProcessingManager


class Draft(io.BufferedIOBase):
    """A temporary file that remembers why it must not be stored, rather than raise in mid-crawl."""

    def __init__(self, uri: str, format: str = "", folder: str | None = None) -> None:
        self.uri = uri
        self.format = format
        self.fault: Exception | None = None
        # Files to store beside this one and before it.
        self.parts: list[Draft] = []
        self.content: IO[bytes] = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    @staticmethod
    def behind(file: Any) -> "Draft":
        return cast("Draft", file.file if isinstance(file, PostProcessingManager) else file)

    @property
    def name(self) -> str | None:
        return None if self.uri == "stdout:" else posixpath.basename(self.uri)

    def add_part(self, name: str) -> "Draft":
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
