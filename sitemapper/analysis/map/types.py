"""Naming each page type by its URL pattern, or as the owner's table says."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from sitemapper.model.families import describe
from sitemapper.model.parameters import names_of, path_of
from sitemapper.model.text import printable

# A pattern need not cover the pages that stray from what this share have in common.
_NEARLY_ALL = 0.8
_SAMPLE = 100
_MAX_NAME_LENGTH = 200
_WORD = re.compile(r"\w")
# As in Category:Trees or class.Widget.html.
_PREFIX = re.compile(r"[^\W\d_]+[:_.-]")


def name_types(paths: Sequence[str], labels: Iterable[Hashable]) -> list[str]:
    """Return, by page, the name of its type. Of types with one pattern, the smaller ones add an example."""
    members: defaultdict[Hashable, list[int]] = defaultdict(list)
    for page, label in enumerate(labels):
        members[label].append(page)
    names, taken = [""] * len(paths), set()
    for pages in sorted(members.values(), key=len, reverse=True):
        sample = [paths[page] for page in pages[:: len(pages) // _SAMPLE + 1]]
        name = printable(pattern_of(sample)[:_MAX_NAME_LENGTH])
        if name in taken:
            name += f" (such as {printable(min(sample, key=len))})"
        taken.add(name)
        for page in pages:
            names[page] = name
    return names


def pattern_of(paths: list[str]) -> str:
    """Return a pattern for nearly all of the paths or URLs, such as /products/*."""
    if len(paths) == 1:
        return paths[0]
    paths = _commonest(paths, [frozenset(names_of(path)) for path in paths], 0)
    if not _WORD.search(_pattern_of_all(paths)):
        paths = _commonest(paths, [path.split("/")[1] for path in paths], _NEARLY_ALL)
    return _pattern_of_all(_commonest(paths, [path_of(path).count("/") for path in paths], _NEARLY_ALL))


def _pattern_of_all(paths: list[str]) -> str:
    # A page on another host of the site has a whole URL for a path.
    hosts = {"" if path.startswith("/") else path.split("/")[2] for path in paths}
    pattern = describe([f"https://host{path}" if path.startswith("/") else path for path in paths])
    prefixes = {found and found[0] for found in (_PREFIX.match(path.rpartition("/")[2]) for path in paths)}
    if pattern.endswith("/*") and len(prefixes) == 1:
        pattern = f"{pattern[:-1]}{prefixes.pop() or ''}*"
    return hosts.pop() + pattern if len(hosts) == 1 else pattern


def _commonest(paths: list[str], values: Sequence[Hashable], min_share: float) -> list[str]:
    """Return the paths with the commonest value, if enough have it, and else all."""
    ((value, count),) = Counter(values).most_common(1)
    is_enough = count > 1 and count >= min_share * len(paths)
    return [path for path, own in zip(paths, values, strict=True) if own == value] if is_enough else paths


def overrule_types(
    types: dict[str, str], table: Mapping[str, str], addresses: Mapping[str, str]
) -> Iterator[str]:
    """Apply the `types` table, and yield a warning for each unused entry. The first match counts."""
    for pattern, name in reversed([*table.items()]):
        urls = [url for url in types if re.search(pattern, addresses.get(url, url))]
        types.update(dict.fromkeys(urls, name))
        if not urls:
            yield f"`types`: {pattern!r} matches no page"
