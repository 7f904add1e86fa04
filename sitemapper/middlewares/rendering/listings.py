"""Reaching the rest of a page's listings, by scrolling and by pressing their controls."""

from collections.abc import Callable
from contextlib import suppress

import turbohtml
from turbohtml import Element

from sitemapper.crawling.plan import Plan
from sitemapper.middlewares.rendering.visit import Visit
from sitemapper.model.errors import BadValue
from sitemapper.model.text import one_line
from sitemapper.model.verdicts import Reason, explain
from sitemapper.parsing.html.pagers import Pager, find_pagers, label_of, look_of
from sitemapper.parsing.limits import TooLarge, check_elements

_MARK = "data-sitemapper-control"
# A list of empty screens must end too, though only those that bring links count as steps.
_MAX_EMPTY_SCREENS = 200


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
        # By the place of a pager, the number of the page that it was last turned to.
        self._turned_to: dict[str, int] = {}
        self._pressed_looks: set[str] = set()
        self._exhausted: set[str] = set()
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
            withheld = {*self._traffic.withheld}
            if (reach := await self._visit.call("scroll")) == "none":
                return
            await self._visit.settle()
            goes_on = reach == "part" or await self._visit.call("findVanishingRows")
            if await self._visit.call("gather"):
                self._count_step()
            elif goes_on:
                empty_screens += 1
            else:
                # Scrolling also makes pages fetch ahead and count visits, and so most failures mean nothing.
                self._note_withheld(withheld, _may_hide_records)
                return

    async def _press_named(self) -> bool:
        """Press an element that `render_press` names, and return whether there was one."""
        for selector, done in self._named_done.items():
            if (count := await self._visit.call("markNamed", selector)) == -1:
                raise BadValue("render_press", f"the browser does not take {selector!r} for a selector")
            if done < count:
                self._named_done[selector] += not await self._press(done)
                return True
        return False

    async def _press_pager(self) -> bool:
        """Turn a listing to its next page, and return whether there was one to turn."""
        for pager in await self._pagers():
            turn = pager.after(self._turned_to.get(pager.place, pager.current))
            if not turn or pager.place in self._exhausted:
                continue
            number, control = turn
            if pager.is_in_form or self._plan.has_credentials:
                self._exhausted.add(pager.place)
                if not self._is_named(control):
                    self.obstacle = self.obstacle or (Reason.NOT_PRESSED, one_line(label_of(control)))
                continue
            self._turned_to[pager.place] = number
            self._pressed_looks.add(look_of(control))
            if not await self._press(int(control.attr(_MARK) or 0)):
                self._exhausted.add(pager.place)
            return True
        return False

    async def _pagers(self) -> list[Pager]:
        if html := str(await self._visit.call("markControls", _MARK)):
            with suppress(TooLarge):
                check_elements(html)
                document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
                controls = document.select(f"[{_MARK}]")
                return [*find_pagers(document, controls, self._plan.actions, self._pressed_looks)]
        return []

    def _is_named(self, control: Element) -> bool:
        return any(control.closest(each) or control.select_one(each) for each in self._named_done)

    async def _press(self, number: int) -> bool:
        """Press a marked element, and return whether that led anywhere new."""
        if self._steps >= self._plan.options.render_steps:
            raise _LimitReached
        withheld, destinations = {*self._traffic.withheld}, len(self._traffic.destinations)
        await self._visit.call("press", number)
        await self._visit.settle()
        if await self._visit.call("gather") or len(self._traffic.destinations) > destinations:
            self._count_step()
            return True
        self._note_withheld(withheld, lambda reason: reason is not Reason.NOT_FOUND)
        return False

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > self._plan.options.render_steps:
            raise _LimitReached

    def _note_withheld(self, earlier: set[str], counts: Callable[[Reason], bool]) -> None:
        """Take a request that failed during a fruitless step for the reason why the listing ended."""
        for url, reason in sorted(self._traffic.withheld.items()):
            if url not in earlier and counts(reason):
                self.obstacle = self.obstacle or (Reason.LISTING_FAILED, f"{url}: {explain(reason)}")


def _may_hide_records(reason: Reason) -> bool:
    return reason in (Reason.NOT_GET, Reason.ROBOTS, Reason.ACTION, Reason.ACCESS_DENIED)
