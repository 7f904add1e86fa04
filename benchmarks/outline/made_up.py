"""Small seeded sites that mix the usual ways of showing a hierarchy. They are fitted on, and never scored.

Real generators make large and regular sites. These add the small, bare and hand-made ones.
"""

import random
import re
from collections import defaultdict

from benchmarks.outline.corpus import Truth, key
from benchmarks.outline.examples import Example
from sitemapper.analysis.site import Site
from sitemapper.model.policy import Policy
from sitemapper.model.urls import Scope
from sitemapper.model.verdicts import Kind
from sitemapper.options import Options
from sitemapper.parsing.responses import RawResponse, parse_response
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import CrawlFacts

ORIGIN = "https://site.test"
# The markup around a list, and around each item with what is nested under it.
LISTS = [
    ("<ul>{}</ul>", "<li>{}{}</li>"),
    ("<ul>{}</ul>", "<li>{}{}</li>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("{}", "<div>{}{}</div>"),
    ("<div class=items>{}</div>", "<section><div class=item>{}</div>{}</section>"),
    ("{}", "<article><h2>{}</h2>{}</article>"),
    ("<table>{}</table>", "<tr><td>{}{}</td></tr>"),
    ("<div>{}</div>", "{} {}"),
    ("{}", "<p>{}</p>{}"),
]


def link(url: str, attributes: str = "") -> str:
    return f'<a href="{url}" {attributes}>Title</a>'


class MadeUp:
    """`parents` is the truth, and `bodies` has what each page holds besides the frame around all."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.parents: dict[str, str] = {}
        # The pages for which several parents are right.
        self.either: dict[str, tuple[str, ...]] = {}
        self.children = defaultdict(list)
        self.above, self.bodies = defaultdict(str), defaultdict(str, {"/": ""})
        self.frame = ""
        # As written by hand: nothing tells one part of a page from another.
        self.is_bare = self.maybe(0.3)
        # Its URLs have no word such as tag or category.
        self.is_plain = self.maybe(0.5)
        self.style = self.chance.choice([LISTS[0], LISTS[3]] if self.is_bare else LISTS)

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def some(self, urls, most: int) -> list[str]:
        return self.chance.sample([*urls], min(len(urls), self.chance.randint(1, most)))

    def name(self) -> str:
        return "".join(self.chance.choices("abcdefghiklmnoprstuvw", k=6))

    def add(self, url: str, parent: str | None) -> str:
        self.bodies[url] += ""
        if parent:
            self.parents[url] = parent
            self.children[parent].append(url)
        return url

    def listing(self, urls, style=None, below=lambda url: "") -> str:
        outer, item = style or self.style
        return outer.format("".join(item.format(link(url), below(url)) for url in urls)) if urls else ""

    def contents(self, url: str, levels: int, style, only=None) -> str:
        if not levels or (only is not None and url not in only):
            return ""
        return self.listing(
            self.children[url], style, lambda each: self.contents(each, levels - 1, style, only)
        )

    def ancestors(self, url: str) -> list[str]:
        return [*self.ancestors(self.parents[url]), self.parents[url]] if url in self.parents else []

    def below(self, url: str) -> list[str]:
        return [each for child in self.children[url] for each in (child, *self.below(child))]

    def add_trails(self, cut_short=()) -> None:
        style, first, has_self = self.chance.choice(LISTS), self.maybe(0.3), self.maybe(0.3)
        most = self.chance.randint(1, 2)
        for url in self.parents:
            crumbs = self.ancestors(url)[first : most if url in cut_short else None] + [url] * has_self
            self.above[url] += f"<div class=t>{self.listing(crumbs, style)}</div>"

    def add_cross_links(self, urls: list[str]) -> None:
        prose, related = self.maybe(0.6), self.chance.choice([0, 0, 0.3, 1, 1])
        style, box = (
            self.chance.choice([self.style, LISTS[0]]),
            self.chance.choice(["{}", "<aside>{}</aside>"]),
        )
        for url in urls:
            if prose and self.maybe(0.5):
                self.bodies[url] += "".join(
                    f"<p>There is more on this in {link(to)}.</p>" for to in self.some(urls, 3)
                )
            if self.maybe(related):
                self.bodies[url] += box.format("<h2>More</h2>" + self.listing(self.some(urls, 4), style))

    def add_overlapping(self, hub: str, items: list[str], word: str, count: int, most: int) -> list[str]:
        """Tags, months or authors. Returns the page that lists these, if any."""
        folder = f"/{self.name() if self.is_plain and word == 'tag' else word}/"
        index = self.add(folder, "/") if word == "tag" and self.maybe(0.6) else None
        lists = [
            self.add(f"{folder}{f'0{n}' if word == '2024' else self.name()}/", index) for n in range(count)
        ]
        self.either |= {} if index else dict.fromkeys(lists, ("/", hub))
        # Every post has a date and an author, but many have no tag.
        share = self.chance.choice([0.5, 0.7, 1]) if word == "tag" else 1
        lists_of = {item: self.some(lists, most) * self.maybe(share) for item in items}
        style = self.chance.choice([self.style, self.style, LISTS[0]])
        for url in lists:
            self.bodies[url] += self.listing([item for item in items if url in lists_of[item]], style)
        if is_named := self.maybe(0.8):
            self.link_back(lists_of, word)
        if index or not is_named or self.maybe(0.4):
            self.bodies[index or "/"] += self.listing(lists, LISTS[0])
        return [index] if index else []

    def link_back(self, lists_of: dict[str, list[str]], word: str) -> None:
        part, rel = self.chance.choice([self.above, self.bodies]), f"rel={word}" * self.maybe(0.2)
        tag, is_listed = self.chance.choice(["p", "div", "span"]), self.is_bare and self.maybe(0.5)
        for item, urls in lists_of.items():
            if is_listed:
                part[item] += self.listing(urls)
                continue
            part[item] += f"<{tag} class=x{word}>{' '.join(link(url, rel) for url in urls)}</{tag}>"

    def example(self, name: str, worth: float) -> Example:
        root = f"{ORIGIN}/"
        database = CrawlDatabase.begin(None, CrawlFacts(root, root, root=root))
        heading = "<h1>Title</h1>" * self.maybe(0.7)
        main = self.chance.choice(["{}", "<main>{}</main>", "<div class=body>{}</div>"])
        for url, body in self.bodies.items():
            html = self.frame + self.above[url] + main.format(heading + body)
            if self.is_bare:
                html = re.sub(r"</?(?:aside|main|header|nav)>| class=\w+", "", html)
            response = RawResponse(ORIGIN + url, Kind.PAGE, 200, {"content-type": "text/html"}, html.encode())
            database.add(parse_response(response, Policy(Scope.around(root))))
        truth = {key(url): {key(parent)} for url, parent in self.parents.items()}
        truth |= {key(url): {*map(key, parents)} for url, parents in self.either.items()}
        return Example(name, Site(database, Options()), Truth(truth, {}), worth)


class Manual(MadeUp):
    _WIDTHS: tuple[int, ...] = (2, 3, 3, 5, 7)

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._urls = self.chance.choice(
            ["folders", "folders", "flat", "flat", "hubs", "suffixes", "sections", "files"]
        )
        self._grow("/", self.chance.choice([2, 2, 3, 3, 4]), self.chance.choice(self._WIDTHS))
        pages, nested = self.below("/"), self.chance.choice(LISTS[:3] + LISTS[4:5])
        way = self.chance.choice(["lists", "lists", "lists", "contents", "contents page", "menu"])
        self._has_up = self.maybe(0.3)
        if self._has_up and self.maybe(0.6):
            # Only the Up links tell.
            way = "up"
            self.bodies["/"] += self.listing(pages)
        elif self._urls in ("folders", "files") and self.maybe(0.4):
            # Only the URLs tell.
            way, everything = "folders", self.add("/" + self.name(), "/") if self.maybe(0.5) else "/"
            self.bodies["/"] += self.listing([everything])
            self.bodies[everything] += self.listing(pages)
        levels = self.chance.choice([1, 1, 2, 9])
        for url in ["/", *pages]:
            if way == "lists" or (way == "menu" and levels == 1):
                self.bodies[url] += self.contents(url, levels, self.style if levels == 1 else nested)
        if way == "contents":
            self.bodies["/"] += self.contents("/", 9, nested)
        elif way == "contents page":
            self.bodies[self.add("/" + self.name(), "/")] += self.contents("/", 9, nested)
            self.bodies["/"] += self.listing(self.children["/"])
        elif way == "menu":
            is_folded = self.maybe(0.5)
            for url in ["/", *pages]:
                only = {*self.ancestors(url), url} if is_folded else None
                self.above[url] += f"<nav>{self.contents('/', 9, nested, only)}</nav>"
        self._add_sequence(pages)
        self._add_extras(pages)

    def _grow(self, url: str, levels: int, width: int) -> None:
        for _ in range(self.chance.randint(1 + (url == "/"), width)):
            has_children = levels > 1 and self.maybe(0.65) and len(self.parents) < 90
            folder = url.rpartition("/")[0]
            child = {
                "folders": f"{url}{self.name()}{'/' if has_children else '.html'}",
                "flat": f"/{self.name()}",
                "hubs": f"{folder}/{self.name()}{'/overview' * has_children}.html",
                "sections": f"/{self.name()}/" if url == "/" else f"{folder}/{self.name()}",
                "files": f"{url.removesuffix('.html').rstrip('/')}/{self.name()}.html",
                "suffixes": f"{url.removesuffix('.html')}{self.name()[:3]}.html",
            }[self._urls]
            self.add(child, url)
            if has_children:
                self._grow(child, levels - 1, width)

    def _add_sequence(self, pages: list[str]) -> None:
        if self._has_up or self.maybe(0.25):
            order, has_up, is_typed = ["/", *pages], self._has_up, self.maybe(0.5)
            part, tag = self.chance.choice([self.above, self.bodies]), self.chance.choice(["div", "p"])
            for at, url in enumerate(order):
                before = "".join(link(each, "rel=prev" * is_typed) for each in order[max(at - 1, 0) : at])
                after = "".join(link(each, "rel=next" * is_typed) for each in order[at + 1 : at + 2])
                part[url] += (
                    f"<{tag}>{before}{link(self.parents[url]) if has_up and at else ''}{after}</{tag}>"
                )

    def _add_extras(self, pages: list[str]) -> None:
        if self.maybe(0.25):
            self.add_trails()
        self.add_cross_links(pages)
        if self.maybe(0.4):
            self.bodies["/"] += self.listing(
                self.add_overlapping("/", pages, "tag", self.chance.randint(3, 6), 2)
            )
        for has_fragments in (False, True):
            if self.maybe(0.2):
                terms = [f"{each}#{self.name()}" for each in self.chance.choices(pages, k=3 * len(pages))]
                index = self.add("/" + self.name(), "/")
                self.bodies["/"] += self.listing([index])
                self.bodies[index] += (
                    self.listing(terms, LISTS[0], lambda _, t=terms: self.listing(self.some(t, 1), LISTS[0]))
                    if has_fragments
                    else self.listing(sorted(pages))
                )
        if self.maybe(0.3):
            self.bodies["/"] += (
                "<div class=f>" + self.listing(self.some(pages, 4), self.chance.choice(LISTS)) + "</div>"
            )
        if self.maybe(0.5):
            self.frame = (
                f"<header>{link('/')}{self.listing(self.children['/'] * self.maybe(0.6), LISTS[0])}</header>"
            )


class Leaflet(Manual):
    """A few pages, with one way of showing their hierarchy and nothing else."""

    _WIDTHS = (2, 2, 3)

    def _add_extras(self, pages: list[str]) -> None:
        pass


class Catalogue(MadeUp):
    """A blog or a shop: items in one category each, and in any number of other lists."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        hub = self.add(f"/{self.name()}/", "/") if self.maybe(0.7) else "/"
        categories = self._add_categories(hub) if self.maybe(0.6) else []
        place = self.chance.choice(["/", f"/{self.name()}/", hub, f"{hub[:-2]}/", "/2024/0{}/"])
        items = [
            self.add(
                place.format(self.chance.randint(1, 4)) + self.name(), self.chance.choice(categories or [hub])
            )
            for _ in range(self.chance.randint(max(8, 3 * len(categories)), max(45, 3 * len(categories))))
        ]
        lists_below, shows_all = self.maybe(0.5), self.maybe(0.75) or not categories
        for url in [hub, *categories]:
            inner = [each for each in self.children[url] if each not in items]
            listed = self.below(url) if (shows_all if url == hub else lists_below) else self.children[url]
            self.bodies[url] += self.listing(inner, self.chance.choice([self.style, LISTS[0]]))
            self.bodies[url] += self.listing([each for each in items if each in listed])
        if categories and self.maybe(0.3):
            self.add_trails(cut_short=items * self.maybe(0.5))
        if categories and self.maybe(0.5):
            self.link_back({item: [self.parents[item]] for item in items}, "category")
        menu = [hub] * (hub != "/")
        if categories and self.maybe(0.25):
            menu.append(self.add(f"/{self.name()}/", "/"))
            self.bodies[menu[-1]] += self.listing(items)
        for word, count, most in (("tag", self.chance.randint(4, 10), 3), ("2024", 5, 1), ("author", 3, 1)):
            if self.maybe(0.6 if word == "tag" else 0.3):
                menu += self.add_overlapping(hub, items, word, count, most)
        self.bodies["/"] += self.listing(menu) + self.listing(
            items[: self.chance.choice([0, 3, 5, 8, 99, 99])] * (hub != "/")
        )
        self.add_cross_links(items)
        if self.maybe(0.8):
            tops = [each for each in categories if self.parents[each] == hub]
            boxes = [self.listing(items[: self.chance.choice([0, 3, 3, 5])], LISTS[0])]
            boxes += self.chance.choice(
                [
                    [],
                    [self.listing(categories, LISTS[0])],
                    [self.listing(tops, LISTS[0], self._subcategories)],
                ]
            )
            box = self.chance.choice(["{}", "<aside>{}</aside>"])
            self.frame = self.listing(["/", *menu]) + "".join(map(box.format, boxes))

    def _subcategories(self, category: str) -> str:
        return self.listing([each for each in self.children[category] if each.endswith("/")], LISTS[0])

    def _add_categories(self, hub: str) -> list[str]:
        folder = self.chance.choice([hub, "/", f"/{self.name() if self.is_plain else 'category'}/"])
        is_nested, found = self.maybe(0.5), []
        for _ in range(self.chance.randint(2, 6)):
            found.append(top := self.add(f"{folder}{self.name()}/", hub))
            for _ in range(self.chance.choice([0, 0, 0, 2, 3])):
                found.append(self.add(f"{top if is_nested else folder}{self.name()}/", top))
        return found


class Reference(MadeUp):
    """Packages and their classes, which also form a tree of their own by inheritance."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        hub = self.chance.choice(["/index.html", "/summary.html", ".html", ""])
        classes = []
        for _ in range(self.chance.randint(2, 7)):
            folder = f"/{self.name()}"
            package = self.add(folder + hub.replace("index.html", ""), "/")
            count = self.chance.randint(2, 16)
            classes += [self.add(f"{folder * bool(hub)}/{self.name()}.html", package) for _ in range(count)]
            self.bodies[package] += self.listing(self.children[package])
        self.bodies["/"] += self.listing(self.children["/"])
        if self.maybe(0.4):
            self.add_trails()
        elif self.maybe(0.7):
            for url in classes:
                self.above[url] += f"<div class=p>{link(self.parents[url])}</div>"
        self._add_inheritance(classes)
        self.add_cross_links(classes)
        for _ in range(self.chance.randint(0, 2)):
            index = self.add(f"/{self.name()}.html", "/")
            self.bodies[index] += self.listing(sorted(classes))
            self.frame += link(index)

    def _add_inheritance(self, classes: list[str]) -> None:
        bases = {}
        for at, url in enumerate(classes[1:], 1):
            if self.maybe(0.7):
                bases[url] = self.chance.choice(classes[max(0, at - 4) : at] + classes[:1])
        style, is_chain, is_nested = self.chance.choice(LISTS), self.maybe(0.6), self.maybe(0.5)

        def tree(url: str | None) -> str:
            return self.listing([each for each in classes if bases.get(each) == url], LISTS[0], tree)

        for url in classes:
            chain = [bases[url]] if url in bases else []
            while chain and is_chain and chain[0] in bases:
                chain.insert(0, bases[chain[0]])
            nested = "".join(f"<div class=i>{link(each)}" for each in chain) + "</div>" * len(chain)
            heirs = self.listing([each for each in classes if bases.get(each) == url], style)
            line = nested if is_nested else self.listing(chain, style)
            self.bodies[url] += f"<div class=b>{line}</div><div class=h>{heirs}</div>"
        if self.maybe(0.5):
            self.bodies[hierarchy := self.add(f"/{self.name()}.html", "/")] += tree(None)
            self.frame += link(hierarchy)


class Projects(MadeUp):
    """Owners and their projects, each with tabs that list records. A header names the owner and project."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        hub = self.add(f"/{self.name()}/{self.name()}", "/") if self.maybe(0.5) else "/"
        self.frame = f"<header>{self.listing(['/', hub], LISTS[0])}</header>"
        self._tabs = {self.name(): self.chance.choice([0, 3, 8]) for _ in range(self.chance.randint(2, 5))}
        self._singular, self._recent = (self.some(self._tabs, 2) for _ in range(2))
        self._has_header = self.maybe(0.7)
        for _ in range(self.chance.randint(1, 3)):
            owner = self.add(f"/{self.name()}", hub)
            for _ in range(self.chance.randint(1, 3)):
                self._add_project(owner, self.add(f"{owner}/{self.name()}", owner))
            self.bodies[owner] += self.listing(self.children[owner])
        self.bodies[hub] += self.listing(self.children[hub])

    def _add_project(self, owner: str, project: str) -> None:
        for name, most in self._tabs.items():
            tab = self.add(f"{project}/{name}s", project)
            folder = tab[:-1] if name in self._singular else tab
            records = [
                self.add(f"{folder}/{n + 1}", tab) for n in range(self.chance.randint(most // 2, most))
            ]
            self.bodies[tab] += f"<div class={name}>{self.listing(records)}</div>"
            self.bodies[project] += self.listing(records[-3:] * (name in self._recent))
            for record in records:
                self.bodies[record] += f"<div class=r{name}></div>"
        header = f"<div class=o>{link(owner)}{link(project)}</div>" * self._has_header
        for url in project, *self.below(project):
            self.above[url] += f"{header}<div class=n>{self.listing(self.children[project], LISTS[3])}</div>"


def examples(count: int = 1_400, worth: float = 22) -> list[Example]:
    kinds = [Manual, Catalogue, Leaflet] * 3 + [Catalogue, Reference, Projects]
    return [kinds[seed % len(kinds)](seed).example(f"made-up-{seed}", worth) for seed in range(count)]
