"""A Chromium page that tolerates no fault."""

import pytest

from browser.hosting import chromium, watched_page


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser, request):
    """Makes pages, with options such as `viewport` or `has_touch`. The test fails if one of them
    logs an error, asks for a file that is not there, or asks for anything outside the site."""
    faults, pages = [], []

    def make(hosted=None, search=False, **options):
        hosted = hosted or request.getfixturevalue("site")
        pages.append(watched_page(browser, hosted.url, faults, **options))
        if not search:  # or the theme indexes the whole site at every load
            pages[-1].add_init_script("Worker = class extends EventTarget { postMessage() {} }")
        return pages[-1]

    yield make
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    """Addresses start from the site's root: `page.goto("report/layout/")`."""
    return open_page()
