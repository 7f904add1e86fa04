"""Print the projects' content as JSON, for redmine_fill.rb."""

import json

from content import AUTHORS, Maker, Page

maker = Maker("redmine", "pl_PL")


def entries(fewest: int, most: int, words: tuple[int, int] = (3, 6)) -> list[dict]:
    return [
        {
            "title": maker.page("entry", *words).title,
            "text": " ".join(maker.sentence() for _ in range(3)),
            "author": maker.random.choice(AUTHORS),
        }
        for _ in range(maker.random.randint(fewest, most))
    ]


def wiki(size: int) -> list[dict]:
    pages = [Page("Wiki", "wiki", 0, "page")]
    for _ in range(size):
        parent = maker.random.choice([page for page in pages[:4] if len(page.trail) < 3])
        pages.append(maker.page("page", 2, 3, parent))
    return [
        {
            "title": page.title,
            "parent": page.parent and page.parent.title,
            "text": "\n\n".join(
                [f"h1. {page.title}", *maker.paragraphs(page, pages, lambda p: f"[[{p.title}]]")]
                + (["{{child_pages(depth=1)}}"] if page.children else [])
            ),
        }
        for page in pages
    ]


def project(page: Page) -> dict:
    """A subproject has no news or forums."""
    top = page.parent is maker.home
    return {
        "name": page.title,
        "identifier": page.slug,
        "parent": page.parent.slug,
        "description": maker.sentence(),
        "issues": entries(5, 8),
        "wiki": wiki(9 if top else 3),
        "news": entries(3, 5) if top else [],
        "forums": [forum | {"topics": entries(3, 6)} for forum in entries(2, 2, (1, 2))] if top else [],
    }


if __name__ == "__main__":
    tops = [maker.page("project", 1, 2, maker.home) for _ in range(2)]
    for _ in range(2):
        maker.page("project", 1, 2, tops[0])
    projects = [*map(project, maker.home.pages())]
    site = {"title": maker.home.title, "welcome": maker.sentence(), "authors": AUTHORS, "projects": projects}
    print(json.dumps(site))
