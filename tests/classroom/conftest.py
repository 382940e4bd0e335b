import functools

import pytest

from autograder.classroom import sitting
from autograder.grading import workers
from autograder.grading.workers import Job

MARKED = {}


def version_of(tp):
    return tp.stem, *(path.read_bytes() for path in sorted(tp.notebook.parent.glob("*.*")))


class InProcess:
    """`Workers` without its processes; the real sandbox marks each distinct copy once."""

    def __init__(self, assignment, copies):
        self._copies = copies

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def __iter__(self):
        memo_of = functools.cache(lambda source: MARKED.setdefault(version_of(source), {}))
        marker_of = functools.cache(Job.marker)
        for key, (job, cells) in self._copies.items():
            memo, task = (
                memo_of(job.assignment),
                (cells, job.exercises, job.explain, job.cases, job.kernel),
            )
            if task not in memo:
                memo[task] = job.mark(marker_of(job), cells)
            yield key, memo[task]


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(workers, "Workers", InProcess)
    monkeypatch.setattr(sitting, "Workers", InProcess)
