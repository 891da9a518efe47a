"""The explorer on a user's own few words, and a site without it."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import (
    DIMENSIONS,
    WORDS,
    click_pixel,
    hover_pixel,
    search_for,
    type_word,
    visit,
)
from browser.hosting import host
from browser.odd_words import ODD_WORDS, hosted_words

pytestmark = pytest.mark.browser


@pytest.fixture
def small_site(tmp_path):
    with ExitStack() as stack:
        yield lambda *options, **sizes: stack.enter_context(
            hosted_words(tmp_path, *options, **sizes)
        )


@pytest.fixture(scope="module")
def odd_site(tmp_path_factory):
    with hosted_words(tmp_path_factory.mktemp("odd"), "[explore]\nmax_words = 25") as (site, _):
        yield site


def test_any_word_stays_text_and_survives_a_link(odd_site, open_page):
    page = open_page(odd_site)
    visit(page, WORDS)
    label = page.locator(".subject .shadow-label")
    for word in [*ODD_WORDS[:9], "twin"]:
        type_word(page, word)
        expect(label).to_have_text(word)
        page.reload()
        expect(label).to_have_text(word)
    expect(page.locator(".status").first).to_have_text(
        "“twin” shares its vector with “<b>bold</b>”."
    )
    type_word(page, "w25")
    expect(page.locator(".problem")).to_contain_text("not among the explorer's words")
    expect(page.locator(".problem")).to_contain_text("25 of the 40 analysed words")
    visit(page, f"{DIMENSIONS}?pixel=6")
    expect(page.locator("[data-end=high]:visible")).to_contain_text("never changes")


def test_words_match_across_case_accents_and_unicode_forms(odd_site, open_page):
    page = open_page(odd_site)
    visit(page, WORDS)
    spellings = {
        "STRASSE": "Straße",
        "οδός": "ΟΔΟΣ",
        "E\u0301clair": "Éclair",
        "r\u00e9sum\u00e9": "re\u0301sume\u0301",
        "e\u0301clair": "éclair",
        "new york": "New_York",
        "\uff57\uff11": "w1",
        "c++ - w1+w2": "C++ - w1 + w2",
    }
    for typed, word in spellings.items():
        type_word(page, typed)
        expect(page.locator(".subject .shadow-label")).to_have_text(word)
    type_word(page, "w1 +")
    expect(page.locator("[data-box=word] .problem")).to_contain_text("lacks a word")


def test_spare_pixels_are_saved_hatched(odd_site, open_page):
    page = open_page(odd_site)
    visit(page, WORDS)
    layout = page.request.get("report/data/layouts/raw.json").json()
    row, column = next(c for c in np.ndindex(*layout["shape"]) if list(c) not in layout["cells"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Save picture").click()
    side = 720 // layout["shape"][1]
    top, left = 91 + row * side, 40 + column * side
    spare = np.array(Image.open(download.value.path()).convert("L"))[top:, left:][9:99, 9:99]
    assert 0.1 < (spare < 200).mean() < 0.6 and spare.max() == 255


def test_three_words_of_two_dimensions(small_site, open_page):
    site, _ = small_site("", count=3, width=2)
    page = open_page(site)
    visit(page, f"{WORDS}?edits=zero-0_zero-1")
    page.get_by_role("button", name="Find the nearest words").click()
    expect(page.locator(".nearest")).to_contain_text("every pixel is zero")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".nearest li")).to_have_count(2)


def test_without_the_explorer_pixels_still_show_their_values(small_site, open_page):
    site, said = small_site("[explore]\nenabled = false")
    assert "publishes" not in said and not (site.folder / "report/data/explore").exists()
    page = open_page(site)
    visit(page, "report/layout/")
    picture = page.locator(".shadow-picture").first
    hover_pixel(site, picture, 6)
    expect(page.locator(".pixel-tip")).to_have_text("Dimension 6 +1.00")
    click_pixel(site, picture, 6)
    assert page.url.endswith("report/layout/")


def test_the_explorer_also_works_when_zensical_builds_it(odd_site, open_page, tmp_path):
    shutil.copytree(
        odd_site.folder.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("site")
    )
    with host(tmp_path / "copy/site") as site:
        zensical, address = Path(sys.executable).with_name("zensical"), {"SITE_URL": site.url}
        subprocess.run(
            [zensical, "build"], cwd=tmp_path / "copy", env=os.environ | address, check=True
        )
        page = open_page(site, search=True)
        visit(page, "report/layout/")
        click_pixel(site, page.locator(".shadow-picture").first, 3)
        expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 3")
        page.locator(".ranking a:visible").first.click()
        type_word(page, "w2")
        expect(page.locator(".subject .shadow-label")).to_have_text("w2")
        expect(page.locator(".nearest li")).to_have_count(10)
        expect(search_for(page, "dimension 5")).to_contain_text("Dimension 5")
        page.keyboard.press("Enter")
        expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 5")
        search_for(page, "axis 2").click()
        expect(page.locator(".pixel-title:visible")).to_contain_text("Axis 2")
