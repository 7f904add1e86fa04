"""What each page says itself, without what its site says on every page."""

from collections import Counter
from collections.abc import Container

from sitemapper.analysis.results import CrawlResults

# Shorter texts, in bytes, are alike or unlike by chance.
MIN_TEXT_SIZE = 80
# The lines of a frame are on so many pages that a sample shows them.
_SAMPLE = 400
_MANY = 20
_SEVERAL = 8


def own_text(results: CrawlResults, url: str, frame: Container[str]) -> str:
    content = results.database.content(url)
    return " ".join([line for line in content.text.split("\n") if line not in frame]) if content else ""


def frame_lines(results: CrawlResults) -> set[str]:
    """Markup tells only some of a frame; the rest is whatever many different pages repeat."""
    urls = sorted(url for url, row in results.outcomes.items() if row.is_html and not row.redirect_to)
    contents = filter(None, map(results.database.content, urls[:: len(urls) // _SAMPLE + 1]))
    # Copies of one page count once.
    texts = {content.digest: content.text for content in contents}.values()
    counts = Counter(line for text in texts for line in set(text.split("\n")))
    home = results.home and results.database.content(results.home)
    at_home = set(home.text.split("\n") if home else ())

    def is_frame(line: str, count: int) -> bool:
        is_on_most = count > len(texts) / 2 and (count >= _SEVERAL or (count > 2 and line in at_home))
        return is_on_most or count >= max(_MANY, len(texts) / 10)

    return {line for line, count in counts.items() if is_frame(line, count)}
