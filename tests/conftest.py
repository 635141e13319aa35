"""Fixtures that any test may use."""

import os
import shutil

import pytest
from platformdirs import user_cache_path

import harness

# A reveal tries every installed model, so tests keep theirs apart from a developer's large ones.
os.environ.setdefault("STEGO_HOME", str(user_cache_path("stegoweb") / "tests"))
# Tests run side by side, and on a busy machine BLAS threads only spin for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _forbid_skip(report):
    """CI installs everything that a test can need but a GPU, so any other skip there is a fault."""
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and call.excinfo.errisinstance(harness.Missing):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], str(call.excinfo.value))
    return report if item.get_closest_marker("gpu") else _forbid_skip(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


@pytest.fixture(autouse=True)
def seeded(request):
    from tests.library.support import seeded_by

    with seeded_by(request.node.name):
        yield


@pytest.fixture
def run_jobs(transactional_db):
    """Call it to run every queued job here and now, as a worker would."""
    from stegoweb.jobs.models import Job, State
    from stegoweb.worker import running

    def run():
        for job in Job.objects.filter(state=State.QUEUED).order_by("created_at"):
            running.run(job.id, worker="test", device="cpu")

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A real `stegoweb` with its defaults, which tests share."""
    with harness.Site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop in this thread while it runs, so it lasts for one module only."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not installed. Put it on PATH, or name it in CHROMIUM.")
    # Names under .test stand for a public address.
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP *.test 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as chromium:
        yield chromium


@pytest.fixture
def new_page(browser):
    """Call it for a page of a new visitor. A script error or a breach of the content security policy fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
