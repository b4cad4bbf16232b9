import re
import shutil
import subprocess

import pytest

from tests.support import IN_CI, SILO

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    from tests.report.browser import sync_playwright  # here, as it may skip

    if not BROWSER and not IN_CI:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on a script error or a breach of the content policy."""
    page, complaints = browser.new_page(), []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    page.close()
    assert complaints == []


@pytest.fixture
def viewer(runs_dir):
    with subprocess.Popen([*SILO, "view", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
