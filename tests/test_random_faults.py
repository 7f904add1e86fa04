"""Whichever response goes wrong, the sitemap is the true one or the earlier file stands."""

import gzip
import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.web import HANG_UP, Answer, Raw, Site, page

pytestmark = pytest.mark.slow

COUNT = 200
# One process runs them all, ten at a time. Each failure of a run is what makes the command exit 3.
MANY_CRAWLS = """
import asyncio, json
from sitemapper.crawling.run import Run

process, statuses = AsyncCrawlerProcess({"LOG_ENABLED": False, "RETRY_TIMES": 1}), {}

async def in_turn(numbers):
    for number in numbers:
        crawler, output = process.create_crawler(SitemapSpider), f"{number}.xml:sitemap"
        await process.crawl(crawler, start=STARTS[number], read_sitemaps=True, output=output)
        statuses[number] = [each.exit_status for each in crawler.get_addon(Run).all_failures()]

from twisted.internet import reactor

numbers, loop = iter(range(len(STARTS))), asyncio.get_event_loop()
all_done = asyncio.gather(*(loop.create_task(in_turn(numbers)) for _ in range(10)))
all_done.add_done_callback(lambda _: reactor.stop())
process.start(stop_after_crawl=False)
print(json.dumps(statuses))
"""


def spoil(content, headers, choose):
    """One way in which a response goes wrong."""
    head = b"HTTP/1.1 200 OK\r\nConnection: close\r\n" + headers
    packed, length = gzip.compress(content), b"Content-Length: %d\r\n\r\n" % len(content)

    def cut(data):
        return data[: choose.randrange(1, len(data))]

    return choose.choice(
        [
            HANG_UP,
            Answer(status=choose.choice([408, 429, 500, 502, 503, 504])),
            Answer(cut(content), 206),
            Raw(cut(head + length + content)),
            Raw(cut(head + b"\r\n" + content), resets=True),
            Raw(cut(head + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n" % (len(content), content))),
            Raw(head + b"Content-Encoding: gzip\r\n\r\n" + cut(packed)),
            Raw(head + b"Content-Encoding: pack200\r\n\r\n" + packed),
        ]
    )


def spoilt_site(seed):
    """Routes of which one fails, and the true sitemap. Each page hangs by a single link."""
    choose, names = random.Random(seed), ["/", "/a", "/b", "/c", "/d"]
    links = {name: [] for name in [*names, "/sitemap.xml"]}
    for place, name in enumerate(names[1:], 1):
        links[choose.choice([*names[:place], "/sitemap.xml"])].append(name)
    entries = "".join(f"<url><loc>{name}</loc></url>" for name in links["/sitemap.xml"])
    routes = {name: Answer(page(*links[name], title=name)) for name in names}
    routes["/sitemap.xml"] = Answer(f"<urlset>{entries}</urlset>", type="text/xml")
    routes["/robots.txt"] = Answer("User-agent: *\nDisallow: /x\nSitemap: /sitemap.xml", type="text/plain")
    path = choose.choice([*routes])
    whole = routes[path]
    answers = [spoil(whole.body.encode(), b"Content-Type: %s\r\n" % whole.type.encode(), choose)]
    # Some faults pass.
    answers += [whole] * choose.randrange(2)
    routes[path] = lambda hit: answers.pop(0) if len(answers) > 1 else answers[0]
    return routes, names


def test_one_fault_never_makes_a_wrong_sitemap(tmp_path, script):
    made = [spoilt_site(seed) for seed in range(COUNT)]
    # They stop all at once, so none need look for its end a hundred times a second.
    sites = [Site(routes, poll_interval=1) for routes, _ in made]
    for number in range(COUNT):
        (tmp_path / f"{number}.xml").write_text("Earlier")
    starts = [site / "" for site in sites]
    statuses = json.loads(script(sites[0], f"STARTS = {starts}{MANY_CRAWLS}").stdout)
    with ThreadPoolExecutor(COUNT) as threads:
        threads.map(Site.stop, sites)
    for number, (site, (_, names)) in enumerate(zip(sites, made, strict=True)):
        text = (tmp_path / f"{number}.xml").read_text().replace(site.origin, "")
        if statuses[str(number)]:
            assert (text, set(statuses[str(number)])) == ("Earlier", {3}), number
        else:
            assert re.findall("<loc>(.*?)</loc>", text) == names, number
    assert COUNT / 5 < sum(map(bool, statuses.values())) < COUNT * 4 / 5
