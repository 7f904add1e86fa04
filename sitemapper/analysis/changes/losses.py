"""What much of a page type has lost, as happens when a template or a plug-in breaks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

import numpy as np

from sitemapper.analysis.changes.pairs import Losses, PagePairs, much_of
from sitemapper.analysis.similarity import own_text, run_hashes
from sitemapper.analysis.site import Site
from sitemapper.model.content import MarkupKind
from sitemapper.model.regions import most_of
from sitemapper.model.text import counted, word_count
from sitemapper.model.verdicts import Verdict

# The lines that a type's pages share are on so many that a sample shows them.
_SAMPLE = 300
# A page has lost its text if less than this share is left.
_LEFT = 1 / 3
# A shorter text cannot be lost; and it takes a longer one to tell a replacement from an edit.
_MIN_WORDS, _MIN_WORDS_TO_REPLACE = 8, 50
_MIN_REPLACED, _NEARLY_ALL = 5, 0.8
_ABOUT_ANY_PAGE = {"WebSite", "WebPage", "Organization", "Person", "BreadcrumbList", "ImageObject", "Thing"}
_REPLACED = "another text has replaced its own"


class TypeLosses:
    """Each method looks at the pages that both crawls have, and returns a loss only if it is widespread.

    An editor changes a page or two. URLs are those of the earlier crawl, relative to its root.
    """

    def __init__(self, pairs: PagePairs, spared: Collection[str]) -> None:
        self._pairs = pairs
        self._old, self._new = pairs.old, pairs.new
        searched = pairs.old.audit.facts.searched
        # A page that has come to equal others is taken for a view, and has left the map.
        rows = ((url, pairs.now_at(url)) for url in sorted(pairs.before) if url not in spared)
        read = {*pairs.new.database.urls_where("1")}
        # By page, its URL in each crawl.
        self._all_pages = {
            url: (pairs.before[url].url, row.url)
            for url, row in rows
            if row and row.url in read and row.verdict is Verdict.OK
        }
        self._pages = {url: both for url, both in self._all_pages.items() if both[0] in searched}

    def texts(self) -> Losses:
        losses: Losses = {}
        replaced: Losses = {}
        for pages in self._pairs.by_type(self._pages).values():
            found = self._lost_texts(pages)
            losses |= {url: found[url] for url in found if found[url] != _REPLACED}
            # An editor may rewrite several pages, but hardly all of a type.
            if len(found) >= max(_MIN_REPLACED, _NEARLY_ALL * len(pages)):
                replaced |= found
        alone = {url: losses[url] for url in losses if self._matters_alone(url)}
        return self._pairs.widespread(losses, self._pages) | alone | replaced

    def _matters_alone(self, url: str) -> bool:
        """Whether it is important; or is one click from home and has another title too, as errors do."""
        then, now = self._old.outcomes[self._pages[url][0]], self._new.outcomes[self._pages[url][1]]
        return url in self._pairs.important or (
            then.title != now.title and self._old.click_paths.depth_of(then.url) == 1
        )

    def titles(self) -> Losses:
        return self._lost_values(lambda site: {url: row.title for url, row in site.outcomes.items()}, "title")

    def descriptions(self) -> Losses:
        return self._lost_values(lambda site: site.database.descriptions(), "description")

    def canonicals(self) -> Losses:
        return self._lost_markup(MarkupKind.CANONICAL, "it names no canonical URL")

    def translations(self) -> Losses:
        return self._lost_markup(MarkupKind.ALTERNATE, "it names no translation")

    def images(self) -> Losses:
        return self._lost_markup(MarkupKind.IMAGE, "its content has no image")

    def followed_links(self) -> Losses:
        before, after = (_details(site, MarkupKind.NOFOLLOW) for site in (self._old, self._new))
        had = [url for url, (then, _) in self._pages.items() if then not in before]
        # A page that is hidden as well has that for its harm.
        marked = (
            url
            for url in had
            if (now := self._pages[url][1]) in after and not self._new.outcomes[now].noindex
        )
        return self._pairs.widespread(dict.fromkeys(marked, "it is marked nofollow"), had)

    def structured_data(self) -> Losses:
        before, after = (_details(site, MarkupKind.DATA_TYPE) for site in (self._old, self._new))
        by_name: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for url, (then, now) in self._pages.items():
            for name in before.get(then, ()):
                # A plug-in may come to call an Article a BlogPosting.
                has_other = bool(after.get(now, set()) - before[then] - _ABOUT_ANY_PAGE)
                by_name[name][url] = name not in after.get(now, ()) and not has_other
        return {
            url: f"it describes no {names} now" for url, names in self._lost_names(by_name, much_of).items()
        }

    def fields(self) -> Losses:
        """Return the pages that lack a field of `extract`, if most of their type that had it do.

        It takes most, as a field such as a sale price comes and goes.
        """
        before, after = (site.database.pages_by_field() for site in (self._old, self._new))
        by_name = {
            name: {
                url: now not in after.get(name, ())
                for url, (then, now) in self._all_pages.items()
                if then in before[name]
            }
            for name in before.keys() & self._new.fields.expressions
        }
        return {url: f"it has no {names} now" for url, names in self._lost_names(by_name, most_of).items()}

    def _lost_names(self, by_name: Mapping[str, dict[str, bool]], enough: Callable[[int], float]) -> Losses:
        """Return in words the names that each page has lost, of those that *enough* pages have.

        *by_name* says, for each page that had the name, whether it has lost it.
        """
        lost: defaultdict[str, list[str]] = defaultdict(list)
        for name, pages in sorted(by_name.items()):
            for url in self._pairs.widespread({url: name for url in pages if pages[url]}, pages, enough):
                lost[url].append(name)
        return {url: " or ".join(names) for url, names in lost.items()}

    def _lost_texts(self, pages: list[str]) -> Losses:
        old, new = self._old, self._new
        urls = ((url, *self._pages[url]) for url in pages)
        changed = [
            (url, then, now)
            for url, then, now in urls
            if old.database.text_of(then) != new.database.text_of(now)
        ]
        old_frame = _frame_of(old, [then for _, then, _ in changed])
        new_frame = _frame_of(new, [now for _, _, now in changed])
        losses = {}
        for url, then, now in changed:
            was = own_text(old, then, old_frame)
            words, left = word_count(was), word_count(own_text(new, now, new_frame))
            if (
                words < _MIN_WORDS
                or np.isin(run_hashes(was), run_hashes(own_text(new, now, old_frame))).mean() > _LEFT
            ):
                continue
            if left <= words * _LEFT:
                losses[url] = f"it had {counted(words, 'word')} of its own, and has {left:,}"
            # A listing's entries are replaced all the time.
            elif words >= _MIN_WORDS_TO_REPLACE and then not in old.audit.facts.roles.listings:
                losses[url] = _REPLACED
        return losses

    def _lost_values(self, values_of: Callable[[Site], dict[str, str]], noun: str) -> Losses:
        """Return the pages whose title or description is gone, or is now that of many others."""
        before, after = values_of(self._old), values_of(self._new)
        had = {
            url: (before[then], after.get(now, ""))
            for url, (then, now) in self._pages.items()
            if before.get(then)
        }
        shared_before, shared_after = (Counter(pair[side] for pair in had.values()) for side in (0, 1))
        losses = {
            url: f"{counted(shared_after[now], 'page')} have the {noun} “{now}”"
            if now
            else f"it has no {noun}"
            for url, (then, now) in had.items()
            if not now or (now != then and shared_after[now] > shared_before[then] + 1)
        }
        return self._pairs.widespread(losses, had)

    def _lost_markup(self, kind: MarkupKind, words: str) -> Losses:
        before, after = ({page for page, _ in site.database.markup(kind)} for site in (self._old, self._new))
        if kind is MarkupKind.ALTERNATE:
            after.update(self._new.link_index.alternates)
        had = [url for url, (then, _) in self._pages.items() if then in before]
        return self._pairs.widespread({url: words for url in had if self._pages[url][1] not in after}, had)


def _details(site: Site, kind: MarkupKind) -> dict[str, set[str]]:
    details: dict[str, set[str]] = {}
    for page, fact in site.database.markup(kind):
        details.setdefault(page, set()).add(fact.detail)
    return details


def _frame_of(site: Site, urls: list[str]) -> set[str]:
    """Return the template's lines, and those that much of these pages have, such as an error message's."""
    sample = urls[:: len(urls) // _SAMPLE + 1]
    counts = Counter(line for url in sample for line in {*site.database.text_of(url).split("\n")})
    shared = {line for line, count in counts.items() if count >= much_of(len(sample))}
    return shared | site.audit.facts.frame_lines
