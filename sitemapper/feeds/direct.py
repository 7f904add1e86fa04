"""Writing a site's outputs to local files and standard output, without Scrapy."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Self
from urllib.parse import urlparse

from sitemapper.analysis.site import Site
from sitemapper.crawling.run import Run
from sitemapper.exporters import FORMATS
from sitemapper.feeds.drafts import Draft, noting_result
from sitemapper.feeds.files import AtomicFileStorage
from sitemapper.feeds.outputs import parse_outputs
from sitemapper.model.errors import SitemapperError, UsageError
from sitemapper.options import Options


class DirectOutputs(dict[str, str]):
    """The format of each output, by its file."""

    @classmethod
    def parse(cls, outputs: Iterable[str]) -> Self | None:
        """Parse the outputs, or return None if one needs Scrapy's feeds.

        It may need them for its format, its storage or a placeholder in its name.
        """
        try:
            feeds = parse_outputs(outputs, FORMATS)
        except UsageError:
            return None
        if any("%" in uri or (uri != "stdout:" and urlparse(uri).scheme) for uri in feeds):
            return None
        return cls((uri, feed["format"]) for uri, feed in feeds.items())

    def check(self, options: Options) -> None:
        for uri, name in self.items():
            FORMATS[name].check_options(options)
            try:
                if uri != "stdout:":
                    _storage(uri).check(options.db)
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                raise SitemapperError(f"cannot write {uri}: {cause}") from None

    def write(self, site: Site, run: Run) -> None:
        for uri, name in self.items():
            draft = Draft(uri, name)
            draft.render(site, draft)
            with suppress(SitemapperError), noting_result(run, draft):
                _store(site, draft)
            draft.discard()


def _storage(uri: str) -> AtomicFileStorage:
    return AtomicFileStorage(uri, feed_options={"overwrite": True})


def _store(site: Site, draft: Draft) -> None:
    files = draft.whole_files()
    if draft.uri == "stdout:":
        # Not through sys.stdout, which would try a failed write again at exit.
        with open(os.dup(sys.stdout.fileno()), "wb") as stream:
            for each in files:
                each.copy_to(stream)
        return
    storage = _storage(draft.uri)
    FORMATS[draft.format].check_replacing(site, storage.path.name, storage.read)
    for each in files:
        storage = _storage(each.uri)
        each.copy_to(target := storage.open())
        storage.store(target)
