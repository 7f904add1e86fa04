"""What became of each URL, once its redirects are followed."""

from sitemapper.model.urls import MAX_HOPS
from sitemapper.model.verdicts import Reason
from sitemapper.store.schema import UrlRow


class Outcomes(dict[str, UrlRow]):
    def chain(self, url: str) -> list[UrlRow]:
        """The URL's record and those of its redirects. The last one is never a redirect."""
        records = [self[url]]
        while target := records[-1].redirect_to:
            if any(record.url == target for record in records):
                return [*records, self._failure(url, Reason.REDIRECT_LOOP)]
            if len(records) > MAX_HOPS:
                return [*records, self._failure(url, Reason.TOO_MANY_REDIRECTS)]
            records.append(self[target])
        return records

    def destination(self, url: str) -> UrlRow:
        record = self[url]
        return self.chain(url)[-1] if record.redirect_to else record

    def canonical_of(self, url: str) -> UrlRow | None:
        """Where the URL that it names as canonical leads."""
        named = self[url].canonical
        return self.destination(named) if named and named in self else None

    def _failure(self, url: str, reason: Reason) -> UrlRow:
        return UrlRow(url, self[url].kind, reason.verdict, reason, self[url].status)
