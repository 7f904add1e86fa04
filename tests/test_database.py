import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sitemapper.model.errors import SitemapperError
from sitemapper.model.policy import Reading
from sitemapper.store.database import CrawlDatabase
from sitemapper.store.schema import FORMAT_VERSION, CrawlFacts
from tests.support.reading import read
from tests.support.web import Answer, page

SAMPLES = Path(__file__).parent / "samples"
FACTS = CrawlFacts("http://site.test/", "http://site.test/")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_an_item_comes_back_as_it_went_in():
    resource = read("<title>'); DROP TABLE resources; --</title><a id=a href='x#y'>X</a><img src=i>")
    with closing(CrawlDatabase.begin(None, FACTS)) as database:
        database.add(resource)
        (stored,) = database.resources()
    assert (stored, stored.notes) == (resource, resource.notes)


def test_a_kept_crawl_has_a_version_and_outlives_a_failed_one(tmp_path, crawl):
    crawl({"/": page("gone")}, db="site.db")
    crawl({}, db="site.db", status=3)
    assert execute(tmp_path / "site.db", "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert execute(tmp_path / "site.db", "SELECT status FROM resources ORDER BY url") == [(200,), (404,)]


def test_the_sample_of_todays_format_has_todays_schema(tmp_path):
    """If not, make it again: python -m tests.support.make_sample"""
    with closing(CrawlDatabase.begin(tmp_path / "new.db", FACTS)) as database:
        database.finish()
    sample = shutil.copy(SAMPLES / f"format-{FORMAT_VERSION}.db", tmp_path)
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    assert execute(sample, schema) == execute(tmp_path / "new.db", schema)


def test_a_kept_item_comes_back_whole_too(tmp_path):
    html = "<html lang=en><meta name=description content=D><h1>H</h1>"
    html += "<nav><a href=x rel=nofollow>X</a></nav><img src=i>"
    resource = read(html + "Words " * 500, reading=Reading.EVERYTHING)
    with closing(CrawlDatabase.begin(tmp_path / "site.db", FACTS)) as database:
        database.add(resource)
        (stored,) = database.resources()
    assert (stored, stored.notes) == (resource, resource.notes)


def test_a_damaged_file_gets_one_line(tmp_path, sitemapper):
    sample = shutil.copy(SAMPLES / f"format-{FORMAT_VERSION}.db", tmp_path)
    execute(sample, "DROP TABLE structures")
    assert "no such table" in sitemapper("suggest", sample, "/x", status=3).stderr


def make_text(path):
    path.write_text("Shopping list\n" * 100)


def make_foreign(path):
    execute(path, "CREATE TABLE customers (name)")


def make_newer(path):
    CrawlDatabase.begin(path, FACTS).close()
    execute(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [(make_text, "not a Sitemapper"), (make_foreign, "not a Sitemapper"), (make_newer, "newer")],
)
def test_a_file_that_is_not_ours_to_write_is_left_untouched(tmp_path, make, cause):
    make(path := tmp_path / "site.db")
    before = path.read_bytes()
    with pytest.raises(SitemapperError, match=cause):
        CrawlDatabase.begin(path, FACTS)
    assert path.read_bytes() == before


def test_a_database_in_use_is_refused(tmp_path):
    with (
        closing(CrawlDatabase.begin(tmp_path / "site.db", FACTS)),
        pytest.raises(SitemapperError, match="in use"),
    ):
        CrawlDatabase.begin(tmp_path / "site.db", FACTS)


def holds(now, earlier):
    """Later releases may add fields."""
    if isinstance(earlier, dict):
        return all(name in now and holds(now[name], value) for name, value in earlier.items())
    if isinstance(earlier, list):
        return len(now) == len(earlier) and all(map(holds, now, earlier))
    return now == earlier


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_database_of_every_format_opens_whole(tmp_path, sitemapper, version):
    """Each sample was written, and exported, by the release that brought its format. Never remake one."""
    sample = SAMPLES / f"format-{version}.db"
    shutil.copy(sample, tmp_path / "kept.db")
    sitemapper(
        "export", "kept.db", "--map-all", "-O", "out.jsonl", "-O", "out.txt", "-O", "out.report:report"
    )
    assert (tmp_path / "kept.db").read_bytes() == sample.read_bytes()
    assert (tmp_path / "out.txt").read_bytes() == sample.with_suffix(".txt").read_bytes()
    report = json.loads(sample.with_suffix(".report").read_bytes())
    exported = json.loads((tmp_path / "out.report").read_bytes())
    # Later releases may add rules too.
    assert all(each in exported["findings"] for each in report.pop("findings", ()))
    assert holds(exported, report)
    items = [
        path.read_bytes().splitlines() for path in (tmp_path / "out.jsonl", sample.with_suffix(".jsonl"))
    ]
    for now, then in zip(*items, strict=True):
        assert holds(json.loads(now), json.loads(then))


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_crawl_goes_on_in_a_database_of_format_1(tmp_path, serve, crawl, is_finished):
    site = serve({"/": page("a?x=1"), "/a?x=1": "A"})
    shutil.copy(SAMPLES / "format-1.db", tmp_path / "site.db")
    with closing(sqlite3.connect(tmp_path / "site.db")) as connection, connection:
        facts = json.loads(connection.execute("SELECT facts FROM crawls").fetchone()[0])
        facts |= {"start": site / "", "options": {"ignore_args": True}}
        connection.execute(
            "UPDATE crawls SET finished = ?, facts = ?", [is_finished, json.dumps(facts).encode()]
        )
        connection.execute("UPDATE resources SET url = ? WHERE title = 'Café'", [site / ""])
    assert crawl(site, db="site.db").pages == ["/", "/a?x=1"]
    with closing(sqlite3.connect(tmp_path / "site.db")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)


def test_a_resumed_crawl_asks_again_for_a_size_that_format_1_lacked(tmp_path, serve, crawl):
    site = serve({"/": "<img src=i.png>", "/i.png": Answer(b"1234", type="image/png")})
    crawl(site, db="site.db")
    execute(tmp_path / "site.db", "UPDATE resources SET size = NULL, seconds = NULL")
    execute(tmp_path / "site.db", "UPDATE crawl_log SET state = 'unfinished'")
    crawl(site, db="site.db")
    assert execute(tmp_path / "site.db", "SELECT size FROM urls WHERE kind = 'asset'") == [(4,)]
