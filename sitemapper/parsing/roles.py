"""What a browser does with a URL in an attribute."""

from turbohtml import Element

from sitemapper.model.verdicts import Kind
from sitemapper.parsing.media import HTML_TYPES, media_type

_PAGE_ATTRIBUTES = {"a href", "a xlink:href", "area href", "frame src", "iframe src"}
_ASSET_ATTRIBUTES = {
    *(f"{tag} src" for tag in ("img", "script", "source", "video", "audio", "track", "embed")),
    *(f"{tag} background" for tag in ("body", "table", "tr", "td", "th")),
    *(f"{tag} {name}" for tag in ("image", "use", "feImage", "script") for name in ("href", "xlink:href")),
    *("img srcset", "source srcset", "link imagesrcset", "video poster", "object data"),
}
_PAGE_RELATIONS = {"next", "prev", "previous", "up"}
_ASSET_RELATIONS = {
    *("stylesheet", "manifest", "preload", "modulepreload", "prefetch", "canonical"),
    *("icon", "apple-touch-icon", "apple-touch-icon-precomposed", "apple-touch-startup-image", "mask-icon"),
}


def relations(element: Element) -> set[str]:
    return set((element.attr("rel") or "").lower().split())


def role(element: Element, attribute: str | None) -> Kind | None:
    """Whether the attribute leads to a page or an asset. None is for what must not be requested."""
    name = f"{element.tag} {attribute}"
    if name in _PAGE_ATTRIBUTES:
        return Kind.PAGE
    if name in _ASSET_ATTRIBUTES or attribute == "style":
        return Kind.ASSET
    if name == "input src" and (element.attr("type") or "").lower() == "image":
        return Kind.ASSET
    return _link_role(element) if name == "link href" else None


def _link_role(element: Element) -> Kind | None:
    rel = relations(element)
    if rel & _ASSET_RELATIONS:
        return Kind.ASSET
    if "alternate" in rel:
        declared = media_type(element.attr("type") or "text/html")
        return Kind.PAGE if declared in HTML_TYPES else Kind.ASSET
    return Kind.PAGE if rel & _PAGE_RELATIONS else None


def is_loaded(element: Element, attribute: str | None) -> bool:
    """Whether a browser fetches the URL along with the page."""
    if element.tag == "link":
        return bool(relations(element) & _ASSET_RELATIONS - {"canonical"})
    return element.tag in ("frame", "iframe", "style") or role(element, attribute) is Kind.ASSET
