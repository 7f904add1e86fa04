"""Noting in the run what became of each output."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from sitemapper.crawling.run import Run
from sitemapper.feeds.drafts import Draft
from sitemapper.model.errors import SitemapperError
from sitemapper.model.text import one_line
from sitemapper.model.urls import without_credentials

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def output_name(uri: str) -> str:
    return "standard output" if uri == "stdout:" else without_credentials(uri)


@contextmanager
def noting_result(run: Run, draft: Draft) -> Iterator[None]:
    """Around the storing of a draft. Any failure fails the run, and is raised again as one of ours."""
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
