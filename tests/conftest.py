"""Fixtures that any test may use."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs everything that a test can need but a GPU, so any other skip there is a fault."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP") and not item.get_closest_marker("gpu"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture
def run_jobs(transactional_db):
    """Call it to run every queued job here and now, as a worker would."""
    from stegoweb.jobs import running
    from stegoweb.jobs.models import Job, State

    def run():
        for job in Job.objects.filter(state=State.QUEUED).order_by("created_at"):
            running.run(job.id, worker="test", device="cpu")

    return run
