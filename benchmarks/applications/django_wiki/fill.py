"""Fill the wiki, and print the rows of the truth."""

import django
from content import Maker, locate, rows


def main() -> None:
    from wiki.models import URLPath

    maker = Maker("wiki", "de_DE")
    pages = maker.tree(80, sections=6)
    for page in pages:
        page.slug = page.slug[:50]
    locate(pages, "/{p.folders}/")
    home = maker.home
    saved = {home: URLPath.create_root(title=home.title, content=maker.markdown(home, pages, contents=1))}
    for page in pages:
        text = maker.markdown(page, pages, contents=1)
        saved[page.parent].refresh_from_db()
        saved[page] = URLPath.create_urlpath(saved[page.parent], page.slug, title=page.title, content=text)
    rows(pages)


if __name__ == "__main__":
    django.setup()
    main()
