"""Fill the forum, and print the rows of the truth."""

import os
from datetime import UTC, datetime, timedelta

from content import AUTHORS, Maker, markdown_link, row, rows
from flaskbb_app import create_app


def main() -> None:
    from flaskbb.extensions import db
    from flaskbb.forum.models import Category, Forum, Post, Topic
    from flaskbb.management.models import Setting
    from flaskbb.utils.populate import create_default_groups, create_default_settings, create_user

    maker = Maker("flaskbb", "it_IT")
    db.create_all()
    create_default_groups()
    create_default_settings()
    Setting.update({"project_title": maker.home.title, "project_subtitle": maker.phrase(4, 6)})
    members = [*AUTHORS, *(maker.page("user", 1, 1).slug for _ in range(4))]
    users = {}
    for name in ("admin", *members):
        group = "admin" if name == "admin" else "member"
        users[name] = create_user(name, os.environ["PASSWORD"], f"{name}@example.org", group)
        users[name].date_joined = users[name].lastseen = datetime(2023, 1, len(users), tzinfo=UTC)

    board = maker.blog(70, categories=8)
    groups = [maker.page("category", 1, 2, maker.home) for _ in range(3)]
    saved = {page: Category(title=page.title, position=n).save() for n, page in enumerate(groups)}
    for n, page in enumerate(board.categories):
        page.kind, page.parent = "forum", groups[n % len(groups)]
        forum = Forum(title=page.title, description=maker.sentence(), position=n, category=saved[page.parent])
        saved[page] = forum.save()
    for page, record in saved.items():
        page.url = record.url

    for n, page in enumerate(board.posts):
        page.kind, date = "topic", page.date.replace(tzinfo=UTC)
        text = "\n\n".join(maker.paragraphs(page, board.posts[:n], markdown_link))
        topic, post = Topic(title=page.title), Post(content=text)
        topic.save(users[page.author], saved[page.parent], post)
        page.url = topic.url
        topic.date_created = post.date_created = date
        # A page holds ten posts.
        for _ in range(maker.random.randint(11, 24) if n % 12 == 5 else maker.random.randint(0, 3)):
            post = Post(content=maker.sentence()).save(users[maker.random.choice(members)], topic)
            date += timedelta(minutes=maker.random.randint(5, 50))
            post.date_created = date
        topic.last_updated = topic.forum.last_post_created = date
        db.session.commit()

    rows([*groups, *board.categories, *board.posts])
    row("/memberlist", "/", "list")
    for name in users:
        row(f"/user/{name}", "/memberlist", "user")
        for tab in ("topics", "posts"):
            row(f"/user/{name}/{tab}", f"/user/{name}", "list")
    for url in ("/search", "/who-is-online", "/auth/login", "/auth/register", "/auth/reset-password"):
        row(url, "/", "optional")
    for url in ("/auth/register", "/auth/reset-password"):
        row(url, "/auth/login", "optional")


if __name__ == "__main__":
    with create_app().test_request_context():
        main()
