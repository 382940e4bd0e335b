import functools

import pytest

from autograder.classroom import sitting
from autograder.grading import workers
from autograder.grading.workers import Job

MARKED = {}


def version_of(tp):
    return tp.stem, *(path.read_bytes() for path in sorted(tp.notebook.parent.glob("*.*")))


def mark_here(copies):
    """`mark_all` without its processes; the real sandbox marks each distinct copy once."""
    memo_of = functools.cache(lambda source: MARKED.setdefault(version_of(source), {}))
    marker_of = functools.cache(Job.marker)
    for key, (job, cells) in copies.items():
        memo = memo_of(job.assignment)
        task = cells, job.exercises, job.explain, job.cases, job.kernel
        if task not in memo:
            memo[task] = job.mark(marker_of(job), cells)
        yield key, memo[task]


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(workers, "mark_all", mark_here)
    monkeypatch.setattr(sitting, "mark_all", mark_here)
