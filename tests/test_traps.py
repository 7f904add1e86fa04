"""Series of pages without an end, and long ones that have one."""

import calendar
import re
import shlex
from datetime import date, timedelta
from secrets import token_hex

import pytest

from tests.support.programs import TREES, article, program
from tests.support.web import page


def months(path, query):
    """With an event in every tenth month of the next four years, and a page for each day."""
    if found := re.fullmatch(r"/cal/(\d+)/(\d+)/", path):
        year, month = map(int, found.groups())
        now = year * 12 + month - 1
        others = (f"/cal/{n // 12}/{n % 12 + 1}/" for n in (now - 1, now + 1))
        days = (f"/cal/{year}/{month}/{day}/" for day in range(1, 29))
        events = [f"/event/{TREES[now // 10 % 12]}"] if now % 10 == 0 and 2026 <= year < 2030 else []
        return page(*others, *days, *events, title=f"{calendar.month_name[month]} {year}")
    if found := re.fullmatch(r"/cal/(\d+)/(\d+)/(\d+)/", path):
        after = date(*map(int, found.groups())) + timedelta(1)
        return page(f"/cal/{after.year}/{after.month}/{after.day}/", title="Nothing today")
    return article(path) if path.removeprefix("/event/") in TREES else None


def days_by_argument(path, query):
    if path == "/cal" and "tag" in query:
        day = date.fromisoformat(query["tag"])
        return page(*(f"/cal?tag={day + timedelta(n)}" for n in (-1, 1)), title=f"{day}", head=token_hex(8))
    return None


def named_months(path, query):
    names = [name.lower() for name in calendar.month_name[1:]]
    if (found := re.fullmatch(r"/cal/(\d+)/(\w+)", path)) and found[2] in names:
        now = int(found[1]) * 12 + names.index(found[2])
        return page(*(f"/cal/{n // 12}/{names[n % 12]}" for n in (now - 1, now + 1)), title=path)
    return None


def counter(path, query):
    if found := re.fullmatch(r"/n/(\d+)", path):
        return page(f"/n/{int(found[1]) + 1}", title=path)
    return None


def sessions_in_the_path(path, query):
    if found := re.fullmatch(r"/s/\w{32}/(\w+)", path):
        return article(found[1], *(f"/s/{token_hex(16)}/{name}" for name in TREES[:4]))
    return None


def one_page_at_any_depth(path, query):
    return article("app", "docs/", "blog/", "about/") if path.startswith("/my/old/app/") else None


TRAPS = {
    "/cal/2026/1/": months,
    "/cal?tag=2026-01-01": days_by_argument,
    "/cal/2026/may": named_months,
    "/n/1": counter,
    f"/s/{'a1' * 16}/ash": sessions_in_the_path,
    "/my/old/app/": one_page_at_any_depth,
}


@pytest.mark.parametrize("entrance", TRAPS)
@pytest.mark.slow
def test_a_trap_ends_by_itself_and_the_summary_says_how_to_exclude_it(serve, crawl, entrance):
    site = serve({"/": page(entrance, "/oak"), "/oak": ".", **program(TRAPS[entrance])})
    result = crawl(site)
    assert len(site.asked) < 400
    assert not result.report["complete"]
    patterns = [shlex.split(each)[0] for each in re.findall(r"-a deny=(\S+) excludes it", result.stderr)]
    again = crawl(site, deny=patterns)
    assert (again.report["complete"], "/oak" in again.pages) == (True, True)


@pytest.mark.slow
def test_a_calendar_is_followed_as_far_as_its_events(crawl):
    result = crawl({"/": page("/cal/2026/1/"), **program(months)})
    assert len([url for url in result.pages if url.startswith("/event/")]) == 4
    assert len(result.nodes) < 60


def diary(last, has_end):
    def answer(path, query):
        if (found := re.fullmatch(r"/day/(\d+)", path)) and (
            (number := int(found[1])) <= last or not has_end
        ):
            text = "".join(chr(ord("a") + int(digit)) for digit in found[1]) if number <= last else "nothing"
            return article(text, *[f"/day/{number + 1}"] * (number < last or not has_end))
        return None

    return {"/": page("/day/1"), **program(answer)}


@pytest.mark.parametrize("has_end", [True, False])
@pytest.mark.slow
def test_a_long_archive_is_read_to_its_last_real_page(crawl, has_end):
    result = crawl(diary(150, has_end))
    assert {f"/day/{n}" for n in range(1, 151)} <= result.nodes.keys()
    assert result.report["complete"] == has_end


def test_a_series_is_finite_if_a_far_page_only_leads_back(crawl):
    def comic(path, query):
        if not (found := re.fullmatch(r"/comic/(\d+)", path)):
            return None
        number = int(found[1])
        return page(
            *(f"/comic/{n}" for n in (number - 1, number + 1) if 0 < n <= max(80, number)), title=path
        )

    result = crawl({"/": page("/comic/1"), **program(comic)})
    assert (len(result.pages), result.report["complete"]) == (81, True)


def test_a_path_that_keeps_repeating_itself_is_cut_off_when_nothing_new_comes(serve, crawl):
    def answer(path, query):
        # The text knows the depth, so no page is the same as those above it.
        depth = f"<p>Level {path.count('/')}"
        return (
            article("states", "states/", "towns/", head=depth)
            if re.fullmatch("/((states|towns)/)+", path)
            else None
        )

    site = serve({"/": page("/states/"), **program(answer)})
    result = crawl(site)
    assert (result.report["complete"], [*result.report["left_out"]]) == (False, ["trap"])
    assert len(site.asked) < 150
