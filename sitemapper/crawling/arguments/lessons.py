"""From groups of URLs to what can be said of each argument."""

from collections.abc import Collection, Iterable, Mapping

from sitemapper.crawling.arguments.groups import Group
from sitemapper.model.lessons import ArgumentLesson, Effect


def lessons_of(groups: Iterable[Group], skipped: Mapping[tuple[str, ...], int]) -> list[ArgumentLesson]:
    """*groups* come from the smallest, so that a larger one need only explain its further names."""
    lessons: list[ArgumentLesson] = []

    def unexplained(names: Iterable[str], *effects: Effect) -> set[str]:
        return set(names).difference(*(each.names for each in lessons if each.effect in effects))

    def lesson_for(names: Collection[str], effect: Effect) -> ArgumentLesson:
        if new := unexplained(names, effect):
            lessons.append(ArgumentLesson(sorted(new), effect))
        return next(each for each in reversed(lessons) if each.effect is effect and {*each.names} & {*names})

    for group in groups:
        count, was_sampled = skipped.get(group.names, 0), group.idle is not None
        for counter in sorted(group.counters):
            lesson_for([counter], Effect.TURNS)
        if group.chooses_pages and (names := unexplained(group.names, Effect.TURNS, Effect.NOTHING)):
            lesson_for(names, Effect.CHOOSES)
        names = unexplained(group.names, Effect.CHOOSES, Effect.TURNS)
        if group.idle and not group.counters:
            lesson_for(group.idle, Effect.NOTHING).skipped += count
        elif group.counters and not names:
            lesson_for(group.counters, Effect.TURNS).skipped += count
        elif count or (was_sampled and names and not group.chooses_pages):
            known = names - unexplained(names, Effect.VIEWS)
            lesson_for(
                (names if was_sampled else known) or names or group.names, Effect.VIEWS
            ).skipped += count
    return sorted(lessons, key=lambda lesson: (-lesson.skipped, lesson.names))
