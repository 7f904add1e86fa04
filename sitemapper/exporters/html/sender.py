"""What the sender of a report adds to it: a title, a note and a logo."""

import re
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple, Self

from sitemapper.model.errors import BadValue
from sitemapper.options import Options

MAX_LOGO_SIZE = 1_000_000
TOO_LARGE = f"the picture is larger than {MAX_LOGO_SIZE // 1_000_000} MB"
# A browser takes a data: URL's word for its type, and a file's name may be wrong.
_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF.{4}WEBP",
    "svg+xml": rb"(?:\xef\xbb\xbf)?\s*+(?:<[?!][^>]*+>\s*+|<!--.*?-->\s*+){0,9}(?:\]>\s*+)?<svg\b",
}


class Sender(NamedTuple):
    title: str
    note: str
    # A data: URL.
    logo: str

    @classmethod
    def of(cls, options: Options) -> Self:
        logo = _read_logo(options.report_logo) if options.report_logo else ""
        return cls(options.report_title or "", options.report_note or "", logo)


def check_options(options: Options) -> None:
    Sender.of(options)


def as_data_url(logo: bytes) -> str:
    if len(logo) > MAX_LOGO_SIZE:
        raise BadValue("report_logo", TOO_LARGE)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, logo, re.DOTALL):
            return f"data:image/{kind};base64,{b64encode(logo).decode()}"
    raise BadValue("report_logo", "the file is no PNG, JPEG, GIF, WebP or SVG picture")


def _read_logo(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return as_data_url(file.read(MAX_LOGO_SIZE + 1))
    except OSError as error:
        raise BadValue("report_logo", f"cannot read {path}: {error.strerror}") from None
