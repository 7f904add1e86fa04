"""Telling a fault of one page type's template from the faults of single pages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from sitemapper.analysis.map.types import pattern_of
from sitemapper.model.families import NUMBER
from sitemapper.model.findings import Finding, Rule, Use, in_order
from sitemapper.model.regions import most_of
from sitemapper.model.text import counted
from sitemapper.model.urls import WEB, split_anchor

# A fault that more types have lies in what they share.
_MAX_TYPES = 3
# So does one that several types have, if they are this share of the site.
_NEARLY_ALL = 0.8


class PageTypes:
    def __init__(
        self, types: Mapping[str, str], entries: Mapping[str, str], path_of: Callable[[str], str]
    ) -> None:
        self._types, self._entries, self._path_of = types, entries, path_of
        self._sizes = Counter(types.values())

    def describe(self, urls: Collection[str]) -> str:
        """Return words such as "all 48 pages like /*/activity", or else just their number."""
        common = self._mostly_among(urls)
        if not 0 < len(common) < _MAX_TYPES or common.keys() != {*map(self._type_of, urls)}:
            return counted(len(urls), "page")
        count, size = sum(common.values()), sum(map(self._sizes.__getitem__, common))
        # A pattern has a slash, and a name from the config file as a rule has none.
        names = " or ".join(f"{'like' if '/' in name else 'of the type'} {name}" for name in common)
        return f"{'all' if count == size else f'{count:,} of the'} {size:,} pages {names}"

    def divide(self, uses: list[Use]) -> list[list[Use]]:
        """Return a list for each type of which most pages have one of the uses, and one for the rest."""
        common = self._mostly_among(use.page for use in uses)
        is_everywhere = len(common) > 1 and sum(common.values()) >= _NEARLY_ALL * len(self._types)
        is_shared = len(common) > _MAX_TYPES or is_everywhere
        lists: dict[str | None, list[Use]] = {name: [] for name in common if not is_shared}
        rest = lists[None] = []
        for use in uses:
            lists.get(self._type_of(use.page), rest).append(use)
        return [*filter(None, lists.values())]

    def merge_bad_links(self, findings: list[Finding]) -> list[Finding]:
        """Merge those that a template makes: about one for each page, and alike in name or in folder."""
        merged = []
        for likeness in (_name_of, _folder_of) if self._types else ():
            groups: defaultdict[tuple[Rule, str, str], list[Finding]] = defaultdict(list)
            for finding in findings:
                groups[finding.rule, finding.message, likeness(finding.url)].append(finding)
            findings = []
            for group in groups.values():
                if made := self._made_by_template(group):
                    merged.append(self._as_one(made))
                urls = {each.url for each in made}
                findings += [each for each in group if each.url not in urls]
        return merged + findings

    def _made_by_template(self, group: list[Finding]) -> list[Finding]:
        common = self._mostly_among(use.page for each in group for use in each.uses)
        made = [each for each in group if any(self._type_of(use.page) in common for use in each.uses)]
        pages = {use.page for each in made for use in each.uses}
        has_paths = all(self._path_of(each.url).startswith(("/", *WEB)) for each in made)
        return made if has_paths and len(made) >= most_of(len(pages)) else []

    def _as_one(self, findings: list[Finding]) -> Finding:
        first = findings[0]
        anchor = split_anchor(first.url)[1]
        pattern = pattern_of([self._path_of(split_anchor(each.url)[0]) for each in findings])
        uses = (use._replace(text=self._path_of(each.url)) for each in findings for use in each.uses)
        return Finding("", first.message, pattern + anchor, in_order(uses), first.rule)

    def _type_of(self, url: str) -> str | None:
        return self._types.get(self._entries.get(url, url))

    def _mostly_among(self, urls: Iterable[str]) -> dict[str, int]:
        """Return the types of which most pages are among the URLs, with how many are, the largest first."""
        counts = Counter(map(self._type_of, {self._entries.get(url, url) for url in urls}))
        found = (
            (name, count) for name, count in counts.items() if name and count >= most_of(self._sizes[name])
        )
        return dict(sorted(found, key=lambda each: (-each[1], each[0])))


NO_TYPES = PageTypes({}, {}, str)


def _name_of(url: str) -> str:
    """Return a URL's fragment, or else the shape of its last segment."""
    return split_anchor(url)[1] or NUMBER.sub("0", url.rstrip("/").rpartition("/")[2])


def _folder_of(url: str) -> str:
    return url if split_anchor(url)[1] else NUMBER.sub("0", url.rstrip("/").rpartition("/")[0])
