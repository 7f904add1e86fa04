"""fill.py NAME: write a generator's sources into the current folder, and print the rows of the truth."""

import json
import re
import sys
from pathlib import Path

from content import AUTHORS, Blog, Maker, Page, blog_rows, locate, row, rows


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def as_json(value: object) -> str:
    """JSON, which YAML and JavaScript read too."""
    return json.dumps(value, ensure_ascii=False)


def front(**fields: object) -> str:
    return "---\n" + "".join(f"{name}: {as_json(value)}\n" for name, value in fields.items()) + "---\n\n"


def titles(pages: list[Page]) -> list[str]:
    return [page.title for page in pages]


def slugs(pages: list[Page]) -> dict[str, str]:
    return {page.title: page.slug for page in pages}


def pelican() -> None:
    maker = Maker("pelican", "de_DE")
    blog = maker.blog(85, categories=7)
    pages = [maker.page("page", 1, 1, maker.home) for _ in range(3)]
    locate(blog.posts, "/{p.slug}.html")
    locate(blog.categories, "/category/{p.slug}.html")
    locate(blog.tags, "/tag/{p.slug}.html")
    locate(pages, "/pages/{p.slug}.html")
    for post in blog.posts:
        head = (
            f"Title: {post.title}\nSlug: {post.slug}\nDate: {post.date}\nAuthor: {post.author}\n"
            f"Category: {post.parent.title}\nTags: {', '.join(titles(post.tags))}\n\n"
        )
        write(f"content/{post.slug}.md", head + maker.markdown(post, blog.posts))
    for page in pages:
        write(f"content/pages/{page.slug}.md", f"Title: {page.title}\n\n" + maker.markdown(page, blog.posts))
    write("pelicanconf.py", f"SITENAME = {maker.home.title!r}\n")
    blog_rows(blog, author="/author/{}.html")
    rows(pages)


def hexo_site(maker: Maker, size: int, permalink: str) -> tuple[Blog, list[Page]]:
    blog = maker.blog(size, categories=5, subcategories=5)
    pages = [maker.page("page", 1, 1, maker.home) for _ in range(2)]
    locate(blog.posts, permalink)
    locate(blog.categories, "/categories/{p.folders}/")
    locate(blog.tags, "/tags/{p.slug}/")
    locate(pages, "/{p.slug}/")
    for post in blog.posts:
        head = front(
            title=post.title,
            date=str(post.date),
            number=str(post.id),
            author=post.author,
            categories=titles(post.parent.trail),
            tags=titles(post.tags),
        )
        text = maker.markdown(post, blog.posts).replace("\n\n", "\n\n<!-- more -->\n\n", 1)
        write(f"source/_posts/{post.slug}.md", head + text)
    for page in pages:
        write(f"source/{page.slug}/index.md", front(title=page.title) + maker.markdown(page, blog.posts))
    settings = {
        "title": maker.home.title,
        "author": "editor",
        "url": "https://site.test",
        "category_map": slugs(blog.categories),
        "tag_map": slugs(blog.tags),
    }
    write("_config.yml", "".join(f"{name}: {as_json(value)}\n" for name, value in settings.items()))
    rows(pages)
    return blog, pages


def hexo() -> None:
    blog, pages = hexo_site(Maker("hexo", "ja_JP"), 80, "/{p.date:%Y/%m/%d}/{p.slug}/")
    write("_config.landscape.yml", as_json({"menu": {page.title: page.url for page in pages}, "rss": ""}))
    blog_rows(blog, dates=["/archives/{:%Y}/", "/archives/{:%Y/%m}/"], date_index="/archives/")


def hexo_next() -> None:
    blog, pages = hexo_site(Maker("hexo-next", "zh_CN"), 100, "/posts/{p.id}.html")
    write("source/categories/index.md", front(title="分类", type="categories"))
    write("source/tags/index.md", front(title="标签", type="tags"))
    menu = {"home": "/"} | {name: f"/{name}/" for name in ("categories", "tags", "archives")}
    menu |= {page.title: page.url for page in pages}
    write("_config.next.yml", as_json({"scheme": "Gemini", "menu": menu}))
    blog_rows(blog, "/categories/", tag_index="/tags/", date_index="/archives/")


