"""A `_redirects` file stands in for a page that links to where its rules lead."""

from sitemapper.crawling.local.folder import Failure
from sitemapper.crawling.local.static_host import RULES_FILE, StaticHost
from sitemapper.items import Resource
from sitemapper.model.policy import Policy
from sitemapper.model.text import one_line
from sitemapper.model.urls import WEB, folder_of
from sitemapper.model.verdicts import Kind
from sitemapper.parsing.collector import LinkCollector
from sitemapper.parsing.redirect_rules import PLACEHOLDER, Rule

_MAX_SHOWN = 200


def read_rule_targets(host: StaticHost, policy: Policy) -> Resource | None:
    if not host.redirects:
        return None
    resource = Resource(host.url + RULES_FILE, Kind.ASSET, status=200, content_type="text/plain")
    links = LinkCollector(host.url, "utf-8", policy)
    for rule in host.redirects.rules:
        href = _certain_target(rule, host, links)
        if href and "#" in href:
            # Only a page link has its anchor checked.
            links.add_pages([href], [rule.source], ["redirect"], [rule.line])
        elif href:
            links.add_asset(href, rule.source, "redirect", rule.line)
    for line, words in host.redirects.faults.items():
        links.add_faulty(f'malformed rule "{one_line(words)[:_MAX_SHOWN]}"', "", "redirect", line)
    links.pack(resource.notes)
    return resource


def _certain_target(rule: Rule, host: StaticHost, links: LinkCollector) -> str | None:
    """Of a target with placeholders, only the folder before them can be known to be missing."""
    if not rule.target.startswith(("/", *WEB)) and rule.names:
        return None
    starts = (each.start() for each in PLACEHOLDER.finditer(rule.target) if each[1] in rule.names)
    if (start := next(starts, None)) is None:
        return rule.target if rule.target.startswith(("/", *WEB)) else folder_of(rule.source) + rule.target
    href = folder_of(rule.target[:start])
    url = links.target(href)
    if url not in host.scope or host.has_folder(url) or not isinstance(host.look_up(url), Failure):
        return None
    assert host.redirects
    # Other rules may take over there.
    others = (other for other in host.redirects.rules if other is not rule)
    return None if any(other.source.startswith(href) for other in others) else href
