import functools
from dataclasses import replace

import pytest

from autograder.classroom import commit, marking, reading, run, sitting
from autograder.grading.workers import Job
from autograder.tp.assignment import load_assignment
from autograder.tp.versions import first_version

MARKED, LOADED = {}, {}


def version_of(folder):
    return folder.name, *(path.read_bytes() for path in sorted(first_version(folder).glob("*.*")))


def load_once(folder):
    version = version_of(folder)
    if version not in LOADED:
        LOADED[version] = load_assignment(folder)
    return replace(LOADED[version], folder=folder)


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
            memo, task = memo_of(job.source), (cells, job.exercises, job.explain)
            if task not in memo:
                memo[task] = job.mark(marker_of(job), cells)
            yield key, memo[task]


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(marking, "Workers", InProcess)
    monkeypatch.setattr(sitting, "Workers", InProcess)
    for module in (commit, reading, run):
        monkeypatch.setattr(module, "load_assignment", load_once)