def nikola() -> None:
    from nikola.utils import slugify

    maker = Maker("nikola", "es_ES")
    blog = maker.blog(75, categories=5, subcategories=4)
    pages = [maker.page("page", 1, 1, maker.home) for _ in range(3)]
    for label in blog.categories + blog.tags:
        label.slug = slugify(label.title, "es")
    locate(blog.posts, "/posts/{p.slug}/")
    locate(blog.categories, "/secciones/{p.folders}/")
    locate(blog.tags, "/etiquetas/{p.slug}/")
    locate(pages, "/pages/{p.slug}/")
    for post in blog.posts:
        head = front(
            title=post.title,
            slug=post.slug,
            date=str(post.date),
            author=post.author,
            category="/".join(titles(post.parent.trail)),
            tags=titles(post.tags),
        )
        text = maker.markdown(post, blog.posts).replace("\n\n", "\n\n<!-- TEASER_END -->\n\n", 1)
        write(f"posts/{post.slug}.md", head + text)
    for page in pages:
        head = front(title=page.title, slug=page.slug, date="2023-01-01")
        write(f"pages/{page.slug}.md", head + maker.markdown(page, blog.posts))
    menu = [("/secciones/", "Secciones"), ("/etiquetas/", "Etiquetas"), ("/archive.html", "Archivo")]
    menu += [(page.url, page.title) for page in pages]
    write("conf.py", f"BLOG_TITLE = {maker.home.title!r}\nNAVIGATION_LINKS = {{'es': {tuple(menu)!r}}}\n")
    blog_rows(
        blog,
        "/secciones/",
        author="/authors/{}/",
        dates=["/{:%Y}/"],
        tag_index="/etiquetas/",
        date_index="/archive.html",
    )
    rows(pages)


def jekyll() -> None:
    maker = Maker("jekyll", "fr_FR")
    maker.words = [word for word in maker.words if "œ" not in word]
    blog = maker.blog(90, categories=6)
    pages = maker.tree(14, sections=2, depth=2)
    locate(blog.posts, "/{p.date:%Y/%m}/{p.slug}/")
    locate(pages, "/{p.slug}/")
    # The archives plugin keeps the accents in a slug.
    for label in blog.categories + blog.tags:
        label.slug = label.title.lower().replace(" ", "-")
    locate(blog.categories, "/categories/{p.slug}/")
    locate(blog.tags, "/tags/{p.slug}/")
    for post in blog.posts:
        head = front(
            title=post.title,
            layout="filed",
            author=post.author,
            categories=[post.parent.title],
            tags=titles(post.tags),
        )
        write(f"_posts/{post.date:%Y-%m-%d}-{post.slug}.md", head + maker.markdown(post, blog.posts))
    for page in pages:
        head = front(title=page.title, layout="page", permalink=page.url)
        write(f"{page.slug}.md", head + maker.markdown(page, pages + blog.posts, contents=1))
    write("index.html", front(layout="default") + maker.html(maker.home, blog.posts))
    menu = ["categories.html", *(f"{page.slug}.md" for page in maker.home.children)]
    write("_config.yml", f"title: {maker.home.title}\nheader_pages: {as_json(menu)}\n")
    blog_rows(blog, "/categories/")
    rows(pages)


def ikiwiki() -> None:
    maker = Maker("ikiwiki", "pl_PL")
    pages = maker.tree(95, sections=5)
    tags = [maker.page("tag", 1, 1) for _ in range(8)]
    locate(pages, "/{p.folders}/")
    locate(tags, "/tags/{p.slug}/")
    for page in [maker.home, *pages]:
        text = maker.markdown(page, pages, lambda p: f"[[{p.title}|/{p.folders}]]", contents=1)
        if page.kind == "page":
            text += f"\n[[!tag {' '.join(tag.slug for tag in maker.random.sample(tags, 2))}]]\n"
        write(f"wiki/{page.folders or 'index'}.mdwn", f'[[!meta title="{page.title}"]]\n\n{text}')
    for tag in tags:
        listing = f'[[!inline pages="tagged({tag.slug})" archive=yes feeds=no]]'
        write(f"wiki/tags/{tag.slug}.mdwn", f'[[!meta title="{tag.title}"]]\n\n{listing}\n')
    rows(pages + tags)


