"""Resolving and comparing URLs by the WHATWG URL standard, and fixing mistyped schemes.

Also which URLs belong to a site, and how those of a local folder or a preview map to the site's.
"""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_letters, digits
from typing import Literal, Self
from urllib.parse import quote

from ada_url import URL, check_url, join_url

WEB = ("http://", "https://")
# Before the name of a file that lists URLs, so that it can be named where a page would be.
LIST_SCHEME = "list:"
# As many redirects as the Fetch standard lets a browser follow.
MAX_HOPS = 20
ScopeName = Literal["host", "folder", "domain"]

PRINTABLE_ASCII = bytes(range(0x20, 0x7F))
C0_OR_SPACE = "".join(map(chr, range(0x21)))
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Among a Markdown page's anchors, this says that its generator adds others which are not known.
ANY_ANCHOR = "{generated}"
_TEMPLATE_TAG = re.compile(r"\{[{%]|<%|\{[\w.-]+\}")
_CREDENTIALS = re.compile(r"^((?:[^/?#:]*:)?[/\\]{2,})[^/\\?#]*@")
_STAND_IN_HOST = "https://folder.invalid/"
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_ESCAPE = re.compile("%([0-9A-Fa-f]{2})")
_UNRESERVED = frozenset(f"{ascii_letters}{digits}-._~")
_INDEX_NAME = re.compile(r"(?<=/)(?:index|default)\.\w+$", re.IGNORECASE)
_PAGE_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp)$", re.IGNORECASE)
_HOST = re.compile(r"[^/]*//(?:[^/?#]*@)?([^/?#]*)")
# A fragment that a script takes for the address of a page, and then perhaps an anchor in that page.
_ROUTE = re.compile(r"(?P<route>(?P<prefix>!/?|/)[^#]*)#?(?P<anchor>.*)", re.DOTALL)
_COMMON_SCHEMES = ("https", "http", "mailto")
# A whole URL that was pasted after http://. Its scheme has become the host.
_DOUBLED_SCHEME = re.compile("https?://(https?)//")
_REAL_SCHEMES = (*_COMMON_SCHEMES, "shttp", "tel", "ftp", "file", "sms")


def resolve(href: str, base: str, encoding: str = "utf-8") -> str | None:
    """Return the URL that a browser makes of *href* on a page in *encoding*, or None if it is invalid."""
    if not href.isascii() and not encoding.startswith("utf"):
        href = _encode_query(href, encoding)
    try:
        return join_url(base, href)
    except ValueError:
        return None


def _encode_query(href: str, encoding: str) -> str:
    """Percent-encode the query in the page's own encoding, unlike the path (URL standard, "query state")."""
    address, hash_sign, fragment = href.partition("#")
    path, question_mark, query = address.partition("?")
    query = _NON_ASCII.sub(
        lambda run: quote(codecs.encode(run[0], encoding, "xmlcharrefreplace"), safe=""), query
    )
    return path + question_mark + query + hash_sign + fragment


def has_template_tag(address: str) -> bool:
    """Whether a template must fill part of it in, as in {{ base }}/a, {% link a.md %} or {filename}a.md."""
    return _TEMPLATE_TAG.search(address) is not None


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


def normalise(url: str) -> str:
    """Return the URL's normal form by RFC 3986, 6.2.2.

    It is only for comparing: a URL is still requested and shown as the site spells it.
    """
    # Beside a stray %, decoding could make a new escape.
    return _ESCAPE.sub(_normal_escape, url) if "%" in url and not _STRAY_PERCENT.search(url) else url


def _normal_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0].upper()


def first_spellings(urls: Iterable[str], counts: Callable[[str], bool]) -> dict[str, str]:
    """Map each duplicate spelling of a URL to the one to show: the normal form, else the first in order."""
    firsts: dict[str, str] = {}
    others = {}
    for url in sorted(url for url in urls if normalise(url) != url and counts(url)):
        normal = normalise(url)
        if (first := firsts.setdefault(normal, normal if counts(normal) else url)) != url:
            others[url] = first
    return others


def request_url(url: str) -> str:
    """Return a serialised URL as the crawl knows it: without fragment or credentials."""
    return without_credentials(url.partition("#")[0])


@lru_cache(maxsize=5_000)
def locate(href: str, base: str, encoding: str = "utf-8") -> str | None:
    """Return the URL that *href* leads to, without fragment or credentials, or None if it is invalid."""
    url = resolve(href, base, encoding)
    return url and request_url(url)


def split_route(fragment: str) -> tuple[str, str]:
    """Return the route that a fragment names, and its anchor: `/guide#install` has both.

    The route is empty if there is none, or if it is the application's root, which is the document itself.
    """
    if not (found := _ROUTE.fullmatch(fragment)):
        return "", fragment
    return "" if found["route"] == found["prefix"] else found["route"], found["anchor"]


def names_route(fragment: str) -> bool:
    return bool(split_route(fragment)[0])


def split_anchor(url: str) -> tuple[str, str]:
    """Return the page that a URL leads to, which may be a route, and its anchor with the # if it has one."""
    address, hash_sign, fragment = url.partition("#")
    route, anchor = split_route(fragment)
    return (f"{address}#{route}", anchor and f"#{anchor}") if route else (address, hash_sign + fragment)


def root_of_routes(url: str) -> str:
    """Return what a route's URL has in common with the others of its document, such as `/app/#/`."""
    address, _, fragment = url.partition("#")
    return f"{address}#{found['prefix']}" if (found := _ROUTE.fullmatch(fragment)) else address


def as_web_url(text: str) -> str | None:
    """Return the URL that a text names by itself, if that is an http or https one."""
    url = locate(text, "about:blank")
    return url if url and url.startswith(WEB) else None


