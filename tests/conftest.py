"""In CI a skipped test is a failure, unless it only lacks `../shared`."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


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
