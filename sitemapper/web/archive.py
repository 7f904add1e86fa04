"""The form's data folder: its address, a record of each scan, and a crawl database for each site."""

import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson

from sitemapper.api.messages import decode_error
from sitemapper.model.errors import SitemapperError
from sitemapper.model.urls import host_of, without_index_name
from sitemapper.store.files import opening, translated

# For each site. Failures are counted apart, so that they never push out a result.
MAX_RESULTS, _MAX_FAILURES = 20, 5
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
_INDEX, _ADDRESS = "scans.sqlite", "address.txt"
# With AUTOINCREMENT a number is never given again, so no bookmark leads to another scan.
_SCHEMA = """
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS scans (number INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT);
    COMMIT;
    PRAGMA secure_delete = ON;
"""


@dataclass
class Scan:
    number: int
    url: str
    # What was filled in, without any login.
    answers: dict[str, str]
    began: str
    # Its id in the site's database, if it has a result; and the fields of a Summary.
    crawl: int | None = None
    summary: dict[str, Any] = field(default_factory=dict)
    counts: dict[str, float] | None = None
    notes: list[str] = field(default_factory=list)
    encoded_errors: list[dict[str, Any]] = field(default_factory=list)

    @property
    def site(self) -> str:
        return site_key(self.url)

    @property
    def errors(self) -> list[SitemapperError]:
        return [*map(decode_error, self.encoded_errors)]

    @property
    def state(self) -> str:
        """How it ended, if it has."""
        if self.crawl is None:
            return "failed" if self.encoded_errors else "cancelled"
        if self.answers["result"] == "include":
            return "the include was not saved" if self.encoded_errors else "the include was saved"
        return "ended with an error" if self.encoded_errors else "done"


def site_key(url: str) -> str:
    """Return the name of a start's folder. Its scheme, a www. and an index page make no other site."""
    place = without_index_name(url).partition("://")[2].removeprefix("www.").removesuffix("/")
    host = re.sub(r"[^a-z0-9.-]+", "_", host_of(url).removeprefix("www."))
    return f"{host[:80]}-{sha256(place.encode()).hexdigest()[:10]}"


class Archive:
    """One server has it at a time. It deletes only the folders of scans and sites that it has recorded."""

    def __init__(self, folder: Path, index: sqlite3.Connection) -> None:
        self.folder = folder
        self._index = index
        records = index.execute("SELECT number, record FROM scans WHERE record IS NOT NULL ORDER BY number")
        self._scans = {number: Scan(**orjson.loads(record)) for number, record in records}

    @classmethod
    def open(cls, folder: Path) -> "Archive":
        with translated(str(folder)):
            folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            # A folder that holds other things is not ours to close, but all that we put in it is private.
            if {*os.listdir(folder)} <= {_INDEX, _ADDRESS, "sites"}:
                folder.chmod(PRIVATE_FOLDER)
            (folder / _INDEX).touch(PRIVATE_FILE)
        with opening(folder / _INDEX, str(folder)) as index:
            index.executescript(_SCHEMA)
            archive = cls(folder.absolute(), index)
        for scan in archive:
            if scan.crawl is None:
                shutil.rmtree(archive.folder_of(scan), ignore_errors=True)
        return archive

    def close(self) -> None:
        self._index.close()

    def __iter__(self) -> Iterator[Scan]:
        """Yield the scans, the newest first."""
        return iter([*reversed(self._scans.values())])

    def get(self, number: str) -> Scan | None:
        return next((scan for scan in self if str(scan.number) == number), None)

    def scans_of(self, site: str) -> list[Scan]:
        return [scan for scan in self if scan.site == site]

    def sites(self) -> dict[str, list[Scan]]:
        """Return the scans of each site that has a result, the last scanned first."""
        sites: dict[str, list[Scan]] = {}
        for scan in self:
            sites.setdefault(scan.site, []).append(scan)
        return {site: scans for site, scans in sites.items() if any(scan.crawl for scan in scans)}

    def site_folder(self, site: str) -> Path:
        return self.folder / "sites" / site

    def database_of(self, site: str) -> Path:
        return self.site_folder(site) / "crawl.db"

    def folder_of(self, scan: Scan) -> Path:
        return self.site_folder(scan.site) / str(scan.number)

    def add(self, url: str, answers: dict[str, str]) -> Scan:
        with self._changing():
            number = self._index.execute("INSERT INTO scans DEFAULT VALUES").lastrowid or 0
            scan = Scan(number, url, answers, datetime.now(UTC).isoformat(timespec="seconds"))
            for folder in (self.folder / "sites", self.site_folder(scan.site), self.folder_of(scan)):
                folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
        self._scans[number] = scan
        self.save(scan)
        return scan

    def save(self, scan: Scan) -> None:
        with self._changing():
            update = "UPDATE scans SET record = ? WHERE number = ?"
            self._index.execute(update, [orjson.dumps(scan).decode(), scan.number])

    def remove(self, scan: Scan) -> None:
        """Delete a scan; and with a site's last one, its database."""
        with self._changing():
            self._index.execute("DELETE FROM scans WHERE number = ?", [scan.number])
            self._scans.pop(scan.number, None)
            with suppress(FileNotFoundError):
                shutil.rmtree(
                    self.folder_of(scan) if self.scans_of(scan.site) else self.site_folder(scan.site)
                )

    def remove_oldest(self, ended: list[Scan]) -> None:
        """Of these scans, the newest first, delete those that are too many."""
        sites, groups = self.sites(), dict[tuple[str, bool], list[Scan]]()
        for scan in ended:
            # Addresses that never gave a result count as one site.
            groups.setdefault((scan.site if scan.site in sites else "", bool(scan.crawl)), []).append(scan)
        for (_, has_result), scans in groups.items():
            for scan in scans[MAX_RESULTS if has_result else _MAX_FAILURES :]:
                self.remove(scan)

    def address(self) -> tuple[int, str]:
        """Return the port and the token that the form last had; or else 0 and a new token."""
        with suppress(OSError):
            if found := re.search(rb":(\d{1,5})/([\w-]{32})/", (self.folder / _ADDRESS).read_bytes()):
                return int(found[1]), found[2].decode()
        return 0, secrets.token_urlsafe(24)

    def keep_address(self, address: str) -> None:
        with translated(str(self.folder)):
            write_private(self.folder / _ADDRESS, f"{address}\n".encode())

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with translated(str(self.folder)), self._index:
            yield


def write_private(path: Path, content: bytes) -> None:
    path.touch(PRIVATE_FILE)
    path.write_bytes(content)
