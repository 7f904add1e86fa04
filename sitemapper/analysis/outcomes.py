"""What became of each URL, once its redirects are followed."""

from sitemapper.store.schema import Record
from sitemapper.urls import MAX_HOPS
from sitemapper.verdicts import Reason


class Outcomes(dict[str, Record]):
    def chain(self, url: str) -> list[Record]:
        """The URL's record and those of its redirects. The last one is never a redirect."""
        records = [self[url]]
        while target := records[-1].redirect_to:
            if any(record.url == target for record in records):
                return [*records, self._failure(url, Reason.REDIRECT_LOOP)]
            if len(records) > MAX_HOPS:
                return [*records, self._failure(url, Reason.TOO_MANY_REDIRECTS)]
            records.append(self[target])
        return records

    def destination(self, url: str) -> Record:
        record = self[url]
        return self.chain(url)[-1] if record.redirect_to else record

    def _failure(self, url: str, reason: Reason) -> Record:
        return Record(url, self[url].kind, reason.verdict, reason, self[url].status)
