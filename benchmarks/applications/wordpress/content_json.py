"""Print the content of a WordPress site as JSON. A link is `href="@ID"` until fill.php knows the URL."""

import json
import sys
from datetime import timedelta

from content import AUTHORS, Maker, Page, locate


def main(seed: str, locale: str) -> None:
    maker = Maker(seed, locale)
    pages = maker.tree(22, sections=4, depth=3)
    blog = maker.blog(60, categories=4, subcategories=5)
    front, news = maker.page("page", 1, 1), maker.page("page", 1, 1)
    locate(pages + blog.posts, "@{p.id}")

    def record(page: Page, **more: object) -> dict[str, object]:
        parent = page.parent.id if page.parent and page.parent.parent else 0
        return {"id": page.id, "title": page.title, "slug": page.slug, "parent": parent, **more}

    def comments(post: Page) -> list[dict[str, str]]:
        return [
            {
                "name": maker.phrase(1, 1),
                "text": maker.sentence(),
                "date": str(post.date + timedelta(hours=n)),
            }
            for n in range(1, maker.random.choice([1, 1, 1, 2, 3, 6]))
        ]

    posts = [
        record(
            post,
            html=maker.html(post, blog.posts),
            date=str(post.date),
            author=post.author,
            tags=[tag.id for tag in post.tags],
            comments=comments(post),
        )
        for post in blog.posts
    ]
    site = {
        "title": maker.home.title,
        "tagline": maker.phrase(4, 6),
        "authors": {name: maker.phrase(2, 2).title() for name in AUTHORS},
        "biographies": {name: maker.sentence() for name in AUTHORS},
        "categories": [record(category) for category in blog.categories],
        "tags": [record(tag) for tag in blog.tags],
        "posts": posts,
        "pages": [record(page, html=maker.html(page, pages, contents=1)) for page in pages],
        "front": record(front, html=maker.html(front, pages)),
        "blog": record(news, html=""),
    }
    json.dump(site, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
