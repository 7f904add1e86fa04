"""How servers are treated, and what they cannot do to a crawl."""

import gzip
import itertools
import threading
import time
from email.utils import formatdate

import pytest

from tests.support.web import HANG_UP, Answer, page


def gaps(site, path=None):
    times = [hit.at for hit in site.hits if hit.path == (path or hit.path)]
    return [later - earlier for earlier, later in itertools.pairwise(times)]


class Crowd:
    """A route that notes how many requests it ever held at once."""

    def __init__(self):
        self.now = self.most = 0
        self.lock = threading.Lock()

    def __call__(self, hit):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.25)
        with self.lock:
            self.now -= 1
        return "Served"


@pytest.mark.slow
def test_eight_connections_to_the_site_and_two_to_any_other_host(serve, crawl):
    ours, theirs = Crowd(), Crowd()
    other = serve({"*": theirs}, host="127.0.0.2")
    site = serve({"/": page(*range(24), *(other / str(n) for n in range(6))), "*": ours})
    crawl(site, check_external=True)
    assert (ours.most, theirs.most) == (8, 2)
    assert all(hit.headers["User-Agent"].startswith("Sitemapper/") for hit in site.hits + other.hits)


@pytest.mark.parametrize(("robots", "delay"), [("", 0.3), ("User-agent: *\nCrawl-delay: 0.3", 0)])
@pytest.mark.slow
def test_a_delay_spaces_requests(serve, crawl, robots, delay):
    site = serve({"/robots.txt": Answer(robots, type="text/plain"), "/": page(1, 2, 3, 4)})
    crawl(site, delay=delay)
    assert sum(gaps(site)) > 1.2


@pytest.mark.parametrize("spell", [lambda: "2", lambda: formatdate(time.time() + 3, usegmt=True)])
@pytest.mark.slow
def test_retry_after_slows_that_host_alone(serve, crawl, spell):
    answers = iter([lambda: Answer(status=429, headers={"Retry-After": spell()}), lambda: "Now"])
    other = serve({"/busy": lambda hit: next(answers)()}, host="127.0.0.2")
    site = serve({"/": page(other / "busy", 1), **{f"/{n}": page(n + 1) for n in range(1, 5)}, "/5": "End"})
    assert crawl(site, check_external=True).problems == {}
    assert gaps(other)[0] > 1.9
    assert site.hits[-1].at < other.hits[-1].at


def test_a_wait_past_the_cap_is_not_waited_for(serve, crawl):
    site = serve({"/": page("busy"), "/busy": Answer(status=429, headers={"Retry-After": "86400"})})
    result = crawl(site)
    assert (result.problems, result.report["complete"]) == ({"/busy": "rate-limited"}, False)
    assert site.asked.count("/busy") == 1


def test_a_passing_failure_is_no_problem(crawl):
    answers = iter(
        [Answer(status=500), Answer("Half", headers={"Content-Length": 99, "Connection": "close"}), "Whole"]
    )
    assert crawl({"/": page("flaky"), "/flaky": lambda hit: next(answers)}).pages == ["/", "/flaky"]


@pytest.mark.parametrize("failure", [Answer(status=500), HANG_UP])
def test_a_failing_robots_txt_forbids_all(serve, crawl, failure):
    site = serve({"/robots.txt": failure, "/": "Home"})
    assert "robots.txt" in crawl(site, status=3).stderr
    assert site.asked == []


def test_an_absent_or_closed_robots_txt_allows_all(crawl):
    assert crawl({"/robots.txt": Answer("Disallow: /", 403), "/": "Home"}).pages == ["/"]


def test_robots_txt_can_be_ignored_on_ones_own_site_only(serve, crawl):
    site = serve({"/robots.txt": Answer("User-agent: *\nDisallow: /", type="text/plain"), "/": "Home"})
    crawl(site, obey_robots=False, settings={"SITEMAPPER_HOME": "https://mine.test/"}, status=2)
    assert crawl(site, obey_robots=False).pages == ["/"]
    # The audit still wants to know what it says to search engines.
    assert [hit.path for hit in site.hits] == ["/", "/robots.txt"]


def drip():
    while True:
        yield b" "
        time.sleep(0.05)


def test_no_bad_page_stops_the_rest(crawl):
    sent = itertools.count()
    routes = {
        "/drip": lambda hit: Answer(drip()),
        "/silent": HANG_UP,
        "/short": Answer("Half", headers={"Content-Length": 99, "Connection": "close"}),
        "/garbled": Answer("Not gzip", headers={"Content-Encoding": "gzip"}),
        "/stream": lambda hit: Answer(drip(), type="audio/mpeg"),
        "/film": lambda hit: Answer((bytes(65536) for _ in sent), type="video/mp4"),
        "/packed": Answer(gzip.compress(b"<a href=inside>"), headers={"Content-Encoding": "gzip"}),
        "/wordy": Answer("Fine", headers={"Content-Security-Policy": "x" * 30_000}),
    }
    result = crawl(
        {"/": page(*routes, "x" * 9000), "/inside": "Here", **routes}, timeout=1, settings={"RETRY_TIMES": 0}
    )
    failed = dict.fromkeys(["/silent", "/short", "/garbled"], "connection-failed")
    assert result.problems == failed | {"/drip": "timeout"}
    assert result.pages == ["/", "/inside", "/packed", "/wordy"]
    assert result.report["left_out"] == {"url-too-long": 1}
    assert next(sent) < 1000


def test_a_page_past_fifty_megabytes_is_unverified_however_it_is_packed(crawl):
    bomb = Answer(gzip.compress(b" " * (51 << 20), 1), headers={"Content-Encoding": "gzip"})
    routes = {"/": page("bomb", "endless"), "/bomb": bomb, "/endless": Answer(itertools.repeat(b" " * 65536))}
    assert crawl(routes).problems == {"/bomb": "too-large", "/endless": "too-large"}


@pytest.mark.parametrize(
    "grow",
    [lambda path: "more/", lambda path: f"{len(path)}/", lambda path: f"{path}?x", lambda path: f"{path}x"],
)
def test_urls_that_grow_for_ever_are_a_trap(serve, crawl, grow):
    site = serve(
        {"/robots.txt": None, "/": page("t/", "real"), "/real": ".", "*": lambda hit: page(grow(hit.path))}
    )
    result = crawl(site, ignore_args=False)
    assert (result.report["complete"], result.report["left_out"]) == (False, {"trap": 1})
    assert len(site.asked) < 40
    assert "crawler trap" in result.stderr
