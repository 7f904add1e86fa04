"""Reaching the rest of a page's listings, by scrolling and by pressing their controls."""

from collections import Counter
from collections.abc import Container
from contextlib import suppress

import turbohtml
from turbohtml import Element

from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.rendering.visit import Visit
from sitemapper.model.errors import BadValue
from sitemapper.model.families import NUMBER, from_root
from sitemapper.model.parameters import has_parameters, path_of
from sitemapper.model.urls import bare_path
from sitemapper.model.verdicts import Reason, explain
from sitemapper.parsing.html.pagers import SAYS_MORE, Pager, PagerFinder, is_in_form, label_of, look_of
from sitemapper.parsing.limits import TooLarge, check_elements

_MARK = "data-sitemapper-control"
# A list of empty screens must end too, though only those that bring links count as steps.
_MAX_EMPTY_SCREENS = 200
# One press may only uncover records, or bring some that have no link.
_MAX_MISSES = 2
# Scrolling also makes a page fetch what it can do without, and only these suggest that records were lost.
_DENIALS = (Reason.NOT_GET, Reason.ROBOTS, Reason.ACTION, Reason.ACCESS_DENIED)


class _LimitReached(Exception):
    pass


class ListingFollower:
    """Takes one step after another, for as long as the page shows links that it has not shown before."""

    def __init__(self, visit: Visit, plan: Plan) -> None:
        # Why part of a listing was not reached, and the details.
        self.obstacle: tuple[Reason, str] | None = None
        self._visit, self._traffic = visit, visit.traffic
        self._plan = plan
        self._steps = 0
        # By the place of a list: the page that it was last turned to, by what, and the misses since.
        self._turned_to: dict[str, int] = {}
        self._pressed: dict[str, str] = {}
        self._misses = Counter[str]()
        # By selector, how many of the elements that it names bring nothing more.
        self._named_done = dict.fromkeys(plan.options.render_press, 0)

    async def follow(self) -> None:
        self._traffic.may_repeat_answers = False
        try:
            await self._scroll()
            while await self._press_named() or await self._press_pager():
                await self._scroll()
        except _LimitReached:
            self.obstacle = Reason.RENDER_STEPS, ""

    async def _scroll(self) -> None:
        empty_screens = 0
        while self._plan.options.render_steps and empty_screens < _MAX_EMPTY_SCREENS:
            earlier = {*self._traffic.withheld}
            if (reach := await self._visit.call("scroll")) == "none":
                return
            await self._visit.settle()
            goes_on = reach == "part" or await self._visit.call("findVanishingRows")
            if await self._visit.call("gather"):
                self._count_step()
            elif goes_on:
                empty_screens += 1
            else:
                await self._note_denials(earlier)
                return

    async def _note_denials(self, earlier: Container[str]) -> None:
        """Note a request that scrolling made in vain, unless it was to fetch a linked page ahead."""
        if denied := {url: why for url, why in self._withheld_since(earlier).items() if why in _DENIALS}:
            linked = {_last_name(str(url)) for url in await self._visit.call("linkedUrls")}
            linked.discard(_last_name(self._visit.url))
            self._note_failure({url: why for url, why in denied.items() if _last_name(url) not in linked})

    async def _press_named(self) -> bool:
        """Press an element that `render_press` names, and return whether there was one."""
        for selector, done in self._named_done.items():
            if (count := await self._visit.call("markNamed", selector)) == -1:
                raise BadValue("render_press", f"the browser does not take {selector!r} for a selector")
            if done < count:
                earlier = {*self._traffic.withheld}
                if not await self._press(done):
                    self._named_done[selector] += 1
                    self._note_failure(self._withheld_since(earlier))
                return True
        return False

    async def _press_pager(self) -> bool:
        """Turn a listing to its next page, and return whether there was one to turn."""
        for pager in await self._pagers():
            turn = pager.after(self._turned_to.get(pager.place, pager.current))
            if not turn or self._misses[pager.place] >= _MAX_MISSES:
                continue
            if pager.is_understood and not (is_in_form(turn[1]) or self._plan.has_credentials):
                await self._turn(pager, *turn)
                return True
            self._misses[pager.place] = _MAX_MISSES
            if not self._is_named(turn[1]):
                self._note(
                    Reason.NOT_PRESSED if pager.is_certain else Reason.POSSIBLE_PAGER, label_of(turn[1])
                )
        return False

    async def _turn(self, pager: Pager, number: int, control: Element) -> None:
        # A button that may do anything gets to send only what could ask for further records.
        is_on_trial = not pager.is_certain and pager.place not in self._pressed
        earlier = {*self._traffic.withheld}
        self._traffic.admits = self._may_ask_for_more if is_on_trial else None
        has_turned = await self._press(int(control.attr(_MARK) or 0))
        self._traffic.admits = None
        self._turned_to[pager.place] = number
        withheld = self._withheld_since(earlier)
        if has_turned:
            self._pressed[pager.place], self._misses[pager.place] = look_of(control), 0
        elif is_on_trial:
            self._misses[pager.place] += (
                1 if not withheld and SAYS_MORE.search(label_of(control)) else _MAX_MISSES
            )
            if withheld:
                self._note(Reason.POSSIBLE_PAGER, label_of(control))
        else:
            self._misses[pager.place] += _MAX_MISSES if withheld else 1
            self._note_failure(withheld)

    def _may_ask_for_more(self, url: str) -> bool:
        """Whether the URL has a number, a parameter or a word for more, or is one that the page has used."""
        place = from_root(url)
        is_familiar = path_of(url) in map(path_of, self._traffic.asked)
        return is_familiar or has_parameters(url) or bool(NUMBER.search(place) or SAYS_MORE.search(place))

    async def _pagers(self) -> list[Pager]:
        if html := str(await self._visit.call("markControls", _MARK)):
            with suppress(TooLarge):
                check_elements(html)
                document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
                finder = PagerFinder(document, self._plan.actions, self._pressed)
                return [*finder.find(document.select(f"[{_MARK}]"))]
        return []

    def _is_named(self, control: Element) -> bool:
        return any(control.closest(each) or control.select_one(each) for each in self._named_done)

    async def _press(self, number: int) -> bool:
        """Press a marked element, and return whether that led anywhere new."""
        if self._steps >= self._plan.options.render_steps:
            raise _LimitReached
        destinations = len(self._traffic.destinations)
        await self._visit.call("press", number)
        await self._visit.settle()
        has_news = await self._visit.call("gather") or len(self._traffic.destinations) > destinations
        if has_news:
            self._count_step()
        return bool(has_news)

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > self._plan.options.render_steps:
            raise _LimitReached

    def _withheld_since(self, earlier: Container[str]) -> dict[str, Reason]:
        return {url: reason for url, reason in self._traffic.withheld.items() if url not in earlier}

    def _note_failure(self, withheld: dict[str, Reason]) -> None:
        """Take a request that failed in a fruitless step for the reason why the listing ended."""
        for url, reason in sorted(withheld.items()):
            # After the last batch, a server may well say that there is no other.
            if reason is not Reason.NOT_FOUND or not self._steps:
                self._note(Reason.LISTING_FAILED, f"{url}: {explain(reason)}")

    def _note(self, reason: Reason, detail: str) -> None:
        if not self.obstacle or self.obstacle[0] is Reason.POSSIBLE_PAGER:
            self.obstacle = reason, detail


def _last_name(url: str) -> str:
    return bare_path(path_of(url)).removesuffix(".json").rpartition("/")[2]
