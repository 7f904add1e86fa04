"""Each page's own text, and finding texts that are nearly the same without comparing all pairs."""

from collections import Counter
from collections.abc import Container, Iterable

import numpy as np
from numpy.typing import NDArray

from sitemapper.analysis.crawl import Crawl
from sitemapper.model.regions import most_of

# Shorter texts, in bytes, are alike or unlike by chance.
MIN_TEXT_SIZE = 80
# The lines of a frame are on so many pages that a sample shows them.
_FRAME_SAMPLE = 400
# A line is in the frame if it is on this many pages, and on one in so many.
_MANY_PAGES, _FRAME_ONE_IN = 20, 10
# So is a line on most pages, if those are this many or the home page has it.
_SEVERAL_PAGES = 8

Signature = NDArray[np.uint8]
# The bytes in a run of text.
RUN_LENGTH = 16

# The share of their runs of 16 bytes that two texts have in common, of all that either has.
_NEARLY_THE_SAME = 0.8
_BINS = 128
_BIN_STARTS = (np.arange(_BINS, dtype=np.uint64) * (2**32 // _BINS)).astype(np.uint32)
_HALF_WORD_BITS = np.uint64(32)
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
# Eight bins make a band. Each text is compared with this many before it that have the same band.
_MAX_RIVALS = 4


def own_text(crawl: Crawl, url: str, frame: Container[str]) -> str:
    return " ".join([line for line in crawl.database.text_of(url).split("\n") if line not in frame])


def frame_lines(crawl: Crawl) -> set[str]:
    """Return the template's lines that markup does not reveal: those that many different pages repeat."""
    urls = sorted(url for url, row in crawl.outcomes.items() if row.is_html and not row.redirect_to)
    contents = filter(None, map(crawl.database.content, urls[:: len(urls) // _FRAME_SAMPLE + 1]))
    # Copies of one page count once.
    texts = {content.digest: content.text for content in contents}.values()
    counts = Counter(line for text in texts for line in set(text.split("\n")))
    home = crawl.home and crawl.database.content(crawl.home)
    at_home = set(home.text.split("\n") if home else ())

    def is_frame(line: str, count: int) -> bool:
        is_on_most = count >= most_of(len(texts)) and (count >= _SEVERAL_PAGES or line in at_home)
        return is_on_most or count >= max(_MANY_PAGES, len(texts) / _FRAME_ONE_IN)

    return {line for line, count in counts.items() if is_frame(line, count)}


def run_hashes(text: str) -> NDArray[np.uint32]:
    """Return a hash of each run of 16 bytes, which needs no notion of a word."""
    has_single_spaces = text.isprintable() and "  " not in text
    data = (
        (text.strip() if has_single_spaces else " ".join(text.split()))
        .lower()
        .encode(errors="replace")
        .ljust(RUN_LENGTH)
    )
    windows = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,)).copy()
    mixed = windows[:-8] * _MULTIPLIERS[0]
    mixed ^= mixed >> _HALF_WORD_BITS
    mixed ^= windows[8:]
    mixed *= _MULTIPLIERS[1]
    mixed >>= _HALF_WORD_BITS
    return np.asarray(mixed, np.uint32)


def signature(text: str) -> Signature:
    """Return the text's MinHash with one permutation (Li, Owen and Zhang, 2012)."""
    hashes = run_hashes(text)
    hashes.sort()
    # An empty bin takes the next one's value.
    least = hashes.take(hashes.searchsorted(_BIN_STARTS), mode="wrap")
    # A byte of each is enough (Li and König, 2010): two that differ seem the same once in 256 times.
    return least.astype(np.uint8)


def resemblance(one: Signature, other: Signature) -> float:
    return np.count_nonzero(one == other) / _BINS


def near_groups(signatures: Iterable[tuple[str, Signature]]) -> list[list[str]]:
    """Return groups of two or more names, in which each text resembles the first."""
    names, packed = [], bytearray()
    for name, bins in signatures:
        names.append(name)
        packed += bins.data
    table = np.frombuffer(packed, np.uint8).reshape(-1, _BINS)
    buckets = _shared_buckets(table)
    # By bucket, the last few texts in it that begin a group. Bucket 0 stands for none, and stays empty.
    latest = np.full((buckets.max(initial=0) + 1, _MAX_RIVALS), -1, np.int32)
    groups: dict[int, list[str]] = {}
    for at in np.flatnonzero(buckets.any(axis=1)).tolist():
        own = buckets[at]
        before = latest[own]
        rivals = before[before >= 0]
        matches = rivals[(table[rivals] == table[at]).sum(axis=1) >= _NEARLY_THE_SAME * _BINS]
        if len(matches):
            first = int(matches.min())
            groups.setdefault(first, [names[first]]).append(names[at])
        else:
            latest[own, 1:], latest[own, 0] = before[:, :-1], at
            latest[0] = -1
    return [groups[first] for first in sorted(groups)]


def _shared_buckets(table: NDArray[np.uint8]) -> NDArray[np.int32]:
    """Return, for each text and band, a number that it shares with all that have the same band, or else 0."""
    bands = table.view(np.uint64)
    buckets, count = np.zeros(bands.shape, np.int32), 0
    for band in range(bands.shape[1]):
        _, keys, sizes = np.unique(bands[:, band], return_inverse=True, return_counts=True)
        is_shared = sizes > 1
        buckets[:, band] = ((count + np.cumsum(is_shared)) * is_shared)[keys]
        count += int(is_shared.sum())
    return buckets
