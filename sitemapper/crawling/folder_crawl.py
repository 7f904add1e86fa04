"""A crawl of a local folder, which needs no engine."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from sitemapper.crawling.frontier import Frontier
from sitemapper.crawling.pending import PendingUrl
from sitemapper.crawling.plan import Plan
from sitemapper.crawling.queues import LinkFilter
from sitemapper.crawling.recording import COMMIT_INTERVAL, Recording
from sitemapper.crawling.run import Run
from sitemapper.folders.readers import FileReader, FileRequest, ReaderPool
from sitemapper.items import FetchNotes, Resource

# Neighbouring files have the same links, which one process then resolves only once.
_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 32, 128
# Enough that a batch of long pages keeps no other process waiting.
_BATCHES_PER_PROCESS = 4
# Batches are sized so that those in flight are replaced about this often in a crawl.
_BATCH_ROUNDS = 4
_PAGES_KEPT = 64


class FolderCrawl:
    """Drives the frontier as the spider does, and so gives the same results."""

    def __init__(self, plan: Plan, run: Run, recording: Recording, max_size: int) -> None:
        assert plan.selection
        self._seeds = plan.selection.seeds
        self.frontier = Frontier(plan)
        self._plan = plan
        self._run = run
        self._recording = recording
        self._reader = FileReader(plan.selection.folder, plan.policy, max_size)
        self._links = LinkFilter(plan, self.frontier.taken)

    def items(self) -> Iterator[Resource]:
        """Crawl, and yield each item once it is recorded."""
        committed = time.monotonic()
        for item in self._crawl():
            self._recording.expect(item)
            self._recording.add(item)
            if self._run.failures:
                break
            if self._plan.options.db and time.monotonic() - committed > COMMIT_INTERVAL:
                self._recording.commit()
                committed = time.monotonic()
            yield item
        self._recording.end("finished", self.frontier.screening.conclusions)
        if self._run.site and (doubtful := self._plan.policy.doubtful) is not None:
            self._run.site.read_again = lru_cache(_PAGES_KEPT)(self._read_again)
            self._run.site.doubtful = doubtful

    def _read_again(self, url: str) -> FetchNotes:
        policy = replace(self._plan.policy, doubtful=None)
        return replace(self._reader, policy=policy).read(FileRequest(url)).notes

    def _crawl(self) -> Iterator[Resource]:
        frontier = self.frontier
        frontier.open()
        batches: deque[Callable[[], list[Resource]]] = deque()
        with ReaderPool(self._reader, len(self._seeds)) as readers:
            in_flight = _BATCHES_PER_PROCESS * readers.size
            # Batches are large enough to be worth sending, and small enough that processes end together.
            size = min(max(len(self._seeds) // (_BATCH_ROUNDS * in_flight), _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)
            frontier.queue.capacity = size * in_flight
            while (released := frontier.release()) or batches:
                requests = []
                for pending in released:
                    if known := pending.outcome or self._recording.stored.recall(pending):
                        yield from self._settle(known)
                    else:
                        requests.append(self._request_for(pending))
                for first in range(0, len(requests), size):
                    batches.append(readers.submit(requests[first : first + size]))
                # Results are taken in the order of submission, so that they do not depend on timing.
                for resource in batches.popleft()() if batches else ():
                    yield from self._settle(resource)
        yield from frontier.leftovers()

    def _request_for(self, pending: PendingUrl) -> FileRequest:
        url = pending.url
        return FileRequest(url, pending.kind, self._plan.follows(url), pending.is_sitemap, pending.encoding)

    def _settle(self, resource: Resource) -> list[Resource]:
        items = self.frontier.settle(resource)
        pending = self.frontier.active[resource.url]
        if not (pending.is_sitemap or pending.is_probe):
            self.frontier.follow(self._links.new_targets(resource))
        self.frontier.finish(resource.url)
        return items
