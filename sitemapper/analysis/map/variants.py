"""The working URLs that are not pages of their own: views, duplicates and pagination."""

from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterator
from itertools import chain

from sitemapper.analysis.crawl import Crawl, Outcomes, is_working_page
from sitemapper.analysis.link_index import LinkIndex
from sitemapper.analysis.map.comparing import PageComparer
from sitemapper.analysis.map.pagination import (
    FILE_NAME,
    Listing,
    ListingPage,
    numbered_by_parameter,
    numbered_by_path,
    turns_pages,
)
from sitemapper.model.conclusions import Effect, ParameterEffect, Variant
from sitemapper.model.fingerprint import Noise
from sitemapper.model.parameters import Address, address_of, has_parameters, names_of
from sitemapper.model.text import natural_order
from sitemapper.model.verdicts import Kind, Reason


def find_variants(crawl: Crawl) -> dict[str, Variant]:
    outcomes, link_index, conclusions = crawl.outcomes, crawl.link_index, crawl.facts.conclusions
    found = _compare_pages(crawl) | conclusions.variants
    variants = {
        url: each for url, each in found.items() if url in outcomes and is_working_page(outcomes[url])
    }
    # A crawl of format 2 has judged its parameters itself.
    by_parameters, compared = not conclusions.arguments, _with_parameters(crawl)
    listings: defaultdict[Listing, dict[int, str]] = defaultdict(dict)
    for url in link_index.urls:
        if url in link_index.pages and url not in variants:
            for listing, number in chain(
                numbered_by_path(url), numbered_by_parameter(url) if by_parameters else ()
            ):
                if listing.first in link_index.pages:
                    listings[listing].setdefault(number, url)
    for listing, urls in sorted(listings.items()):
        # Under one title, the comparison has told pagination from records already.
        is_settled = (
            listing.counter[0] != "/"
            and compared.keys() >= {*urls.values()}
            and _share_title(outcomes[listing.first].title, urls, outcomes)
        )
        if listing.first not in variants and not is_settled:
            for url in _pagination(listing, urls, outcomes, link_index):
                variants.setdefault(url, Variant(Effect.TURNS, listing.first))
    return variants


def parameter_effects(crawl: Crawl, variants: dict[str, Variant]) -> list[ParameterEffect]:
    """Return what each family's parameters do, leaving out those that a smaller family explains."""
    if crawl.facts.conclusions.arguments:
        return crawl.facts.conclusions.arguments
    effects: defaultdict[tuple[str, ...], set[Effect]] = defaultdict(set)
    skipped = Counter[tuple[str, ...]]()
    for url, address in _with_parameters(crawl).items():
        row = crawl.outcomes[url]
        if row.reason in (Reason.VARIANT, Reason.UNTRIED):
            skipped[address.names] += 1
            effects[address.names].update([Effect.NOTHING] if row.redirect_to else [])
        elif is_working_page(row):
            is_page = row.canonical in (None, url) and not row.noindex
            effects[address.names].add(
                variants[url].effect if url in variants else Effect.CHOOSES if is_page else Effect.VIEWS
            )
    by_name: dict[str, ParameterEffect] = {}
    for names in sorted(effects, key=lambda names: (len(names), names)):
        new = sorted({*names} - by_name.keys())
        effect = next((each for each in Effect if each in effects[names]), Effect.VIEWS)
        by_name |= dict.fromkeys(new, ParameterEffect(new, effect))
        cause = max((by_name[name] for name in new or names), key=lambda each: [*Effect].index(each.effect))
        cause.skipped += skipped[names]
    found = (each for name, each in by_name.items() if name == each.names[0])
    return sorted(found, key=lambda each: (-each.skipped, each.names))


def _with_parameters(crawl: Crawl) -> dict[str, Address]:
    """Return the page links that are for the crawl to judge. The start and what a sitemap lists are pages."""
    options, index, outcomes = crawl.options, crawl.link_index, crawl.outcomes
    if options.ignore_args is not None or crawl.facts.folder is not None:
        return {}
    urls = {url for url in outcomes if has_parameters(url) and outcomes[url].kind is Kind.PAGE}
    sitemaps = [url for url in index.pages if outcomes[url].kind is Kind.ASSET] if urls else []
    urls -= {crawl.facts.landing, *index.linked_from(sitemaps)}
    addresses = ((url, address_of(url, tuple(options.keep_params))) for url in urls)
    return {url: address for url, address in addresses if address.parts}


