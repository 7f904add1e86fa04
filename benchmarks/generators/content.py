"""Seeded, made-up content for a site: a tree of pages, a blog, and the rows of their true hierarchy."""

import importlib
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from anyascii import anyascii

AUTHORS = ["editor", "webmaster", "guest42", "nightowl"]
# Faker has no Turkish words.
TURKISH = """
    ağaç akşam anahtar araba ayar bahçe balık başlangıç belge bilgi bulut cadde çanta çiçek dağ defter deniz
    ders destek dosya duvar düzen ekmek elma gece gemi giriş gölge güneş güvenlik haber harita hava hesap
    ırmak ışık kalem kapı kaynak kitap köprü kurulum kuş liman masa mevsim mutfak müzik okul orman oyun
    örnek pazar pencere renk resim rüzgar saat sabah sokak şehir tarih toprak uçak ürün yağmur yaprak yemek
    yıldız yol zaman büyük küçük yeni eski hızlı kolay güzel uzun açık sıcak soğuk temel genel özel
"""


@dataclass(eq=False)
class Page:
    """A page, a post, a category or a tag. A `heading` is only a label in a menu, with no page behind it."""

    title: str
    slug: str
    id: int
    kind: str
    parent: "Page | None" = None
    children: list["Page"] = field(default_factory=list)
    url: str = ""
    tags: list["Page"] = field(default_factory=list)
    author: str = ""
    date: datetime | None = None

    @property
    def trail(self) -> list["Page"]:
        """The pages from the top level down to this one, without the root."""
        return [*self.parent.trail, self] if self.parent else []

    @property
    def folders(self) -> str:
        return "/".join(page.slug for page in self.trail)

    def descendants(self) -> Iterator["Page"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def pages(self) -> list["Page"]:
        return [page for page in self.descendants() if page.kind != "heading"]


@dataclass
class Blog:
    categories: list[Page]
    posts: list[Page]
    tags: list[Page]


Link = Callable[[Page], str]


def markdown_link(page: Page) -> str:
    return f"[{page.title}]({page.url})"


def html_link(page: Page) -> str:
    return f'<a href="{page.url}">{page.title}</a>'


class Maker:
    def __init__(self, seed: str, locale: str) -> None:
        self.random = random.Random(seed)
        if locale == "tr_TR":
            words = TURKISH.split()
        else:
            words = importlib.import_module(f"faker.providers.lorem.{locale}").Provider.word_list
        self.space, self.stop = ("", "。") if locale[:2] in ("ja", "zh") else (" ", ".")
        shortest = 3 if self.space else 2
        self.words = sorted({w for w in words if len(w) >= shortest and w.replace(" ", "").isalpha()})
        self.slugs = {"index", "page", "tag", "tags", "category", "blog", "search", "admin", "archive"}
        self.ids = self.random.sample(range(100, 5000), 1000)
        self.home = self.page("home", 2, 2)
        self.home.url = "/"

    def phrase(self, fewest: int, most: int) -> str:
        text = self.space.join(self.random.sample(self.words, self.random.randint(fewest, most)))
        return text[0].upper() + text[1:]

    def sentence(self) -> str:
        return self.phrase(6, 14) + self.stop

    def page(self, kind: str, fewest: int, most: int, parent: Page | None = None) -> Page:
        while True:
            title = self.phrase(fewest, most)
            slug = "-".join("".join(filter(str.isalnum, w)) for w in anyascii(title).lower().split())
            if slug not in self.slugs:
                break
        self.slugs.add(slug)
        page = Page(title, slug, self.ids.pop(), kind, parent)
        if parent:
            parent.children.append(page)
        return page

    def tree(self, size: int, sections: int = 6, depth: int = 4, headings: float = 0) -> list[Page]:
        """Grow an uneven tree under the home page. `headings` is the share of branches with no page."""
        weights = {}
        for _ in range(sections):
            weights[self.page("section", 1, 2, self.home)] = self.random.uniform(1, 4)
        self.page("page", 1, 2, self.home)
        for _ in range(size - sections - 1):
            (parent,) = self.random.choices(list(weights), list(weights.values()))
            page = self.page("page", 1, 4, parent)
            if len(page.trail) < depth and self.random.random() < 0.2:
                weights[page] = self.random.uniform(1, 4)
        for page in weights:
            if page.children:
                page.kind = "heading" if self.random.random() < headings else "section"
            else:
                page.kind = "page"
        return self.home.pages()

    def blog(self, size: int, categories: int = 6, subcategories: int = 0, tags: int = 14) -> Blog:
        """Make posts, oldest first. A post's parent is its category, and no category or tag is empty."""
        root = Page("", "", 0, "root")
        tops = [self.page("category", 1, 2, root) for _ in range(categories)]
        for _ in range(subcategories):
            self.page("subcategory", 1, 2, self.random.choice(tops[: categories // 2 + 1]))
        groups = root.pages()
        weights = [self.random.uniform(1, 6) for _ in groups]
        homes = groups * 2 + self.random.choices(groups, weights, k=size - 2 * len(groups))
        self.random.shuffle(homes)
        labels = [self.page("tag", 1, 1) for _ in range(tags)]
        popularity = [1 / (rank + 2) for rank in range(tags)]
        posts, date = [], datetime(2023, 1, 9, 12)
        for category in homes:
            post = self.page("post", 3, 6)
            date += timedelta(days=self.random.randint(1, 1500 // size))
            post.parent, post.date, post.author = category, date, self.random.choice(AUTHORS)
            drawn = self.random.choices(labels, popularity, k=self.random.randint(2, 4))
            post.tags = list(dict.fromkeys(drawn))
            posts.append(post)
        return Blog(groups, posts, [tag for tag in labels if any(tag in post.tags for post in posts)])

    def news(self, size: int, front: str, tags: int = 14) -> Blog:
        """Make a blog with no categories, whose posts lie under its front page at the URL `front`."""
        blog = self.blog(size, categories=1, tags=tags)
        blog.categories.pop().url = front
        return blog

    def paragraphs(self, page: Page, pool: list[Page], link: Link) -> list[str]:
        """Make text with cross-links, half of them to siblings."""
        others = [other for other in pool if other is not page]
        siblings = [other for other in others if other.parent is page.parent] or others
        result = []
        for _ in range(self.random.randint(2, 5)):
            parts = [self.sentence() for _ in range(self.random.randint(2, 5))]
            if others and self.random.random() < 0.35:
                target = self.random.choice(self.random.choice([siblings, others]))
                parts.insert(1, f"{self.phrase(3, 6)} {link(target)}{self.stop}")
            result.append(self.space.join(parts))
        return result

    def lists(self, page: Page, pool: list[Page], contents: float) -> list[list[Page]]:
        """Choose a page's lists of links: its children (by the chance `contents`), featured or related."""
        result = []
        children = [child for child in page.children if child.kind in ("page", "section")]
        if children and self.random.random() < contents:
            result.append(children)
        others = [other for other in pool if other is not page]
        if len(others) > 4 and (page is self.home or self.random.random() < 0.2):
            result.append(self.random.sample(others, self.random.randint(3, 5)))
        return result

    def markdown(self, page: Page, pool: list[Page], link: Link = markdown_link, contents: float = 0) -> str:
        blocks = self.paragraphs(page, pool, link)
        if len(blocks) > 3:
            blocks.insert(2, f"## {self.phrase(2, 3)}")
        for targets in self.lists(page, pool, contents):
            blocks += [f"## {self.phrase(1, 3)}", "\n".join(f"- {link(target)}" for target in targets)]
        return "\n\n".join(blocks) + "\n"

    def html(self, page: Page, pool: list[Page], contents: float = 0) -> str:
        blocks = [f"<p>{text}</p>" for text in self.paragraphs(page, pool, html_link)]
        for targets in self.lists(page, pool, contents):
            items = "".join(f"<li>{html_link(target)}</li>" for target in targets)
            blocks.append(f"<h2>{self.phrase(1, 3)}</h2><ul>{items}</ul>")
        return "\n".join(blocks)


def locate(pages: Iterable[Page], pattern: str) -> None:
    """Give the pages their URLs. The pattern calls the page `p`."""
    for page in pages:
        page.url = pattern.format(p=page)


def row(path: str, parent: str, kind: str) -> None:
    print(path, parent, kind, sep="\t")


def rows(pages: Iterable[Page], tops: Iterable[str] = ("/",)) -> None:
    """Print each page under its nearest ancestor that has a URL, or under each of `tops`."""
    for page in pages:
        above = [ancestor.url for ancestor in page.trail[:-1] if ancestor.url]
        for parent in above[-1:] or tops:
            row(page.url, parent, page.kind)


def blog_rows(
    blog: Blog,
    *tops: str,
    author: str = "",
    dates: Iterable[str] = (),
    front: str = "",
    tag_index: str = "",
    author_index: str = "",
    date_index: str = "",
) -> None:
    """Print a blog, with its archives and the pages that index them.

    `tops` are the pages that list the categories, and `front` is the blog's own front page.
    `author` and `dates` are the URL patterns of those archives, with years before months.
    """

    def under(path: str, kind: str, *parents: str) -> None:
        for parent in dict.fromkeys(["/", front, *parents]):
            if path and parent not in ("", path):
                row(path, parent, kind)

    for index in (front, *tops, tag_index, author_index, date_index):
        under(index, "list")
    rows([*blog.categories, *blog.posts], [top for top in ("/", front, *tops) if top])
    for tag in blog.tags:
        under(tag.url, "tag", tag_index)
    for post in blog.posts:
        under(author.format(post.author), "author", author_index)
        periods = [pattern.format(post.date) for pattern in dates]
        for n, period in enumerate(periods):
            under(period, "date", date_index, *periods[:n])
