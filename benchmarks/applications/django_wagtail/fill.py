"""Fill the company's pages and news, and print the rows of the truth."""

import json
from datetime import UTC

import django
from content import Maker, Page, locate, rows


def main() -> None:
    from coderedcms.models import LayoutSettings, Navbar, NavbarOrderable
    from wagtail.models import Site
    from website.models import ArticleIndexPage, ArticlePage, WebPage

    maker = Maker("wagtail", "en_US")
    pages, news = maker.tree(55, sections=4), maker.blog(50, categories=3)
    for category in news.categories:
        category.parent = maker.home
    everything = pages + news.categories + news.posts
    locate(everything, "/{p.folders}/")

    def body(page: Page) -> str:
        return json.dumps([{"type": "html", "value": maker.html(page, everything)}])

    Site.objects.update(hostname="127.0.0.1", site_name=maker.home.title)
    WebPage.objects.update(title=maker.home.title)
    saved = {maker.home: WebPage.objects.get()}
    saved[maker.home].body = body(maker.home)
    saved[maker.home].save()
    for page in everything:
        fields = {"title": page.title, "slug": page.slug}
        if page.kind == "post":
            record = ArticlePage(**fields, body=body(page), author_display=page.author, related_show=True)
            record.first_published_at, record.date_display = page.date.replace(tzinfo=UTC), page.date.date()
        else:
            record = (ArticleIndexPage if page.kind == "category" else WebPage)(**fields, body=body(page))
            record.index_show_subpages = page.kind != "page"
            record.index_order_by = "-first_published_at" if page.kind == "category" else ""
        saved[page] = saved[page.parent].add_child(instance=record)

    tops = maker.home.children + news.categories
    items = [{"type": "page_link", "value": {"page": saved[page].pk}} for page in tops]
    navbar = Navbar.objects.create(name="Main", menu_items=json.dumps(items))
    NavbarOrderable.objects.create(navbar_chooser=LayoutSettings.for_site(Site.objects.get()), navbar=navbar)
    rows(everything)


if __name__ == "__main__":
    django.setup()
    main()
