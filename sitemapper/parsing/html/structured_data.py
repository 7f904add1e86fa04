"""A page's JSON-LD and microdata: their types, and what keeps them from giving a rich result."""

import json
from collections.abc import Iterator
from typing import Any

from turbohtml import Document, MicrodataItem

from sitemapper.extraction.json_ld import Item, as_items, as_values, json_ld_blocks, top_items, types_of
from sitemapper.model.content import MarkupFact, MarkupKind
from sitemapper.model.text import one_line
from sitemapper.parsing.html.document import line_of

# By type, the properties that Google Search Central requires. Of those joined by |, one is enough.
# Articles and organisations require none.
_REQUIRED = {
    "Product": "name offers|review|aggregateRating",
    "ProductGroup": "name",
    "Offer": "price|priceSpecification",
    "AggregateOffer": "lowPrice priceCurrency",
    "Review": "author reviewRating|positiveNotes|negativeNotes",
    "AggregateRating": "ratingValue ratingCount|reviewCount",
    "BreadcrumbList": "itemListElement",
    "Event": "name startDate location",
    "Recipe": "name image",
    "JobPosting": "title description datePosted hiringOrganization jobLocation|applicantLocationRequirements",
    "VideoObject": "name thumbnailUrl uploadDate",
    "QAPage": "mainEntity",
    "Dataset": "name description",
    "LocalBusiness": "name address",
}
# By type, its common subtypes.
_SUBTYPES = {
    "Event": "Festival BusinessEvent ChildrensEvent ComedyEvent DanceEvent EducationEvent ExhibitionEvent "
    "FoodEvent LiteraryEvent MusicEvent ScreeningEvent SocialEvent SportsEvent TheaterEvent",
    "LocalBusiness": "Attorney AutoDealer AutoRepair Bakery BarOrPub BeautySalon CafeOrCoffeeShop Dentist "
    "Electrician FoodEstablishment HairSalon Hotel LegalService LodgingBusiness MedicalClinic Pharmacy "
    "Plumber ProfessionalService RealEstateAgent Restaurant Store TravelAgency",
}
_REQUIRED |= {name: _REQUIRED[base] for base, names in _SUBTYPES.items() for name in names.split()}
# The properties whose items are part of the same rich result. Any other item is only mentioned.
_PARTS = ("review", "aggregateRating", "video", "mainEntity")
_MAX_NESTING = 8
_MAX_TYPE_LENGTH = 100


class _Invalid(Exception):
    pass


def read_structured_data(document: Document) -> Iterator[MarkupFact]:
    items = []
    for script, text in json_ld_blocks(document):
        try:
            items += [(item, line_of(script)) for item in _json_ld(text)]
        except _Invalid as fault:
            yield MarkupFact(MarkupKind.INVALID_JSON_LD, "", str(fault), line_of(script))
    items += _microdata(document)
    # Blocks with one @id describe one thing, as when a plug-in adds a rating to a theme's product.
    by_id: dict[str, Item] = {}
    for item, _ in items:
        if isinstance(item.get("@id"), str):
            by_id.setdefault(item["@id"], {}).update(item)
    for item, line in items:
        for name in _types_of(item):
            yield MarkupFact(MarkupKind.DATA_TYPE, "", name, line)
        for lack in _lacks(item, by_id):
            yield MarkupFact(MarkupKind.INCOMPLETE_DATA, "", lack, line)


def _json_ld(text: str) -> list[Item]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise _Invalid(f"it is not valid JSON: {error.msg.removesuffix(' at').lower()}") from None
    except (RecursionError, ValueError):
        raise _Invalid("it is not valid JSON") from None
    for item in as_values(data):
        if not isinstance(item, dict):
            raise _Invalid("it is no JSON object")
        if "@context" not in item:
            raise _Invalid("it has no @context")
        if not item.keys() & {"@type", "type", "@graph", "@id"}:
            raise _Invalid("it has no @type")
    return top_items(data)


def _microdata(document: Document) -> list[tuple[Item, int]]:
    scopes = document.select("[itemscope]:not([itemprop])")
    try:
        found = zip(document.microdata() if scopes else (), scopes, strict=False)
        return [(_as_json_ld(item), line_of(scope)) for item, scope in found]
    except RecursionError:
        return []


def _as_json_ld(value: MicrodataItem | str) -> Any:
    if isinstance(value, str):
        return value
    properties = {name: [*map(_as_json_ld, values)] for name, values in value.properties.items()}
    return properties | {"@type": (value.type or "").split(), "@id": value.id}


def _lacks(item: Item, by_id: dict[str, Item], nesting: int = 0) -> Iterator[str]:
    """Yield in words each required property that the item or one of its parts lacks."""
    item = by_id[item["@id"]] | item if isinstance(item.get("@id"), str) and item["@id"] in by_id else item
    types = _types_of(item)
    for name in filter(_REQUIRED.__contains__, types):
        for choices in (each.split("|") for each in _REQUIRED[name].split()):
            if not any(_has(item, choice) for choice in choices):
                yield f"{name} lacks {' or '.join(choices)}"
    if "BreadcrumbList" in types:
        yield from _lacks_of_crumbs(as_items(item.get("itemListElement")))
    # An event's offer needs no price.
    for part in (*_PARTS, *(["offers"] if "Product" in types else ())) if nesting < _MAX_NESTING else ():
        for each in as_items(item.get(part)):
            yield from _lacks(each, by_id, nesting + 1)


def _lacks_of_crumbs(crumbs: list[Item]) -> Iterator[str]:
    for crumb in (each for each in crumbs if each.keys() != {"@id"}):
        if not _has(crumb, "position"):
            yield "a breadcrumb lacks position"
        if not any(_has(each, "name") for each in (crumb, *as_items(crumb.get("item")))):
            yield "a breadcrumb lacks name"
        if not _has(crumb, "item") and crumb is not crumbs[-1]:
            yield "a breadcrumb lacks item"


def _has(item: Item, name: str) -> bool:
    values = (each.strip() if isinstance(each, str) else each for each in as_values(item.get(name)))
    return any(each not in (None, "", {}) for each in values)


def _types_of(item: Item) -> list[str]:
    return [one_line(name)[:_MAX_TYPE_LENGTH] for name in types_of(item)]
