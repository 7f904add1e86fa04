"""What a crawl did not look at, in words for somebody who did not run it."""

from collections.abc import Iterator

from sitemapper.analysis.mapped import MappedCrawl
from sitemapper.model.text import counted
from sitemapper.model.verdicts import Reason

_LEFT_OUT = {
    Reason.EXTERNAL: "on other sites",
    Reason.ASSET: "of images, scripts and other files",
    Reason.ROBOTS: "that robots.txt forbids",
    Reason.ACTION: "that would do something, such as log out or delete",
    **dict.fromkeys(
        [Reason.DENY, Reason.ALLOW, Reason.IGNORED, Reason.RULES], "that this scan was told to leave out"
    ),
}
# In place of the phrases that name an option.
_NOT_REACHED = {
    Reason.SKIP_CGI: "not visited, as programs were left out",
    Reason.IGNORE_ARGS: "not visited, as query strings were left out",
    Reason.MAX_PAGES: "not visited, as the scan had reached its limit of pages",
    Reason.MAX_DEPTH: "too many clicks from the start for this scan",
}


def not_reached(site: MappedCrawl) -> Iterator[str]:
    """Why the crawl is incomplete."""
    for each in site.coverage.omissions:
        plain = _NOT_REACHED.get(each.reason)
        yield (
            f"{counted(each.number, 'URL')}: {plain}, such as {each.example.url[:200]}"
            if plain
            else each.cause
        )


def looked_for_orphans(site: MappedCrawl) -> bool:
    return not site.coverage.omissions and (site.options.read_sitemaps or site.facts.folder is not None)


def not_checked(site: MappedCrawl) -> Iterator[str]:
    options, numbers = site.options, dict.fromkeys(_LEFT_OUT.values(), 0)
    if site.coverage.omissions:
        yield "The scan did not reach every page, so it did not look for unlinked or distant ones."
    elif not looked_for_orphans(site):
        yield "The site's sitemap was not read, so pages that no link leads to were not looked for."
    for omission in site.coverage.left_out:
        if omission.reason in _LEFT_OUT:
            numbers[_LEFT_OUT[omission.reason]] += omission.number
    for which, number in numbers.items():
        if number:
            yield f"Not checked: {counted(number, 'URL')} {which}."
    if not options.check_anchors:
        yield "Links to places within a page were not checked."
    if not options.render:
        yield "Scripts were not run, so links and text that only scripts make were not seen."
    if not site.facts.has_content:
        yield "This scan is from a release that kept no headings, descriptions or text; scan again."
    if options.ignore_rules:
        yield f"These checks were turned off: {', '.join(options.ignore_rules)}."
