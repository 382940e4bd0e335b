"""The whole suite runs in parallel; in CI a skip fails, unless it only lacks `../shared`."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    # Not in `addopts`, where it would also apply to a plain `pytest --nbval notebook.ipynb`.
    option = config.option
    whole_suite = not option.file_or_dir and not hasattr(config, "workerinput")
    if whole_suite and getattr(option, "numprocesses", 0) is None:
        option.numprocesses, option.dist = min(os.cpu_count() or 1, 4), "loadfile"


def fail_if_skipped(report):
    if report.skipped and os.environ.get("CI") == "true":
        reason = str(report.longrepr)
        if SHARED.is_dir() or "shared" not in reason:
            report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