def _compare_pages(crawl: Crawl) -> dict[str, Variant]:
    outcomes, index, addresses = crawl.outcomes, crawl.link_index, _with_parameters(crawl)
    if not addresses or crawl.facts.conclusions.arguments:
        return {}
    conclusions = crawl.facts.conclusions
    noise = Noise({*conclusions.noise}, {family: {*spots} for family, spots in conclusions.steady.items()})
    comparer = PageComparer(crawl.options.keep_params, noise)
    clicks, variants = _clicks(crawl), dict[str, Variant]()
    is_staging = bool(crawl.home and outcomes[crawl.home].noindex)
    hidden = set() if is_staging else {url for url, row in outcomes.items() if row.noindex}
    shown = {*index.linked_from(url for url in index.pages if url not in hidden)}
    for url in addresses:
        comparer.count_parameters(url)
    fingerprinted = crawl.database.urls_where("fingerprint IS NOT NULL", "structures")
    urls = [url for url in {*fingerprinted, *addresses} if is_working_page(outcomes[url])]
    counts = {url: len(address.parts) for url, address in addresses.items()}
    urls.sort(key=lambda url: (counts.get(url, 0), clicks.get(url, 0), natural_order(url)))
    for page in filter(None, map(crawl.database.resource, urls)):
        if (url := page.url) not in addresses:
            comparer.remember(page)
            continue
        variant = comparer.judge(page, url in hidden or not (page.notes.is_html or url in shown))
        # If the site names another URL for the page, the map follows that.
        if variant and (variant.page or page.noindex or page.canonical in (None, url)):
            variants[url] = variant
    return _prefer_linked(variants, {url: addresses[url] for url in urls if url in addresses}, clicks)


def _prefer_linked(
    variants: dict[str, Variant], addresses: dict[str, Address], linked: Container[str]
) -> dict[str, Variant]:
    """Keep `/car?id=1` in place of an unlinked `/car` that repeats it, if other values choose pages."""
    choosers = {
        (each.stem, name) for url, each in addresses.items() if url not in variants for name in each.names
    }
    repeats: defaultdict[str, list[str]] = defaultdict(list)
    for url, variant in sorted(variants.items()):
        if variant.effect is Effect.NOTHING and variant.page:
            repeats[variant.page].append(url)
    for page, urls in repeats.items():
        removed = ({(addresses[url].stem, name) for name in names_of(url) - names_of(page)} for url in urls)
        if page not in linked and page not in variants and all(each & choosers for each in removed):
            variants[page] = Variant(Effect.NOTHING, urls[0])
            del variants[urls[0]]
    return variants


def _clicks(crawl: Crawl) -> dict[str, int]:
    """Return each URL's distance from the start. Of two pages with one text, the nearer is the original."""
    index, clicks = crawl.link_index, {crawl.facts.landing: 0}
    queue = deque(clicks.keys() & crawl.outcomes.keys())
    while queue:
        url = queue.popleft()
        redirect = crawl.outcomes[url].redirect_to
        for target in [redirect] if redirect else map(index.urls.__getitem__, index.pages.get(url, ())):
            if target not in clicks:
                clicks[target] = clicks[url] + 1
                queue.append(target)
    return clicks


def _pagination(
    listing: Listing, urls: dict[int, str], outcomes: Outcomes, link_index: LinkIndex
) -> Iterator[str]:
    members = {listing.first, *urls.values()}

    def page_at(url: str) -> ListingPage | None:
        if not is_working_page(row := outcomes[url]):
            return None
        links = [outcomes.destination(link_index.urls[number]).url for number in link_index.pages[url]]
        return ListingPage(url, row.title, [each for each in links if each not in members], links)

    first = page_at(listing.first)
    # A number alone says little: then the title must count the pages, or they must list different things.
    is_bare = listing.counter == "/" or not listing.counter.startswith("/")
    if first and turns_pages(
        first,
        urls,
        page_at,
        listing.counter == FILE_NAME or (is_bare and _share_title(first.title, urls, outcomes)),
    ):
        yield from (url for url in urls.values() if is_working_page(outcomes[url]))


def _share_title(title: str, urls: dict[int, str], outcomes: Outcomes) -> bool:
    return all(outcomes[url].title == title for url in urls.values())