def ablog() -> None:
    maker = Maker("ablog", "it_IT")
    maker.words = [word for word in maker.words if word.isascii()]
    blog = maker.blog(70, categories=6)
    pages = maker.tree(16, sections=3, depth=3)
    locate(blog.posts, "/{p.date:%Y}/{p.slug}/")
    locate(blog.categories, "/blog/category/{p.slug}/")
    locate(blog.tags, "/blog/tag/{p.slug}/")
    locate(pages, "/{p.slug}/")
    pool = blog.posts + pages
    for page in [maker.home, *pool]:
        blocks = [f"{page.title}\n{'=' * len(page.title)}"]
        if page.kind == "post":
            blocks.append(
                f".. post:: {page.date:%Y-%m-%d}\n   :tags: {', '.join(titles(page.tags))}\n"
                f"   :category: {page.parent.title}\n   :author: {page.author}"
            )
        blocks += maker.paragraphs(page, pool, lambda p: f":doc:`{p.url[:-1]}`")
        for targets in maker.lists(page, pool, 0):
            blocks.append("\n".join(f"- :doc:`{target.url[:-1]}`" for target in targets))
        if page is maker.home:
            blocks.append(".. postlist:: 8\n   :excerpts:")
        if page.children:
            blocks.append(
                ".. toctree::\n   :maxdepth: 1\n\n" + "\n".join(f"   {c.slug}" for c in page.children)
            )
        write(f"{page.url.strip('/') or 'index'}.rst", "\n\n".join(blocks) + "\n")
    write("conf.py", f"project = {maker.home.title!r}\n")
    blog_rows(
        blog,
        "/blog/category/",
        author="/blog/author/{}/",
        dates=["/blog/{:%Y}/"],
        front="/blog/",
        tag_index="/blog/tag/",
        author_index="/blog/author/",
        date_index="/blog/archive/",
    )
    rows(pages)


def write_manual(maker: Maker, file: str, home: str, link: str = "{p.url}") -> None:
    """Write the tree as Markdown files named by the pattern `file`, and print its rows."""
    pages = maker.home.pages()
    for page in [maker.home, *pages]:
        text = maker.markdown(page, pages, lambda p: f"[{p.title}]({link.format(p=p)})", contents=0.4)
        write(home if page is maker.home else file.format(p=page), f"# {page.title}\n\n{text}")
    rows(pages)


def vitepress() -> None:
    maker = Maker("vitepress", "ru_RU")
    maker.tree(110, sections=5, headings=0.3)
    for top in maker.home.children:
        top.kind = "section" if top.children else "page"
        locate([top], "/{p.slug}/")
        locate(top.pages(), f"/{top.slug}/{{p.slug}}.html")

    def item(page: Page) -> dict:
        entry = {"text": page.title} | ({"link": page.url} if page.url else {})
        return entry | ({"collapsed": True, "items": [*map(item, page.children)]} if page.children else {})

    pages = maker.home.pages()
    for page in pages:
        file = page.url.removesuffix(".html") + ("index" if page.url.endswith("/") else "")
        write(f".{file}.md", f"# {page.title}\n\n" + maker.markdown(page, pages, contents=0.4))
    features = [
        {"title": page.title, "details": maker.sentence(), "link": page.url}
        for page in maker.random.sample(pages, 6)
    ]
    write("index.md", front(layout="home", hero={"name": maker.home.title}, features=features))
    tops = maker.home.children
    theme = {
        "nav": [{"text": top.title, "link": top.url, "activeMatch": top.url} for top in tops],
        "sidebar": {top.url: [*map(item, top.children)] for top in tops},
        "docFooter": {"prev": "Предыдущая страница", "next": "Следующая страница"},
        "outline": {"label": "Содержание страницы"},
    }
    config = {"title": maker.home.title, "lang": "ru-RU", "themeConfig": theme}
    write(".vitepress/config.mjs", f"export default {as_json(config)}\n")
    rows(pages)


