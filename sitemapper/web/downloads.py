"""The files that a result offers, and what the report's sender has added for each site."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sitemapper.exporters.html.sender import as_data_url
from sitemapper.options import SENDER_OPTIONS
from sitemapper.web.archive import write_private

# By format: the file's name, and what it is.
MAIN_DOWNLOADS = {
    "html": ("report.html", "Report"),
    "xlsx": ("site.xlsx", "Excel workbook"),
    "sitemap": ("sitemap.xml", "Sitemap"),
}
OTHER_DOWNLOADS = {
    "problems_csv": ("problems.csv", "Table of problems"),
    "links_csv": ("links.csv", "Table of links"),
    "pages_csv": ("pages.csv", "Table of pages"),
    "urls_csv": ("all-urls.csv", "Table of all URLs"),
    "txt": ("map.txt", "Map as text"),
    "tree": ("tree.json", "Map as JSON"),
    "svg": ("map.svg", "Map as a picture"),
    "dot": ("map.dot", "Map for Graphviz"),
    "shtml": ("map.shtml", "Include"),
    "llms": ("llms.txt", "llms.txt"),
    "notfound": ("404.html", "404 page"),
    "pages": ("pages.txt", "Pages"),
    "links": ("links.txt", "Links"),
    "md": ("problems.md", "Problems as Markdown"),
    "report": ("report.json", "Problems as JSON"),
    "junit": ("junit.xml", "JUnit"),
    "sarif": ("problems.sarif", "SARIF"),
    "github": ("annotations.txt", "GitHub annotations"),
    "baseline": ("known.txt", "Baseline"),
    "csv": ("urls.csv", "URLs as CSV"),
    "json": ("urls.json", "URLs as JSON"),
    "jsonl": ("urls.jsonl", "URLs as JSON lines"),
    "xml": ("urls.xml", "URLs as XML"),
}

DOWNLOADS = MAIN_DOWNLOADS | OTHER_DOWNLOADS


class SenderFiles:
    """Keeps the title, the note and the logo in a site's folder, each under the name of its option."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def options(self) -> dict[str, str]:
        files = (file for name in SENDER_OPTIONS if (file := self._folder / name).exists())
        return {
            file.name: str(file) if file.name == "report_logo" else file.read_text("utf-8") for file in files
        }

    def update(self, contents: Mapping[str, bytes]) -> None:
        """Store the texts, and then the logo if it is one. Empty content removes a file."""
        for name in filter(contents.__contains__, SENDER_OPTIONS):
            if contents[name]:
                if name == "report_logo":
                    as_data_url(contents[name])
                write_private(self._folder / name, contents[name])
            else:
                with suppress(FileNotFoundError):
                    (self._folder / name).unlink()
