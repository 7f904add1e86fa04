"""Write the board, then print a row for each page that its database implies."""

from itertools import cycle

import django
from django.apps import apps
from django.urls import reverse

# Each forum, its parent and its topics. One without a parent is a category.
FORUMS = [
    ("Observing", None, []),
    ("Planets", "Observing", ["Saturn's rings", "Mars at opposition", "Venus by day", "Finding Neptune"]),
    ("Deep sky", "Observing", ["Veil nebula", "Faint galaxies", "Double cluster"]),
    # More topics than fit on a page.
    ("Messier log", "Deep sky", [f"Notes on M{number}" for number in range(1, 24)]),
    ("Equipment", None, []),
    ("Telescopes", "Equipment", ["A first Dobsonian", "Collimation help", "Dew on the mirror", "Eyepieces"]),
    ("Cameras", "Equipment", ["Flat frames", "Stacking software", "Star trails"]),
    ("Community", None, []),
    ("Meetings", "Community", ["Autumn star party", "Lifts to the moor", "Café evening"]),
    ("Staff room", "Community", ["Moderators' rota"]),
]
LONG_TOPICS = {"Saturn's rings": 40, "Collimation help": 20, "Autumn star party": 65}
PRIVATE = "Staff room"


def objects(name: str):
    return apps.get_model(name).objects


def fill() -> None:
    members = cycle(
        [objects("auth.User").create_user(name) for name in ("vega", "rigel", "mira", "deneb", "spica")]
    )
    reading = objects("forum_permission.ForumPermission").filter(
        codename__in=["can_see_forum", "can_read_forum"]
    )
    for name, parent, subjects in FORUMS:
        forum = objects("forum.Forum").create(
            name=name, parent=objects("forum.Forum").filter(name=parent).first(), type=0 if parent else 1
        )
        for permission in reading if name != PRIVATE else []:
            for who in ("anonymous_user", "authenticated_user"):
                objects("forum_permission.UserForumPermission").create(
                    forum=forum, permission=permission, **{who: True}
                )
        for subject in subjects:
            poster = next(members)
            topic = forum.topics.create(subject=subject, poster=poster, type=0, status=0)
            topic.posts.create(subject=subject, poster=poster, content=f"{subject}: what have you found?")
            for night in range(1, LONG_TOPICS.get(subject, 1 + topic.pk % 4)):
                topic.posts.create(
                    subject=f"Re: {subject}", poster=next(members), content=f"Clear on night {night} here."
                )


def forum_url(forum) -> str:
    return reverse("forum:forum", args=[forum.slug, forum.pk]) if forum else "/"


def rows():
    yield "/", "", "home"
    yield reverse("forum_search:search"), "", "search-orphan"
    yield reverse("admin:login"), "", "login-orphan"
    for forum in objects("forum.Forum").exclude(name=PRIVATE):
        yield forum_url(forum), forum_url(forum.parent), "category" if forum.is_category else "forum"
        for topic in forum.topics.all():
            url = reverse("forum_conversation:topic", args=[forum.slug, forum.pk, topic.slug, topic.pk])
            yield url, forum_url(forum), "topic"
    for member in objects("auth.User").filter(posts__isnull=False).distinct():
        profile = reverse("forum_member:profile", args=[member.pk])
        yield profile, "", "profile"
        yield reverse("forum_member:user_posts", args=[member.pk]), profile, "posts-orphan"


if __name__ == "__main__":
    django.setup()
    fill()
    for row in rows():
        print(*row, sep="\t")
