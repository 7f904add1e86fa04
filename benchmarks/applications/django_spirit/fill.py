"""Fill the forum, and print the rows of the truth."""

from datetime import UTC

import django
from content import AUTHORS, Maker, html_link, rows


def main() -> None:
    from django.contrib.auth.models import User
    from spirit.category.models import Category
    from spirit.comment.models import Comment
    from spirit.topic.models import Topic

    maker = Maker("spirit", "es_ES")
    forum = maker.blog(110, categories=5, subcategories=5)
    users = {name: User.objects.create_user(name, f"{name}@example.org") for name in AUTHORS}
    saved = {}
    for page in forum.categories:
        saved[page] = Category.objects.create(
            title=page.title, parent=saved.get(page.parent), sort=len(saved)
        )
    for page in forum.posts:
        page.kind, date = "topic", page.date.replace(tzinfo=UTC)
        saved[page] = Topic.objects.create(
            title=page.title,
            category=saved[page.parent],
            user=users[page.author],
            date=date,
            last_active=date,
        )
    for page, record in saved.items():
        page.url = record.get_absolute_url()
    for page in forum.posts:
        topic = saved[page]
        for text in maker.paragraphs(page, forum.posts, html_link):
            user = users[maker.random.choice(AUTHORS)] if topic.comment_count else topic.user
            Comment.objects.create(topic=topic, user=user, comment=text, comment_html=text, date=topic.date)
            topic.comment_count += 1
        topic.save()
    rows(forum.categories + forum.posts)


if __name__ == "__main__":
    django.setup()
    main()
