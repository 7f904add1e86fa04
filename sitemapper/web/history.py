"""The scans that the form remembers."""

import shutil
from collections.abc import Iterator

from sitemapper.web.form import Submission
from sitemapper.web.jobs import Job

MAX_UNFINISHED = 20
MAX_RESULTS = 20
# Counted apart, so that failed and cancelled scans never push out a result.
_MAX_FAILURES = 5


class History:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        # In the order in which they ended.
        self._ended: list[Job] = []

    def __iter__(self) -> Iterator[Job]:
        """The newest first."""
        return reversed(self._jobs.values())

    def __len__(self) -> int:
        return len(self._jobs)

    @property
    def is_full(self) -> bool:
        return len(self._jobs) - len(self._ended) >= MAX_UNFINISHED

    def get(self, number: str) -> Job | None:
        return self._jobs.get(number)

    def unfinished(self, submission: Submission) -> Job | None:
        """The scan that is already doing just this, as after a double click."""
        return next((job for job in self if not job.task.done() and job.submission == submission), None)

    def add(self, job: Job) -> None:
        self._jobs[job.number] = job
        job.task.add_done_callback(lambda _: self._forget_oldest_like(job))

    def _forget_oldest_like(self, job: Job) -> None:
        self._ended.append(job)
        alike = [each for each in self._ended if each.has_result == job.has_result]
        if len(alike) > (MAX_RESULTS if job.has_result else _MAX_FAILURES):
            self._ended.remove(alike[0])
            shutil.rmtree(self._jobs.pop(alike[0].number).folder)
