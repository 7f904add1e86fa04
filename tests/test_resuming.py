import json
import random
import resource
import signal
import subprocess
import threading
import time
from collections import Counter

import pytest

from tests.support.long_crawls import FORMATS, results, tangled_site
from tests.support.product import crawl_arguments, run, spawn
from tests.support.services import wait_for
from tests.support.web import Answer, page, redirect

pytestmark = pytest.mark.slow


@pytest.fixture
def launch(tmp_path):
    processes = []

    def go(site, popen=None, fresh=False, **arguments):
        command = ["scrapy", *crawl_arguments(site / "", [*FORMATS, "jsonl"], **arguments)]
        options = {"cwd": tmp_path, "fresh": fresh or bool(popen), "stderr": subprocess.PIPE}
        processes.append(spawn(*command, **options, **(popen or {})))
        return processes[-1]

    yield go
    for process in processes:
        with process:
            process.kill()


def interrupt(process, site, requests, how=signal.SIGINT):
    goal = len(site.asked) + requests
    wait_for(lambda: len(site.asked) >= goal or process.poll() is not None, "requests")
    process.send_signal(how)
    return process.communicate()[1]


def test_a_crawl_killed_twenty_times_gives_what_an_unbroken_one_does(serve, crawl, launch):
    site, chance = serve(tangled_site(400)), random.Random(6)
    unbroken = results(crawl(site, also=FORMATS))
    once = len(site.asked)
    site.hits.clear()
    # At most 66 answers a second.
    site.routes = tangled_site(400, delay=0.03)
    for _ in range(20):
        # SIGKILL runs no handler, so a fork dies just as a fresh process does.
        process = launch(site, db="site.db", connections=2)
        if chance.random() < 0.2:
            # Starting up is a moment too.
            time.sleep(chance.random() / 10)
        interrupt(process, site, chance.randrange(45), signal.SIGKILL)
        assert process.returncode == -signal.SIGKILL
    site.routes = tangled_site(400)
    before = set(site.asked)
    done = crawl(site, also=FORMATS, db="site.db")
    assert results(done) == unbroken
    assert "Resumed with" in done.stderr
    assert len(site.asked) - once < 20 * 50
    assert len(before) > 100


def test_after_ctrl_c_nothing_is_fetched_twice(serve, crawl, launch, tmp_path):
    site = serve(tangled_site(100, delay=0.02))
    assert "the same command carries on" in interrupt(
        launch(site, fresh=True, settings={"JOBDIR": "job"}, connections=1), site, 30
    )
    assert (tmp_path / "job/crawl.db").exists()
    assert len(crawl(site, also=FORMATS, settings={"JOBDIR": "job"}).pages) == 101
    assert max(Counter(site.asked).values()) == 1


@pytest.mark.parametrize("room", [150_000, 400_000])
def test_a_full_disk_loses_no_crawl(serve, crawl, launch, room):
    site = serve(tangled_site(400))
    unbroken = crawl(site, also=FORMATS)
    expected = results(unbroken)
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    process = launch(site, limit, db="site.db")
    complaint = process.communicate()[1]
    assert (process.returncode, "Traceback" in complaint) == (3, False), complaint
    assert results(unbroken) == expected
    assert results(crawl(site, also=FORMATS, db="site.db")) == expected


def test_an_output_that_found_no_room_is_written_without_crawling_again(serve, crawl):
    site = serve({"/": page("a"), "/a": "."})
    assert "No space left" in crawl(site, db="site.db", output="/dev/full:txt", status=3).stderr
    assert crawl(site, db="site.db").pages == ["/", "/a"]
    assert site.asked == ["/", "/a"]


def test_other_options_are_refused_but_other_manners_are_not(serve, crawl, launch, tmp_path):
    site = serve(tangled_site(60, delay=0.02))
    interrupt(launch(site, db="site.db", connections=1), site, 10)
    before = (tmp_path / "site.db").read_bytes()
    assert "begun with another deny" in crawl(site, also=FORMATS, db="site.db", deny="x", status=2).stderr
    assert "begun with the start" in crawl(site, site / "page/1", also=FORMATS, db="site.db", status=2).stderr
    assert (tmp_path / "site.db").read_bytes() == before
    assert "Resumed" in crawl(site, also=FORMATS, db="site.db", connections=4, hierarchy="paths").stderr


def test_resuming_tries_passing_failures_again_and_forgets_what_they_led_to(serve, crawl):
    site = serve(
        {
            "/": Answer(page("flaky", "a"), headers={"Set-Cookie": "s=1"}),
            "/flaky": Answer(status=500),
            "/a": ".",
        }
    )
    crawl(site, db="site.db", output="/dev/full:txt", status=3)
    site.routes["/"] = Answer(status=404)
    crawl(site, db="site.db", status=3)
    site.routes |= {"/": page("flaky"), "/flaky": "."}
    done = crawl(site, db="site.db")
    assert (done.pages, [*done.items], done.report["complete"]) == (["/", "/flaky"], ["/", "/flaky"], True)


