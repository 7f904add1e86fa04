"""`redis=URL`, with a real Redis server."""

import pickle
import signal
import time
from collections import Counter
from pathlib import Path

import pytest
from redis import Redis

from sitemapper import open_site
from tests.support.long_crawls import FORMATS, results, tangled_site
from tests.support.product import Crawl, crawl_arguments, need, spawn
from tests.support.programs import article, program
from tests.support.services import service, wait_for
from tests.support.web import Answer, page, redirect, reserve_port

pytestmark = pytest.mark.slow


@pytest.fixture
def redis(tmp_path):
    port = reserve_port()
    command = [need("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with service(command, port, tmp_path), Redis("127.0.0.1", port) as client:
        # As other programs on the same server may want it.
        client.url = f"redis://127.0.0.1:{port}?decode_responses=true"
        yield client


class Worker:
    """A process in a folder of its own, whose name the site sees as its user agent."""

    def __init__(self, folder, site, formats, arguments, fresh):
        folder.mkdir()
        self.folder, self.site = folder, site
        settings = {"USER_AGENT": folder.name, "SITEMAPPER_REDIS_LEASE": 2}
        command = ["scrapy", *crawl_arguments(site / "", formats, settings, **arguments)]
        with (folder / "log").open("w") as log:
            self.process = spawn(*command, cwd=folder, fresh=fresh, stdout=log, stderr=log)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def hits(self):
        return [hit for hit in self.site.hits if hit.headers["User-Agent"] == self.folder.name]

    def says(self, words):
        wait_for(lambda: words in self.log or self.process.poll() is not None, words)
        assert words in self.log
        return self

    def ends(self, status=0):
        assert self.process.wait(90) == status, self.log
        assert "Traceback" not in self.log
        return Crawl(self.process, self.folder, self.site.origin)


@pytest.fixture
def worker(tmp_path, redis):
    workers = []

    def start(site, formats=(*FORMATS, "jsonl"), fresh=False, **arguments):
        arguments = {"redis": redis.url, "connections": 2} | arguments
        workers.append(Worker(tmp_path / f"worker-{len(workers)}", site, formats, arguments, fresh))
        return workers[-1]

    yield start
    for each in workers:
        each.process.kill()
        each.process.wait()


def slow_until(condition, routes):
    """Keeps a crawl going for however long its workers take to start."""

    def answer(hit):
        time.sleep(0.005 if condition() else 0.3)
        return routes["*"](hit)

    return {"*": answer}


@pytest.mark.parametrize("victim", [0, 1], ids=["the owner", "a helper"])
def test_three_workers_of_which_one_is_killed_give_a_single_process_map(
    tmp_path, serve, crawl, worker, victim
):
    is_fast = [True]
    site = serve(slow_until(lambda: is_fast[0], tangled_site(200)))
    alone = results(crawl(site, also=FORMATS))
    is_fast[0] = False
    workers = [worker(site, db=tmp_path / "shared.db").says("owns the crawl")]
    workers += [worker(site, db=tmp_path / "shared.db") for _ in range(2)]
    wait_for(lambda: all(len(each.hits) > 8 for each in workers), "all three to work")
    workers.pop(victim).process.send_signal(signal.SIGKILL)
    is_fast[0] = True
    ended = [each.ends() for each in workers]
    (owner,) = [each for each in ended if (each.folder / "out.tree").exists()]
    assert results(owner) == alone
    fetched_again = [path for path, count in Counter(site.asked).items() if count > 2]
    assert len(fetched_again) < 40


def test_a_worker_with_no_output_only_helps_and_nothing_stays_in_redis(serve, crawl, worker, redis):
    # The owner's outputs turn ignore_args off, which the helper must learn.
    with_arguments = {f"/page/{number}": page(f"/list?{number}") for number in range(30, 60)}
    site = serve(tangled_site(60, delay=0.05) | with_arguments)
    helper = worker(site, formats=[]).says("Waiting for a worker")
    owner = worker(site).ends()
    helper.ends()
    assert len(helper.hits) > 10
    assert [path.name for path in helper.folder.iterdir()] == ["log"]
    assert "the owner has the results" in helper.log
    assert results(owner) == results(crawl(site, also=FORMATS))
    assert [(key.split(b":")[-1], redis.ttl(key) > 0) for key in redis.scan_iter()] == [(b"done", True)]


def test_a_helper_sends_its_pages_fields_and_html(tmp_path, serve, worker):
    site = serve(tangled_site(60, delay=0.05))
    options = {"extract": "first=xpath:(//a/@href)[1]", "keep_html": True}
    helper = worker(site, formats=[], **options).says("Waiting for a worker")
    worker(site, db=tmp_path / "site.db", **options).ends()
    helper.ends()
    assert len(helper.hits) > 10
    pages = open_site(tmp_path / "site.db", extract="again=xpath:(//a/@href)[1]").pages
    assert sum(each.fields["first"] == each.fields["again"] for each in pages if each.fields) >= 60


def test_a_helper_has_its_own_session_and_gets_no_secret_from_redis(serve, worker, redis):
    def private(hit):
        time.sleep(0.05)
        is_known = hit.headers["Cookie"] == "session=1" and hit.headers["X-Key"] == "hunter2"
        return page(*map(str, range(40)), title=hit.path) if is_known else Answer(status=403)

    pages = {f"/{number}": private for number in range(40)}
    site = serve({"/": redirect("/0", 302, **{"Set-Cookie": "session=1"}), **pages})
    with redis.monitor() as monitor:
        helper = worker(site, formats=[], headers="X-Key: hunter2").says("Waiting")
        owner = worker(site, headers="X-Key: hunter2").ends()
        redis.echo("the end")
        said = "".join(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    assert (len(owner.pages), owner.problems) == (40, {})
    assert len(helper.hits) > 10
    assert "fetched 0 URLs" not in helper.says("Done").log
    assert "hunter2" not in said
    assert "session=1" not in said


def test_other_sites_and_other_options_are_other_crawls(serve, worker):
    first, second = serve(tangled_site(80, delay=0.05)), serve(tangled_site(70, delay=0.05))
    workers = [worker(first), worker(second), worker(first, deny="/page/(?:[1-9]..*|[4-9])")]
    assert [len(each.ends().pages) for each in workers] == [81, 71, 5]
    assert not any("Helping" in each.log for each in workers)


class Bomb:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_from_redis_is_unpickled_and_losing_redis_loses_no_page(tmp_path, serve, worker, redis):
    is_fast = [False]
    site = serve(slow_until(lambda: is_fast[0], tangled_site(150)))
    helper = worker(site, formats=[]).says("Waiting")
    owner = worker(site)
    queue = wait_for(lambda: redis.keys("*:requests"), "a queue")[0]
    for key in (queue, queue.replace(b"requests", b"answers")):
        redis.rpush(key, pickle.dumps(Bomb(tmp_path / "boom")), b"[1]", b'["file:///x", "page", 0, [0, 0]]')
    asked = len(site.hits)
    wait_for(lambda: len(site.hits) > asked + 25, "the crawl to go on")
    redis.shutdown(nosave=True)
    is_fast[0] = True
    assert len(owner.ends().pages) == 151
    assert "Going on alone" in owner.log
    helper.ends(status=3)
    assert not (tmp_path / "boom").exists()


def test_ctrl_c_stops_an_owner_and_a_helper(serve, worker):
    site = serve(tangled_site(2000, delay=0.1))
    workers = [worker(site, fresh=True).says("owns the crawl"), worker(site, fresh=True)]
    wait_for(lambda: len(workers[1].hits) > 5, "help")
    for each in reversed(workers):
        each.process.send_signal(signal.SIGINT)
        each.ends(status=3)
        assert [path.name for path in each.folder.iterdir()] == ["log"]


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [("localhost", 2, "should be a URL"), ("redis://:hunter2@127.0.0.1:{port}", 3, "cannot use Redis")],
)
def test_a_bad_server_gets_one_line(crawl, url, status, cause):
    (line,) = crawl({"/": ""}, redis=url.format(port=reserve_port()), status=status).stderr.splitlines()
    assert cause in line
    assert "hunter2" not in line


def test_a_missing_extra_gets_one_line(crawl, without):
    (line,) = crawl({"/": ""}, redis="redis://", env=without("scrapy_redis"), status=2).stderr.splitlines()
    assert "pip install '.[cluster]'" in line


def test_workers_learn_and_hold_back_as_one_process_does(serve, crawl, worker):
    def answer(path, query):
        time.sleep(0.03)
        if path != "/" or int(query.get("p", 0)) >= 40:
            return page("/never", title="Sorry", head="There is no such page.")
        links = (
            [f"/?p={query['p']}&r={n}" for n in range(3)] if "p" in query else [f"/?p={n}" for n in range(42)]
        )
        return article(
            "x" * int(query.get("p", 50)), *links, "/logout", head="<a href=/4 data-method=put>x</a>"
        )

    site = serve(program(answer))
    helper = worker(site, formats=[]).says("Waiting")
    owner = worker(site).ends()
    assert len(helper.hits) > 5
    assert not {"/logout", "/4", "/never"} & set(site.asked)
    assert results(owner) == results(crawl(site, also=FORMATS))
