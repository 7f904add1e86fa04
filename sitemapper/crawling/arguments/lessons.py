"""From groups of URLs to what can be said of each argument."""

from collections.abc import Iterable, Mapping

from sitemapper.crawling.arguments.groups import Group
from sitemapper.model.lessons import ArgumentLesson, Effect


def lessons_of(groups: Iterable[Group], skipped: Mapping[tuple[str, ...], int]) -> list[ArgumentLesson]:
    """*groups* come from the smallest, which explain their names first."""
    by_name: dict[str, ArgumentLesson] = {}
    for group in groups:
        for effect, names in _effects(group):
            if new := sorted(names - by_name.keys()):
                by_name |= dict.fromkeys(new, ArgumentLesson(new, effect))
        blamed = [by_name[name] for name in group.names if name in by_name]
        if blamed:
            max(blamed, key=lambda lesson: [*Effect].index(lesson.effect)).skipped += skipped.get(
                group.names, 0
            )
    lessons = {tuple(lesson.names): lesson for lesson in by_name.values()}
    return sorted(lessons.values(), key=lambda lesson: (-lesson.skipped, lesson.names))


def _effects(group: Group) -> list[tuple[Effect, set[str]]]:
    if group.idle is None and not group.counters:
        # It was never sampled, so nothing is known of its names.
        return []
    found = [(Effect.TURNS, group.counters), (Effect.NOTHING, set(group.idle or ()))]
    if group.chooses_pages:
        return [*found, (Effect.CHOOSES, set(group.names))]
    return found if group.idle or group.counters else [(Effect.VIEWS, set(group.names))]