def starlight() -> None:
    maker = Maker("starlight", "tr_TR")
    pages = maker.tree(80, sections=6, depth=3, headings=0.25)
    locate(pages, "/{p.folders}/")

    # A group's label cannot be a link, so a section's own page comes first in its group.
    def item(page: Page) -> dict:
        if not page.children:
            return {"slug": page.folders}
        overview = [{"label": "Genel bakış", "slug": page.folders}] if page.url else []
        return {"label": page.title, "collapsed": True, "items": [*overview, *map(item, page.children)]}

    for page in [maker.home, *pages]:
        text = front(title=page.title) + maker.markdown(page, pages, contents=0.4)
        write(f"src/content/docs/{page.folders or 'index'}.md", text)
    options = {
        "title": maker.home.title,
        "locales": {"root": {"label": "Türkçe", "lang": "tr"}},
        "pagefind": False,
        "sidebar": [*map(item, maker.home.children)],
    }
    write("starlight.json", as_json(options))
    rows(pages)


def honkit() -> None:
    maker = Maker("honkit", "cs_CZ")
    locate(maker.tree(70, sections=8, headings=0.15), "/{p.id}.html")
    write_manual(maker, "{p.id}.md", "README.md", link="{p.id}.md")
    lines = [
        "  " * (len(page.trail) - 1) + (f"* [{page.title}]({page.id}.md)" if page.url else f"* {page.title}")
        for page in maker.home.descendants()
    ]
    write("SUMMARY.md", f"# Summary\n\n* [{maker.home.title}](README.md)\n" + "\n".join(lines) + "\n")
    write("book.json", as_json({"title": maker.home.title, "language": "cs"}))


def vuepress() -> None:
    maker = Maker("vuepress", "vi_VN")
    locate(maker.tree(75, sections=6, depth=3, headings=0.25), "/docs/{p.slug}.html")
    write_manual(maker, "docs/{p.slug}.md", "README.md")

    # The pages of a closed group are not in the HTML, so a group with no page of its own stays open.
    def item(page: Page) -> dict | str:
        if not page.children:
            return page.url
        entry = {"title": page.title, "sidebarDepth": 0, "children": [*map(item, page.children)]}
        return entry | ({"path": page.url} if page.url else {"collapsable": False})

    theme = {"sidebar": [*map(item, maker.home.children)]}
    config = {"title": maker.home.title, "locales": {"/": {"lang": "vi-VN"}}, "themeConfig": theme}
    write(".vuepress/config.js", f"module.exports = {as_json(config)}\n")


def mkdocs() -> None:
    maker = Maker("mkdocs", "nl_NL")
    maker.tree(100, sections=6, headings=0.2)
    # The theme shows the top level's groups as captions, which cannot be links.
    for top in maker.home.children:
        top.kind = "heading" if top.children else "page"
    locate(maker.home.pages(), "/{p.slug}/")
    write_manual(maker, "docs/{p.slug}.md", "docs/index.md", link="{p.slug}.md")

    def item(page: Page) -> dict:
        own = [f"{page.slug}.md"] if page.url else []
        return {page.title: [*own, *map(item, page.children)] if page.children else own[0]}

    config = {
        "site_name": maker.home.title,
        "site_url": "https://site.test/",
        "theme": {"name": "readthedocs", "locale": "nl", "highlightjs": False, "navigation_depth": 5},
        "plugins": ["section-index"],
        "nav": ["index.md", *map(item, maker.home.children)],
    }
    write("mkdocs.yml", as_json(config))


def scatter(maker: Maker, pages: list[Page], pattern: str) -> None:
    """Give the pages URLs in folders that have nothing to do with the tree."""
    folders = [maker.page("folder", 1, 1).slug for _ in range(4)]
    for page in pages:
        page.url = pattern.format(folder=maker.random.choice(folders), p=page)