def test_resuming_begins_a_session_again(serve, crawl):
    def gate(hit):
        return page("a") if "Cookie" in hit.headers else redirect("/door", 302)

    site = serve({"*": gate, "/door": redirect("/", 302, **{"Set-Cookie": "s=1"})})
    first = crawl(site, db="site.db", output="/dev/full:txt", status=3).items
    assert crawl(site, db="site.db").items == first


def versioned(body, header, version, condition):
    def answer(hit):
        return (
            Answer(status=304)
            if hit.headers[condition] == version
            else Answer(body, headers={header: version})
        )

    return answer


def tagged(body, version):
    return versioned(body, "ETag", f'"{version}"', "If-None-Match")


def test_crawling_again_costs_a_304_for_what_is_unchanged(serve, crawl):
    dated = versioned("<p id=x>", "Last-Modified", "Tue, 01 Sep 2026 10:00:00 GMT", "If-Modified-Since")
    site = serve(
        {"/": tagged(page("a#x", "b", title="Home"), 1), "/a": dated, "/b": tagged(page("c"), 1), "/c": "."}
    )
    first = crawl(site, db="site.db").items
    site.routes["/b"] = tagged(page("d"), 2)
    again = crawl(site, db="site.db")
    assert "2 URLs unchanged" in again.stderr
    assert (again.items["/"], again.items["/a"]) == (first["/"], first["/a"])
    assert (again.pages, again.problems) == (["/", "/a", "/b"], {"/d": "not-found"})
    assert "unchanged" not in crawl(site, db="site.db", restrict_css="p").stderr


def test_only_recent_and_working_external_links_are_not_checked_again(serve, crawl):
    other = serve({"/fine": "."})
    site = serve({"/": page(other / "fine", other / "gone")})
    crawl(site, db="site.db", check_external=True)
    for hours, asked in ((24, {"/gone"}), (0, {"/gone", "/fine"})):
        other.hits.clear()
        assert [*crawl(site, db="site.db", check_external=True, recheck_after=hours).problems] == [
            other / "gone"
        ]
        assert set(other.asked) == asked


def test_the_earlier_crawl_stays_whole_until_the_new_one_ends(serve, crawl, launch, sitemapper):
    site = serve(tangled_site(20))
    earlier = crawl(site, also=FORMATS, db="site.db").raw("tree")
    site.routes = tangled_site(200, delay=0.04)
    interrupt(launch(site, db="site.db", connections=2), site, 60, signal.SIGKILL)
    assert json.loads(sitemapper("export", "site.db", "-O", "-:tree").stdout) == json.loads(earlier)


def test_ctrl_c_waits_for_no_slow_server_and_a_resume_asks_again_for_what_was_refused(serve, crawl, launch):
    def members(hit):
        return page("inner") if hit.headers["Cookie"] == "id=new" else Answer(status=401)

    answers = threading.Event()
    site = serve(
        {"/": page("hub", "slow"), "/hub": members, "/slow": lambda _: str(answers.wait()), "/inner": "In"}
    )
    process = launch(site, db="site.db", cookies="id=old", timeout=600)
    assert "interrupted" in interrupt(process, site, 3)
    answers.set()
    assert crawl(site, db="site.db", cookies="id=new").pages == ["/", "/hub", "/inner", "/slow"]


@pytest.mark.parametrize(
    ("module", "with_scrapy"),
    [
        ("sitemapper.options", False),
        ("sitemapper.spiders.sitemap", True),
        ("sitemapper.exporters.maps", True),
        ("sitemapper.exporters.maps", False),
    ],
)
def test_ctrl_c_before_and_after_the_crawl_ends_it_at_once(tmp_path, files, module, with_scrapy):
    """The signal comes as a module is imported: two at the start, and one to write the map."""
    (tmp_path / "interrupted.py").write_text(
        "import signal, sys\n"
        f"sys.addaudithook(lambda event, about: event == 'exec' and {module.replace('.', '/')!r} "
        "in getattr(about[0], 'co_filename', '') and signal.raise_signal(signal.SIGINT))\n"
        "from sitemapper.cli import main; main()"
    )
    root = files({"index.html": "Home"})
    flags = ["-O", "tree.json", *["-s", "BOT_NAME=needs-scrapy"] * with_scrapy]
    done = run(tmp_path / "interrupted.py", "map", root, *flags, cwd=tmp_path, fresh=True)
    assert (done.returncode, done.stderr, (tmp_path / "tree.json").exists()) == (
        3,
        "error: interrupted\n",
        False,
    )


def test_a_full_standard_output_is_told_in_one_line(tmp_path, files):
    with open("/dev/full", "w") as full:
        command = ["sitemapper", "check", files({"index.html": page("gone")})]
        with spawn(*command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE) as process:
            said = process.communicate()[1]
    assert (process.returncode, said.splitlines()[-1]) == (
        3,
        "error: standard output was not written: No space left on device",
    )