def is_web_url(url: str) -> bool:
    return url.startswith(WEB) and check_url(url)


def host_of(url: str) -> str:
    """Return the host of a serialised URL, with its port unless that is the scheme's default."""
    match = _HOST.match(url)
    return match[1] if match else ""


def hostname_of(url: str) -> str:
    return URL(url).hostname.strip("[]")


def origin_of(url: str) -> str:
    return f"{url.partition(':')[0]}://{host_of(url)}"


def folder_of(url: str) -> str:
    return url[: url.partition("?")[0].rfind("/") + 1]


def without_index_name(url: str) -> str:
    """Return the folder that an index page, such as /a/index.html, stands for; any other URL as it is."""
    return _INDEX_NAME.sub("", url)


def is_index_page(url: str) -> bool:
    return url.endswith("/") or _INDEX_NAME.search(url) is not None


def bare_path(path: str) -> str:
    """Return a path or URL without its ending, so that x/, x/index.html, x.html and x are one."""
    return _PAGE_EXTENSION.sub("", without_index_name(path)).rstrip("/")


def with_prefix(url: str, base: str) -> str:
    """Return the URL with its path moved below *base*."""
    return base + url.removeprefix(f"{origin_of(url)}/")


def as_uri(url: str) -> str:
    """Escape what browsers leave in a URL and RFC 3986 forbids, for formats that insist on that."""
    origin = origin_of(url)
    return origin + quote(_STRAY_PERCENT.sub("%25", url[len(origin) :]), "%/:?@!$&'()*+,;=")


def cut_parameters(url: str) -> str:
    return url.partition("?")[0].partition(";")[0]


@dataclass(frozen=True, slots=True)
class Scope:
    """The URLs that belong to a site."""

    hostname: str
    pattern: re.Pattern[str]

    @classmethod
    def around(cls, start: str, name: ScopeName = "host") -> Self:
        url = URL(normalise(start))
        if url.protocol == "file:":
            return cls("", re.compile(re.escape(folder_of(start))))
        hostname = url.hostname.removeprefix("www.") if name == "domain" else url.hostname
        subdomains = r"(?:[^/]+\.)?" if name == "domain" else ""
        port = "(?::80|:443)?" if url.port in ("", "80", "443") else f":{url.port}"
        folder = folder_of(url.pathname) if name == "folder" else "/"
        pattern = f"https?://{subdomains}{re.escape(hostname)}{port}{re.escape(folder)}"
        return cls(hostname.strip("[]"), re.compile(pattern))

    def with_bare_folder(self) -> "Scope":
        """Return this folder's scope, extended to its URL without the trailing slash."""
        return Scope(self.hostname, re.compile(rf"{self.pattern.pattern.removesuffix('/')}(?:/|$|(?=\?))"))

    def __contains__(self, url: str) -> bool:
        return self.pattern.match(normalise(url) if "%" in url else url) is not None


@dataclass(frozen=True, slots=True)
class Mount:
    """A local folder that has no public URL. Its file: URL stands where a host's / would."""

    url: str
    # A root that was only guessed from some files does not stop `..`.
    is_certain: bool = True

    def locate(self, href: str, base: str, encoding: str) -> str | None:
        if not base.startswith(self.url) or not (self.is_certain or href.startswith(("/", "\\"))):
            return locate(href, base, encoding)
        url = locate(href, self.to_stand_in(base), encoding)
        return self.url + url[len(_STAND_IN_HOST) :] if url and url.startswith(_STAND_IN_HOST) else url

    def to_stand_in(self, url: str) -> str:
        """Return a URL of the folder as it would be on a host."""
        return _STAND_IN_HOST + url[len(self.url) :] if url.startswith(self.url) else url

    def from_stand_in(self, text: str) -> str:
        return text.replace(_STAND_IN_HOST, self.url)


@dataclass(frozen=True, slots=True)
class Preview:
    """A preview's folder and the public one that has the same content.

    The crawl knows only public URLs, and sends each request to the preview.
    """

    folder: str
    public: str

    @classmethod
    def between(cls, start: str, base_url: str) -> Self:
        """Return the preview that serves the site at its public path, or else in the start's own folder."""
        same_path = origin_of(start) + base_url.removeprefix(origin_of(base_url))
        return cls(same_path if f"{start}/".startswith(same_path) else folder_of(start), base_url)

    def to_public(self, url: str) -> str:
        if url.startswith(self.folder) or f"{url}/" == self.folder:
            return self.public + url[len(self.folder) :]
        return url

    def to_preview(self, url: str) -> str:
        """Return the preview's URL for a public one, whether http or https, since the scope holds both."""
        if host_of(url) != host_of(self.public):
            return url
        path, base = (each.removeprefix(origin_of(each)) for each in (url, self.public))
        if path == "/robots.txt":
            return origin_of(self.folder) + path
        return self.folder + path[len(base) :] if path.startswith(base) else url


def meant_url(url: str) -> str | None:
    """Return the URL with its scheme fixed if that is mistyped, as in htps://, and otherwise None."""
    if doubled := _DOUBLED_SCHEME.match(url):
        return f"{doubled[1]}://{url[doubled.end() :]}"
    scheme, colon, rest = url.partition(":")
    meant = colon and _meant_scheme(scheme)
    return f"{meant}:{rest}" if meant else None


@lru_cache(maxsize=256)
def _meant_scheme(scheme: str) -> str | None:
    if scheme in _REAL_SCHEMES:
        return None
    # Imported late, as few sites have any other scheme.
    from rapidfuzz.distance import OSA

    return next((each for each in _COMMON_SCHEMES if OSA.distance(scheme, each) == 1), None)
