"""Print the wiki's edits as JSON, oldest first: title, text and author."""

import json
import sys

from content import AUTHORS, Maker, Page


def name(page: Page) -> str:
    if page.kind in ("category", "subcategory"):
        return f"Kategorie:{page.title}"
    return page.title if page.kind == "post" else "/".join(step.title for step in page.trail)


def link(page: Page) -> str:
    return f"[[:{name(page)}|{page.title}]]"


def main() -> None:
    maker = Maker("mediawiki-timeless", "de_DE")
    wiki = maker.blog(56, categories=4, subcategories=6)
    # A third level of categories.
    second = [page for page in wiki.categories if page.kind == "subcategory"]
    second[-1].parent = second[0]
    handbook = maker.tree(18, sections=3, depth=3)
    tops = [page for page in wiki.categories if page.kind == "category"]
    edits = []

    def edit(title: str, *blocks: str) -> None:
        edits.append([title, "\n\n".join(blocks), maker.random.choice(AUTHORS)])

    def text(page: Page, pool: list[Page]) -> str:
        first, *others = maker.paragraphs(page, pool, link)
        return "\n\n".join([first, *(f"== {maker.phrase(1, 3)} ==\n{other}" for other in others)])

    def bullets(pages: list[Page]) -> str:
        return "\n".join(f"* {link(page)}" for page in pages)

    for page in wiki.categories:
        edit(name(page), maker.sentence(), "" if page in tops else f"[[{name(page.parent)}]]")
    for n, page in enumerate(wiki.posts):
        categories = [page.parent, maker.random.choice(wiki.categories)] if n % 7 == 0 else [page.parent]
        body, footer = text(page, wiki.posts), "\n".join(f"[[{name(c)}]]" for c in categories)
        edit(name(page), body, footer)
        if n % 4 == 0:
            edit(name(page), body, maker.sentence(), footer)
        if n % 9 == 0:
            remarks = [f"{maker.sentence()} [[Benutzer:{user}|{user}]]" for user in AUTHORS[n % 3 :]]
            edit(f"Diskussion:{name(page)}", f"== {maker.phrase(2, 4)} ==", *remarks)
    for page in handbook:
        edit(name(page), text(page, handbook), bullets(page.children))
    for user in AUTHORS:
        edit(f"Benutzer:{user}", maker.sentence(), bullets(maker.random.sample(wiki.posts, 2)))
    for title in ("Datenschutz", "Über Heimatwiki", "Impressum"):
        edit(f"Project:{title}", maker.sentence())
    edit("Hauptseite", text(maker.home, wiki.posts), bullets(maker.random.sample(wiki.posts, 5)))
    sidebar = ["* navigation", "** mainpage|mainpage-description", "** recentchanges-url|recentchanges"]
    for heading, pages in (("Themen", tops), ("Handbuch", maker.home.children)):
        sidebar += [f"* {heading}", *(f"** {name(page)}|{page.title}" for page in pages)]
    edit("MediaWiki:Sidebar", "\n".join([*sidebar, "* TOOLBOX"]))
    json.dump(edits, sys.stdout)


if __name__ == "__main__":
    main()
