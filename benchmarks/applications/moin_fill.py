"""Fill the wiki, and print the rows of the truth."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

from content import Maker, Page, row, rows
from flask import current_app
from moin.app import before_wiki, create_app

maker = Maker("moin", "da_DK")


def name(page: Page) -> str:
    return "/".join(step.title for step in page.trail) or "Home"


def link(page: Page) -> str:
    return f"[[{name(page)}|{page.title}]]"


def save(page: Page, blocks: list[str], number: int, date: datetime) -> None:
    meta = {
        "name": [name(page)],
        "namespace": "",
        "itemtype": "default",
        "contenttype": "text/x.moin.wiki;charset=utf-8",
        "itemid": f"{page.id:032x}",
        "revid": maker.random.randbytes(16).hex(),
        "rev_number": number,
        "action": "SAVE",
        "address": "127.0.0.1",
        "mtime": int(date.timestamp()),
        "comment": maker.phrase(2, 4),
        "tags": [tag.title for tag in page.tags],
    }
    data = BytesIO("\n\n".join(blocks).encode())
    current_app.storage[name(page)].store_revision(meta, data, trusted=True)


def main() -> None:
    before_wiki()
    pages = maker.tree(60, sections=5)
    tags = [maker.page("tag", 1, 1) for _ in range(7)]
    date = datetime(2024, 1, 8, 9, tzinfo=UTC)
    for page in [maker.home, *pages]:
        blocks = [f"= {page.title} =", *maker.paragraphs(page, pages, link)]
        for targets in maker.lists(page, pages, contents=1):
            blocks += [f"== {maker.phrase(1, 3)} ==", "\n".join(f" * {link(target)}" for target in targets)]
        if page is not maker.home:
            page.url, page.tags = f"/{name(page)}", maker.random.sample(tags, maker.random.randint(0, 2))
        revisions = [blocks[:2], blocks] if page.children else [blocks]
        for number, text in enumerate(revisions, 1):
            date += timedelta(hours=maker.random.randint(5, 90))
            save(page, text, number, date)
    # The start URL redirects to /Home.
    rows(pages, ("/", "/Home"))
    for home in ("/", "/Home"):
        row("/+tags", home, "list")
        row("/+history", home, "optional")
    for tag in {tag for page in pages for tag in page.tags}:
        for parent in ("/", "/Home", "/+tags"):
            row(f"/+tags/{tag.title}", parent, "tag")


if __name__ == "__main__":
    with create_app().test_request_context():
        main()
