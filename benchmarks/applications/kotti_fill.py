"""Fill Kotti, and print the rows of the truth."""

from datetime import datetime

import transaction
from content import Maker, locate, row, rows
from kotti import DBSession
from kotti.resources import Content, Document
from kotti.workflow import get_workflow
from pyramid.paster import bootstrap


def main() -> None:
    maker = Maker("kotti", "fr_FR")
    pages = maker.tree(75, sections=5)
    news = maker.page("list", 1, 1, maker.home)
    news.title, news.slug = "Actualités", "actualites"
    blog = maker.blog(24, categories=1, tags=6)
    for post in blog.posts:
        post.parent = news
    pages = [*pages, news, *reversed(blog.posts)]
    locate(pages, "/{p.folders}/")

    root = DBSession.query(Document).filter_by(parent_id=None).one()
    del root["about"]
    root.title, root.description = maker.home.title, maker.sentence()
    root.body = maker.html(maker.home, pages)
    saved = {maker.home: root}
    for page in pages:
        saved[page] = saved[page.parent][page.slug] = document = Document(
            title=page.title,
            description=maker.sentence(),
            body=maker.html(page, pages, contents=0.4),
            tags=[tag.slug for tag in page.tags],
            default_view="folder_view" if page is news else None,
            in_navigation=page.kind != "post",
        )
        DBSession.flush()
        get_workflow(document).transition_to_state(document, None, "public")
    DBSession.flush()
    for page, document in saved.items():
        date = page.date or datetime(2023, 1, 2, 9)
        # An update through the table leaves out the event that would set the current time.
        table = Content.__table__
        change = table.update().where(table.c.id == document.id)
        DBSession.execute(change.values(creation_date=date, modification_date=date))
    rows(pages)
    # A tag's page is a list of search results.
    for tag in blog.tags:
        for parent in ("/", news.url):
            row(f"/@@search-tag?tag={tag.slug}", parent, "tag-optional")


if __name__ == "__main__":
    with bootstrap("app.ini#kotti"), transaction.manager:
        main()
