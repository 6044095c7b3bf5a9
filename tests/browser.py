"""A real browser for the tests of pages: `from tests.browser import browser, page`."""

import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PHONE = {"width": 320, "height": 640}
PATIENCE = 120_000
"""Milliseconds, since the machine may be busy."""


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright's event loop would stand in the way of otter's and Dask's."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("There is no chromium on the PATH, so pages aren't tested in a browser.")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Of a new visitor."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def overflow(page):
    """How much wider than its window a page is, with everything unfolded."""
    return page.evaluate("""() => {
        document.querySelectorAll("details").forEach((each) => (each.open = true));
        return document.documentElement.scrollWidth - innerWidth;
    }""")
