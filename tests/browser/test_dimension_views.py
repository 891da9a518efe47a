"""The explorer's Dimensions page."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import DIMENSIONS, PHONE, click_pixel, number, search_for, visit
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.overview.stages import items

pytestmark = [pytest.mark.real, pytest.mark.browser]


def shown(page, selector):
    return page.locator("[data-panel]:visible").locator(selector)


@pytest.mark.parametrize(("basis", "pixel"), [("raw", 0), ("raw", 299), ("axes", 32)])
def test_a_view_holds_the_true_ends_and_histogram(page, real_run, basis, pixel):
    words, axes = real_run.get(items), real_run.get(axes_basis)
    values = (words.vectors if basis == "raw" else axes.transform(words.vectors))[:, pixel]
    visit(page, f"{DIMENSIONS}?basis={basis}&pixel={pixel}")
    for end, row in (("high", values.argmax()), ("low", values.argmin())):
        first = shown(page, f"[data-end={end}] li").first
        if is_explicit(words.labels[row]):  # what an axis holds varies by machine
            first.locator(".hidden-word").first.click()
        expect(first.locator("bdi").first).to_have_text(words.labels[row])
    titles = shown(page, ".histogram i").evaluate_all("bars => bars.map((bar) => bar.title)")
    counts = [int(title.split()[0].replace(",", "")) for title in titles]
    assert np.abs(counts - np.histogram(values, len(counts))[0]).max() <= 1


def test_moving_by_partner_map_menu_arrows_and_back(page, site):
    visit(page, DIMENSIONS)
    title = shown(page, ".pixel-title")
    expect(title).to_have_text("Dimension 105")
    partner = shown(page, ".partners li").first
    assert number(partner.locator(".value").inner_text()) == -0.43
    partner.locator("a").click()
    expect(title).to_have_text("Dimension 140")
    click_pixel(site, shown(page, ".shadow-picture"), 17)
    expect(title).to_have_text("Dimension 17")
    page.locator("select").select_option(index=299)
    page.get_by_label("Next pixel").click()
    expect(title).to_have_text("Dimension 0")
    page.go_back()
    expect(title).to_have_text("Dimension 299")
    page.get_by_role("radio", name="Readable axes").check()
    expect(title).to_contain_text("Axis")
    word = shown(page, ".ranking a:visible").first
    text = word.inner_text()
    word.click()
    expect(page.locator(".subject [data-basis=axes] .shadow-label")).to_have_text(text)


def test_an_end_hides_only_its_explicit_words(page):
    visit(page, f"{DIMENSIONS}?basis=raw&pixel=86")
    entries = shown(page, "[data-end=high] li:visible")
    expect(entries).to_have_count(10)
    expect(page.locator("option:checked")).to_contain_text("hidden)")
    assert not any(map(is_explicit, entries.all_inner_texts()))
    entries.locator(".hidden-word").first.click()
    assert sum(map(is_explicit, entries.all_inner_texts())) == 1


def test_a_page_shows_a_hidden_word_at_a_click(page):
    visit(page, "report/dimensions/86/")
    assert not is_explicit(page.locator("article").inner_text())
    page.locator(".hidden-word").first.click()
    assert is_explicit(page.locator("article").inner_text())


def test_the_atlas_leads_to_an_axis(page, site):
    visit(page, "report/axes/")
    click_pixel(site, page.locator(".atlas .shadow-picture").first, 40)
    expect(shown(page, ".pixel-title")).to_have_text(re.compile(r"Axis 40\b"))


def test_a_taggers_pixel_opens_the_tags_that_it_favours(page, site):
    visit(page, "report/pos/")
    click_pixel(site, page.locator("[data-basis=tagger] .shadow-picture").first, 17)
    expect(shown(page, ".pixel-title")).to_have_text("Tagger dimension 17")
    expect(shown(page, ".ranking").get_by_text("DT", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("query", "title"), [("dimension 179", "Dimension 179"), ("Axis  15", r"Axis 15(?!\d)")]
)
def test_a_search_leads_to_a_pixel_whose_words_are_on_the_first_screen(open_page, query, title):
    page = open_page(search=True, **(PHONE if "179" in query else {}))
    visit(page, DIMENSIONS)
    hit = search_for(page, query)
    expect(hit).to_contain_text(re.compile(title))
    hit.tap() if "179" in query else page.keyboard.press("Enter")
    expect(shown(page, ".pixel-title")).to_have_text(re.compile(title))
    for end in ("high", "low"):
        expect(shown(page, f"[data-end={end}] li").nth(2)).to_be_in_viewport(ratio=1)


def test_after_a_link_the_new_title_is_in_view_and_has_the_focus(open_page):
    page = open_page(**PHONE)
    visit(page, DIMENSIONS)
    shown(page, ".partners a").first.press("Enter")
    title = shown(page, ".pixel-title")
    expect(title).to_have_text("Dimension 140")
    expect(title).to_be_focused()
    assert 48 <= title.bounding_box()["y"] < 500  # below the header


@pytest.mark.parametrize("query", ["pixel=300", "basis=axes&pixel=x", "basis=other&pixel=3"])
def test_a_link_to_no_pixel_shows_no_other(page, query):
    visit(page, f"{DIMENSIONS}?{query}")
    expect(page.locator(".problem")).to_contain_text("no pixel")
    expect(page.locator(":is(.pixel-title, .ranking, .mark):visible")).to_have_count(0)
    page.locator("select").select_option(index=7)
    expect(shown(page, ".pixel-title")).to_contain_text(" 7")
    expect(page.locator(".problem")).to_be_hidden()
