"""The real default site, served under /project/, and a Chromium page that tolerates no fault.

To test a site that is already built, name its folder in SHADOWS_TEST_SITE.
"""

import os
from pathlib import Path

import pytest

from browser.hosting import chromium, host, watched_page


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`.folder` holds the built site, and `.url` is its address, ending in /project/."""
    ready = os.environ.get("SHADOWS_TEST_SITE")
    project = tmp_path_factory.mktemp("project")
    with host(Path(ready) if ready else project / "site") as hosted:
        if not ready:
            hosted.build(project)
        yield hosted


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