def mkdocs_themed() -> None:
    maker = Maker("mkdocs-themed", "en_US")
    pages = maker.tree(120, sections=6, headings=0.3)
    scatter(maker, pages, "/{folder}/{p.slug}/")

    # The theme takes only an index.md as a section's own page.
    def file(page: Page) -> str:
        return (page.url + "index.md" if page.children else page.url[:-1] + ".md")[1:]

    def item(page: Page) -> dict:
        own = [file(page)] if page.url else []
        return {page.title: [*own, *map(item, page.children)] if page.children else own[0]}

    for page in [maker.home, *pages]:
        write(f"docs/{file(page)}", f"# {page.title}\n\n" + maker.markdown(page, pages, contents=0.4))
    features = [f"navigation.{name}" for name in ("indexes", "path", "footer")]
    config = {
        "site_name": maker.home.title,
        "site_url": "https://site.test/",
        "theme": {"name": "material", "font": False, "features": features},
        "nav": [{"Home": "index.md"}, *map(item, maker.home.children)],
    }
    write("mkdocs.yml", as_json(config))
    rows(pages)


def docusaurus_blog() -> None:
    maker = Maker("docusaurus-blog", "en_US")
    maker.slugs.add("authors")
    pages = maker.tree(90, sections=6, headings=0.3)
    blog = maker.news(45, "/blog/", tags=10)
    scatter(maker, pages, "/docs/{folder}/{p.slug}/")
    locate(blog.posts, "/blog/{p.date:%Y/%m/%d}/{p.slug}/")
    locate(blog.tags, "/blog/tags/{p.slug}/")

    def name(page: Page) -> str:
        return page.url.removeprefix("/docs/")[:-1]

    def item(page: Page) -> dict | str:
        if not page.children:
            return name(page)
        entry = {"type": "category", "label": page.title, "items": [*map(item, page.children)]}
        return entry | ({"link": {"type": "doc", "id": name(page)}} if page.url else {})

    for page in pages:
        write(f"docs/{name(page)}.md", front(title=page.title) + maker.markdown(page, pages, contents=0.4))
    write("docs/index.md", front(title="Introduction") + maker.markdown(maker.home, pages))
    write("src/pages/index.md", f"# {maker.home.title}\n\n" + maker.markdown(maker.home, pages))
    for post in blog.posts:
        head = front(title=post.title, authors=[post.author], tags=[tag.slug for tag in post.tags])
        text = maker.markdown(post, blog.posts + pages).replace("\n\n", "\n\n<!-- truncate -->\n\n", 1)
        write(f"blog/{post.date:%Y-%m-%d}-{post.slug}.md", head + text)
    write("blog/authors.yml", as_json({author: {"name": author, "page": True} for author in AUTHORS}))
    write("sidebars.json", as_json({"manual": ["index", *map(item, maker.home.children)]}))
    menu = [{"label": "Docs", "to": "/docs/"}, {"label": "Blog", "to": "/blog/"}]
    indexes = [{"label": index.title(), "to": f"/blog/{index}/"} for index in ("tags", "authors", "archive")]
    config = {
        "title": maker.home.title,
        "url": "https://site.test",
        "baseUrl": "/",
        "trailingSlash": True,
        "presets": [["classic", {"docs": {"sidebarPath": "sidebars.json"}}]],
        "themeConfig": {
            "navbar": {"title": maker.home.title, "items": menu},
            "footer": {"links": menu + indexes},
        },
    }
    write("docusaurus.config.js", f"module.exports = {as_json(config)};\n")
    row("/docs/", "/", "section")
    rows(pages, ("/", "/docs/"))
    # Docusaurus splits a name between its letters and its digits.
    for post in blog.posts:
        post.author = re.sub(r"(?<=\D)(?=\d)", "-", post.author)
    blog_rows(
        blog,
        author="/blog/authors/{}/",
        front="/blog/",
        tag_index="/blog/tags/",
        author_index="/blog/authors/",
        date_index="/blog/archive/",
    )


