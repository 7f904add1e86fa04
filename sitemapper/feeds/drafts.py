"""An output while it is being written."""

import io
import tempfile
from contextlib import suppress
from typing import IO, Any, cast

from scrapy.extensions.postprocessing import PostProcessingManager


class Draft(io.BufferedIOBase):
    """A temporary file that remembers why it must not be stored, rather than raise in mid-crawl."""

    def __init__(self, uri: str, folder: str | None = None) -> None:
        self.uri = uri
        self.fault: Exception | None = None
        # Files to store beside this one and before it, by name.
        self.parts: dict[str, Draft] = {}
        self.content: IO[bytes] = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    @staticmethod
    def behind(file: Any) -> "Draft":
        return cast("Draft", file.file if isinstance(file, PostProcessingManager) else file)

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
        for part in self.parts.values():
            part.discard()
        with suppress(OSError):
            self.content.close()
