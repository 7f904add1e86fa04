"""A repository's files, as a code forge shows them."""

import os
from urllib.parse import parse_qs

from sitemapper.crawling.local.folder import Failure, File, LocalFolder
from sitemapper.model.urls import normalise
from sitemapper.parsing.media import HTML_TYPES, MARKDOWN, is_markdown, media_type_of_file

DIRECTORY = "inode/directory"


class Repository(LocalFolder):
    def look_up(self, url: str) -> File | Failure:
        address, _, query = normalise(url).partition("?")
        found = self._find(self._names_in(address))
        if isinstance(found, Failure):
            return found
        if os.path.isdir(found):
            if readme := self.readme_of(found):
                return File(readme, self.url_of(readme), MARKDOWN)
            return File(found, self.url_of(os.path.join(found, "")), DIRECTORY)
        if address.endswith("/") or not os.path.isfile(found):
            return Failure()
        if is_markdown(found):
            # As source text, it has an anchor for each line.
            is_plain = "plain" in parse_qs(query)
            return File(found, url, "text/plain") if is_plain else File(found, self.url_of(found), MARKDOWN)
        media = media_type_of_file(found)
        return File(found, self.url_of(found), "text/plain" if not media or media in HTML_TYPES else media)

    def readme_of(self, folder: str) -> str | None:
        """The file that is shown below a folder's listing."""
        entries = (entry for name, entry in sorted(self._listing(folder).items()) if is_markdown(name))
        readmes = (entry for entry in entries if os.path.splitext(entry.name)[0].lower() == "readme")
        return next((entry.path for entry in readmes if self._stays_inside(entry) and entry.is_file()), None)