def hugo() -> None:
    maker = Maker("hugo", "en_US")
    maker.slugs |= {"news", "contact", "imprint", "privacy", "terms"}
    pages = maker.tree(70, sections=5)
    blog = maker.news(55, "/news/", tags=10)
    footer = [Page(title, title.lower(), 0, "page") for title in ("Contact", "Imprint", "Privacy", "Terms")]
    locate(pages + footer + blog.posts, "/{p.slug}/")
    locate(blog.tags, "/tags/{p.slug}/")
    for weight, page in enumerate(pages + footer, 1):
        menu = ["footer"] if page in footer else ["main"] if page.parent is maker.home else []
        head = front(title=page.title, url=page.url, weight=weight, menu=menu, description=maker.sentence())
        file = (page.folders or page.slug) + ("/_index.md" if page.children else ".md")
        write(f"content/{file}", head + maker.markdown(page, pages))
    for post in blog.posts:
        tags = [tag.slug for tag in post.tags]
        head = front(
            title=post.title,
            url=post.url,
            date=post.date.isoformat(),
            tags=tags,
            description=maker.sentence(),
        )
        write(f"content/news/{post.slug}.md", head + maker.markdown(post, blog.posts + pages))
    write("content/news/_index.md", front(title="News", weight=1000, menu=["main"]))
    write("content/_index.md", front(title=maker.home.title) + maker.markdown(maker.home, pages))
    write("config.yaml", f"title: {maker.home.title}\n")
    rows(pages + footer)
    blog_rows(blog, front="/news/", tag_index="/tags/")


def sigal() -> None:
    from PIL import Image

    maker = Maker("sigal", "da_DK")
    albums = maker.tree(65, sections=6)
    locate(albums, "/{p.folders}/")
    for album in [maker.home, *albums]:
        text = maker.paragraphs(album, albums, lambda p: f"[{p.title}]({p.url})")[0]
        write(f"pictures/{album.folders}/index.md", f"Title: {album.title}\n\n{text}\n")
        for _ in range(0 if album.children else maker.random.randint(1, 4)):
            colour = tuple(maker.random.randbytes(3))
            Image.new("RGB", (320, 240), colour).save(f"pictures/{album.folders}/img_{maker.ids.pop()}.jpg")
    write("sigal.conf.py", f"title = {maker.home.title!r}\n")
    rows(albums)


def quarto() -> None:
    maker = Maker("quarto", "de_DE")
    home, news = "/index.html", "/blog/index.html"
    maker.tree(65, sections=4, headings=0.25)
    for top in maker.home.children:
        top.kind = "section" if top.children else "page"
    pages = maker.home.pages()
    for page in pages:
        page.url = f"/{page.folders}/index.html" if page.children else f"/{page.folders}.html"
    # Quarto's categories filter the blog's front page, and have no pages of their own.
    blog = maker.news(28, news, tags=8)
    locate(blog.posts, "/blog/posts/{p.date:%Y-%m-%d}-{p.slug}/index.html")
    maker.home.url = home

    def file(page: Page) -> str:
        return page.url[1:].removesuffix(".html") + ".qmd"

    def link(page: Page) -> str:
        return f"[{page.title}](/{file(page)})"

    def item(page: Page) -> dict | str:
        if not page.children:
            return file(page)
        entry = {"section": page.title, "contents": [*map(item, page.children)]}
        return entry | ({"href": file(page)} if page.url else {})

    for page in [maker.home, *pages]:
        write(file(page), front(title=page.title) + maker.markdown(page, pages, link, contents=0.4))
    for post in blog.posts:
        head = front(
            title=post.title, author=post.author, date=f"{post.date:%Y-%m-%d}", categories=titles(post.tags)
        )
        write(file(post), head + maker.markdown(post, blog.posts + pages, link))
    listing = {"contents": "posts", "sort": "date desc", "categories": True}
    write("blog/index.qmd", front(title="Blog", listing=listing))
    tops = maker.home.children
    menu = [{"text": top.title, "href": file(top)} for top in tops]
    website = {
        "title": maker.home.title,
        "site-url": "https://site.test",
        "page-navigation": True,
        "navbar": {"left": [*menu, {"text": "Blog", "href": "blog/index.qmd"}]},
        "sidebar": [
            {"title": top.title, "contents": [file(top), *map(item, top.children)]}
            for top in tops
            if top.children
        ],
    }
    config = {"project": {"type": "website"}, "lang": "de", "website": website}
    write("_quarto.yml", as_json(config | {"format": {"html": {"toc": True}}}))
    row(news, home, "list")
    rows(pages + blog.posts, [home])


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")]()
