"""On seeded random sites, the default crawl finds what one that requests every link does."""

import random
from secrets import token_hex
from urllib.parse import urlencode

import pytest

from tests.support.programs import NOINDEX, program
from tests.support.web import Answer


class RandomSite:
    """Each real page has a mark of its own, in its text or as its file's name."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.programs, self.pages = {}, {"/"}
        self.noise = self.chance.choice([str, lambda: f"<p>Request {token_hex(6)}</p>", self.teaser])
        parts = self.chance.sample([self.records, self.archive, self.shop, self.articles, self.files], 3)
        self.menu = [part(f"/{self.word()}") for part in parts]
        self.programs["/"] = lambda query: self.page("Home", "")

    def word(self):
        return "".join(self.chance.choices("bdgkmnpt", k=7))

    def teaser(self):
        return f"<blockquote>{''.join(random.choices('abc def', k=40))}</blockquote>"

    def links(self, urls, text=None):
        return "<ul>" + "".join(f"<li><a href='{url}'>{text or url[::-1]}</a>" for url in urls) + "</ul>"

    def page(self, title, body, head=""):
        return (
            f"<title>{title}</title>{head}<nav>{self.links(self.menu)}</nav>{self.noise()}<main>{body}</main>"
        )

    def text(self):
        fault = f" <a href=/{self.word()}>more</a>" if self.chance.random() < 0.05 else ""
        return f"<p>{self.word()} {self.word()}{fault}</p>"

    def posts(self, count):
        urls = [f"/{self.word()}/{self.word()}" for _ in range(count)]
        self.pages.update(urls)
        for url in urls:
            self.programs[url] = lambda query, title=url, text=self.text(): self.page(title, text)  # noqa: B008
        return urls

    def records(self, path):
        closed, has_titles = self.chance.choice([0, 0.7]), self.chance.random() < 0.5
        texts = {str(n): self.chance.random() >= closed and self.text() for n in range(80)}
        self.pages.update([path], (f"{path}?n={n}" for n, text in texts.items() if text))

        def answer(query):
            if "n" not in query:
                return self.page("Records", self.links(f"{path}?n={n}" for n in texts))
            if text := texts.get(query["n"]):
                return self.page(f"Record {query['n']}" if has_titles else "Records", text)
            return self.page("Records", "<p>Closed</p>", NOINDEX) if query["n"] in texts else None

        self.programs[path] = answer
        return path

    def archive(self, path):
        posts, cursors = self.posts(80), [None, *(self.word() for _ in range(39))]
        # Another page lists the newest posts too, so a long run of the archive leads to nothing unknown.
        self.programs[f"{path}/new"] = lambda query: self.page("New", self.links(posts[:70]))
        self.pages.update([path, f"{path}/new"])

        def answer(query):
            if query.get("after") not in cursors:
                return None
            at = cursors.index(query.get("after"))
            pager = "".join(f"<a href=?after={each}>Older</a>" for each in cursors[at + 1 : at + 2])
            return self.page(
                "Archive", f"{self.links(posts[at * 2 :][:2])}<p><a href={path}/new>New</a>{pager}"
            )

        self.programs[path] = answer
        return path

    def shop(self, path):
        goods = {url: {name: str(self.chance.randrange(3)) for name in "abcd"} for url in self.posts(30)}
        self.pages.add(path)

        def answer(query):
            shown = [url for url, has in goods.items() if query.items() <= has.items()]
            choices = (query | {name: value} for name in "abcd" for value in "012")
            filters = self.links((f"?{urlencode(sorted(each.items()))}" for each in choices), "Filter")
            return self.page("Shop", f"<div>{filters}</div><p>{len(shown)} found</p>{self.links(shown)}")

        self.programs[path] = answer
        return path

    def articles(self, path):
        texts = {f"{path}/{self.word()}": self.text() for _ in range(40)}
        self.pages.update([path], texts)
        self.programs[path] = lambda query: self.page("Articles", self.links(texts))
        for number, (url, text) in enumerate(texts.items()):
            tools = self.links(["?do=print", "?do=log", *(f"?reply={number}{n}" for n in range(3))], "Tool")
            views = {
                "print": (url, text),
                "log": ("Log", f"<p>{self.word()}</p>", NOINDEX),
                None: (url, text + tools),
            }
            self.programs[url] = lambda query, views=views: self.page(
                *views.get(query.get("do"), views[None])
            )
        return path

    def files(self, path):
        exists = {self.word(): self.chance.random() > 0.1 for _ in range(50)}
        self.pages.update([path], (f"{path}?file={name}" for name in exists if exists[name]))

        def answer(query):
            if not query:
                return self.page("Files", self.links(f"?file={name}" for name in exists))
            return Answer(b"%PDF", type="application/pdf") if exists.get(query["file"]) else None

        self.programs[path] = answer
        return path

    def answer(self, path, query):
        return self.programs[path](query) if path in self.programs else None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_default_crawl_finds_what_an_exhaustive_one_does(serve, crawl, seed):
    made = RandomSite(seed)
    site = serve(program(made.answer))
    everything = crawl(site, ignore_args=False)
    problems, reached, requests = everything.problems, {*everything.nodes}, len(site.asked)
    site.hits.clear()
    result = crawl(site)
    assert (result.problems, result.report["complete"]) == (problems, True)
    assert result.nodes.keys() - problems.keys() == made.pages <= reached
    assert len(site.asked) < 1.1 * requests
