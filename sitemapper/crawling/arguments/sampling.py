"""Choosing the few URLs of a group that will show what all of them are."""

from collections import Counter
from collections.abc import Callable, Container

from sitemapper.crawling.arguments.groups import Group, facets_of, shuffled
from sitemapper.crawling.arguments.pages import Address
from sitemapper.model.queries import is_token

_SAMPLES = 3
# Further samples try each word that an argument takes, and each path that has several URLs.
_MAX_WORD_SAMPLES = 12
_MAX_PATH_SAMPLES = 24


def choose_samples(
    group: Group, prominent: Container[str], is_page: Callable[[str], bool], extends_view: bool
) -> list[str]:
    """*prominent* has the links of the map's pages, which deserve more samples than the links of views."""
    held = group.held
    wanted = _SAMPLES if group.idle or any(url in prominent for url in held) else 0 if extends_view else 1
    by_path = Counter(address.stem for address in held.values())
    page_names = _page_names(group)

    def is_worth_asking(url: str) -> bool:
        path, *words = facets_of(address := held[url])
        is_new_path = path not in group.sampled
        if group.samples < wanted and (is_new_path or len(by_path) < wanted):
            return True
        if is_new_path and wanted and not is_page(address.stem):
            # Nothing else leads to this path, so it is asked for with its arguments or without idle ones.
            return not _has_familiar_idle_values(group, address)
        if url not in prominent:
            return False
        if is_new_path and by_path[address.stem] > 1 and group.path_samples < _MAX_PATH_SAMPLES:
            group.path_samples += 1
            return True
        has_new_word = any(word not in group.sampled and word[0] not in page_names for word in words)
        return has_new_word and group.samples < _MAX_WORD_SAMPLES

    chosen = []
    for url in sorted(held, key=lambda url: (url not in prominent, -by_path[held[url].stem], shuffled(url))):
        if is_worth_asking(url):
            chosen.append(url)
            group.note_sample(held[url])
            # What these show may spare the others.
            if group.idle is None and len(chosen) == _MAX_WORD_SAMPLES:
                break
    return chosen


def _has_familiar_idle_values(group: Group, address: Address) -> bool:
    if not group.idle or group.samples < _SAMPLES:
        return False
    values = (part for part in address.parts if part[0] in group.idle)
    return group.samples >= _MAX_PATH_SAMPLES or all(
        part in group.sampled or is_token(part[1]) for part in values
    )


def _page_names(group: Group) -> set[str]:
    """Among several arguments, those with many values name the page; the others say what to do with it."""
    if len(set(group.names)) < 2:
        return set()
    values = Counter(name for name, _ in {part for address in group.held.values() for part in address.parts})
    enough = min(max(values.values()), _MAX_WORD_SAMPLES + 1)
    return {name for name, count in values.items() if count >= enough}
