"""What each page says itself, without what its site says on every page."""

from collections import Counter
from collections.abc import Container

from sitemapper.analysis.crawl import Crawl
from sitemapper.model.regions import most_of

# Shorter texts, in bytes, are alike or unlike by chance.
MIN_TEXT_SIZE = 80
# The lines of a frame are on so many pages that a sample shows them.
_SAMPLE = 400
_MANY = 20
_SEVERAL = 8


def own_text(crawl: Crawl, url: str, frame: Container[str]) -> str:
    return " ".join([line for line in crawl.database.text_of(url).split("\n") if line not in frame])


def frame_lines(crawl: Crawl) -> set[str]:
    """Markup tells only some of a frame; the rest is whatever many different pages repeat."""
    urls = sorted(url for url, row in crawl.outcomes.items() if row.is_html and not row.redirect_to)
    contents = filter(None, map(crawl.database.content, urls[:: len(urls) // _SAMPLE + 1]))
    # Copies of one page count once.
    texts = {content.digest: content.text for content in contents}.values()
    counts = Counter(line for text in texts for line in set(text.split("\n")))
    home = crawl.home and crawl.database.content(crawl.home)
    at_home = set(home.text.split("\n") if home else ())

    def is_frame(line: str, count: int) -> bool:
        is_on_most = count >= most_of(len(texts)) and (count >= _SEVERAL or line in at_home)
        return is_on_most or count >= max(_MANY, len(texts) / 10)

    return {line for line, count in counts.items() if is_frame(line, count)}
