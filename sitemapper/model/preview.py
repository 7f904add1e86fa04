"""A preview server, which answers in place of the public site."""

from dataclasses import dataclass
from typing import Self

from sitemapper.model.urls import folder_of, host_of, origin_of


@dataclass(frozen=True, slots=True)
class Preview:
    """Two folders with the same content. The crawl knows only public URLs, and sends each to its twin."""

    folder: str
    public: str

    @classmethod
    def between(cls, start: str, base_url: str) -> Self:
        """A preview serves the site at its public path, or else in the start's own folder."""
        same_path = origin_of(start) + base_url.removeprefix(origin_of(base_url))
        return cls(same_path if f"{start}/".startswith(same_path) else folder_of(start), base_url)

    def to_public(self, url: str) -> str:
        if url.startswith(self.folder) or f"{url}/" == self.folder:
            return self.public + url[len(self.folder) :]
        return url

    def to_preview(self, url: str) -> str:
        """Whatever its scheme, since the scope holds both."""
        if host_of(url) != host_of(self.public):
            return url
        path, base = (each.removeprefix(origin_of(each)) for each in (url, self.public))
        if path == "/robots.txt":
            return origin_of(self.folder) + path
        return self.folder + path[len(base) :] if path.startswith(base) else url
