"""What every shadow does."""

import re

import pytest
from playwright.sync_api import expect

from browser.driving import (
    DIMENSIONS,
    PHONE,
    WORDS,
    click_pixel,
    hover_pixel,
    number,
    position,
    tap_pixel,
    visit,
)
from conceptual_shadows.features.overview.stages import embeddings

pytestmark = [pytest.mark.real, pytest.mark.browser]


def gallery(page):
    visit(page, "report/layout/")
    return page.locator("figure.shadows").first.locator(".shadow-picture")


def test_hovering_describes_a_pixel_and_marks_it_in_the_other_shadows(page, site, real_run):
    pictures = gallery(page)
    hover_pixel(site, pictures.first, 105)
    tip = page.locator(".pixel-tip")
    expect(tip).to_contain_text(re.compile(r"Dimension 105 −2\.49.*high: .*25th.*low: \w+"))
    expect(page.locator(".mark.cursor")).to_have_count(pictures.count())
    hi = page.locator(".shadow", has=page.get_by_text("hi", exact=True))
    true = real_run.get(embeddings)["hi"][105]
    assert number(hi.locator(".pixel-value").inner_text()) == pytest.approx(true, abs=0.006)
    mark, box = hi.locator(".cursor").bounding_box(), hi.locator("img").bounding_box()
    middle = position(site, hi.locator(".shadow-picture"), 105)
    assert mark["x"] + mark["width"] / 2 - box["x"] == pytest.approx(middle["x"], abs=1)
    assert mark["y"] + mark["height"] / 2 - box["y"] == pytest.approx(middle["y"], abs=1)

    hover_pixel(site, pictures.first, 86)
    expect(tip).to_contain_text("hidden)")
    page.locator("h1").hover()
    expect(tip).to_be_hidden()
    expect(page.locator(".mark.cursor")).to_have_count(0)


def test_a_click_opens_the_dimension_without_a_new_page_load(page, site):
    pictures = gallery(page)
    page.wait_for_load_state("networkidle")  # the theme needs its site map
    page.evaluate("window.sameDocument = true")
    click_pixel(site, pictures.first, 140)
    expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 140")
    assert page.evaluate("window.sameDocument")
    page.go_back()
    hover_pixel(site, page.locator("[data-basis=barcode] .shadow-picture"), 17)
    expect(page.locator(".pixel-tip")).to_contain_text(re.compile(r"Dimension 1[678] .*high"))


def test_the_keyboard_reaches_and_opens_pixels(page):
    pictures = gallery(page)
    pictures.nth(1).focus()
    page.keyboard.press("Shift+Tab")
    title = page.locator(".pixel-tip b")
    expect(title).to_have_text("Dimension 105")
    for key in ("ArrowUp", "ArrowUp", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    expect(title).not_to_have_text("Dimension 105")
    page.keyboard.press("Enter")
    expect(page.locator(".pixel-title:visible")).to_have_text(re.compile(r"Dimension (?!105)\d+"))
    expect(page.locator(".pixel-title:visible")).to_be_focused()


@pytest.mark.parametrize("second", ["near the first", "on the tooltip"])
def test_one_tap_describes_a_pixel_and_a_second_opens_it(open_page, site, second):
    page = open_page(**PHONE)
    picture = gallery(page).nth(1)
    tap_pixel(site, picture, 200)
    x, y = tap_pixel(site, picture, 9)
    tip = page.locator(".pixel-tip")
    expect(tip).to_contain_text(re.compile("Dimension 9 .*high"))
    expect(tip).to_be_in_viewport(ratio=1)
    if second == "on the tooltip":
        tip.tap()
    else:
        inward = 1 if x < picture.bounding_box()["x"] + 20 else -1
        page.touchscreen.tap(x + 7 * inward, y + 1)
    expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 9")
    expect(page.locator(".pixel-title:visible")).to_be_in_viewport(ratio=1)
    expect(tip).to_be_hidden()


def test_a_tooltip_does_not_scroll_the_page(open_page, site):
    page = open_page(**PHONE)
    for address in ("./", "report/axes/"):
        visit(page, address)
        atlas = page.locator(".shadow-picture[tabindex]").first
        for top in (70, 560):
            page.evaluate("y => scrollBy(0, y)", atlas.bounding_box()["y"] - top)
            before = atlas.bounding_box()
            page.touchscreen.tap(before["x"] + top / 7, before["y"] + 20)
            expect(page.locator(".pixel-tip .high")).to_be_in_viewport(ratio=1)
            assert atlas.bounding_box() == before
            page.keyboard.press("Escape")


@pytest.mark.parametrize(
    ("address", "lost"),
    [
        ("report/layout/", "layouts/raw.json"),
        ("report/layout/", "raw/pixels.json"),
        ("report/cases/", "heads/*.bin"),
        ("report/cases/", "playground.js"),
        (DIMENSIONS, "raw/3.json"),
        (WORDS, "explore/index.json"),
    ],
)
def test_data_that_fails_to_load_says_so(browser, site, address, lost):
    with browser.new_page(base_url=site.url) as page:
        page.route(f"**/{lost}", lambda route: route.abort())
        page.goto(address)
        if "layout" in address:
            page.locator(".shadow-picture[tabindex]").first.hover()
        elif "heads" in lost:
            page.locator("[data-edits]:visible").first.click()
        expect(page.locator(".problem:visible").first).to_contain_text("Check your connection")


@pytest.mark.parametrize("address", ["report/layout/", WORDS, "report/cases/"])
@pytest.mark.parametrize("how", ["without scripts", "in print"])
def test_pictures_show(open_page, address, how):
    page = open_page(java_script_enabled=how == "in print")
    page.emulate_media(media="print" if how == "in print" else "screen")
    page.goto(address)
    size = "document.querySelector('.shadow-picture :is(img, canvas)').getBoundingClientRect()"
    box = page.evaluate(f"{size}.toJSON()")
    assert box["width"] > 80 and box["height"] > 60
    expect(page.locator(".widget button:visible")).to_have_count(0)
