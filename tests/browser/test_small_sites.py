"""The explorer on a user's own few words, and a site without it."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import DIMENSIONS, WORDS, click_pixel, hover_pixel, type_word, visit
from browser.hosting import host

pytestmark = pytest.mark.browser

ODD_WORDS = ["<b>bold</b>", "a&b=c#d", "Éclair", "éclair", "日本語", "😀", "__proto__", "100%", "+"]


@pytest.fixture
def small_site(tmp_path):
    with host(tmp_path / "project/site") as hosted:

        def build(settings, count=40, width=7):
            words = [*ODD_WORDS, *(f"w{n}" for n in range(count))][:count]
            vectors = np.random.default_rng(0).exponential(size=(count, width))
            vectors[:, -1] = 1
            lines = [" ".join([w, *map(str, v)]) for w, v in zip(words, vectors, strict=True)]
            lines.append(" ".join(["twin", *lines[0].split()[1:]]))
            (tmp_path / "odd.vec").write_text("\n".join(lines), encoding="utf-8")
            (tmp_path / "project").mkdir()
            inputs = 'embeddings = "../odd.vec"\npublish.vectors = true\n'
            (tmp_path / "project/shadows.toml").write_text(inputs + settings)
            return hosted, hosted.build(tmp_path / "project", "--only", "explore").stderr

        yield build


def test_any_word_stays_text_and_survives_a_link(small_site, open_page):
    site, _ = small_site("[explore]\nmax_words = 20")
    page = open_page(site)
    visit(page, WORDS)
    label = page.locator(".subject .shadow-label")
    for word in [*ODD_WORDS, "twin"]:
        type_word(page, word)
        expect(label).to_have_text(word)
        page.reload()
        expect(label).to_have_text(word)
    expect(page.locator(".status").first).to_have_text(
        "“twin” shares its vector with “<b>bold</b>”."
    )
    type_word(page, "w25")
    expect(page.locator(".problem")).to_contain_text("not among the explorer's words")
    visit(page, f"{DIMENSIONS}?pixel=6")
    expect(page.locator("[data-end=high]:visible")).to_contain_text("never changes")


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


def test_the_explorer_also_works_when_zensical_builds_it(small_site, open_page, monkeypatch):
    site, _ = small_site("")
    shutil.rmtree(site.folder)
    monkeypatch.setenv("SITE_URL", site.url)
    zensical = Path(sys.executable).with_name("zensical")
    subprocess.run([zensical, "build"], cwd=site.folder.parent, check=True)
    page = open_page(site)
    visit(page, "report/layout/")
    click_pixel(site, page.locator(".shadow-picture").first, 3)
    expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 3")
    page.locator(".ranking a:visible").first.click()
    type_word(page, "w20")
    expect(page.locator(".subject .shadow-label")).to_have_text("w20")
    expect(page.locator(".nearest li")).to_have_count(10)
