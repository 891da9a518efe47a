"""Editing a token's pixels in the case studies and the worked mistakes."""

import base64
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import PHONE, click_pixel, number, tap_pixel, visit
from conceptual_shadows.features.pos.occlusion import occlude
from conceptual_shadows.features.pos.stages import tagger

pytestmark = [pytest.mark.real, pytest.mark.browser]


@pytest.fixture
def head(real_run):
    return real_run.get(tagger).head


def vector_of(figure):
    return np.frombuffer(base64.b64decode(figure.get_attribute("data-vector")), "<f4").copy()


def assert_shows(figure, head, vector):
    true = dict(zip(head.labels, head.probabilities(vector), strict=True))
    expect(figure).to_have_attribute("aria-busy", "false")
    rows = [text.split() for text in figure.locator(".bars li").all_inner_texts()]
    assert rows[0][0] == max(true, key=true.get)
    for tag, percentage in rows:
        assert number(percentage) / 100 == pytest.approx(true[tag], abs=1e-3)


@pytest.mark.parametrize("section", ["cases", "errors"])
def test_probabilities_match_pythons_after_every_click(page, open_page, site, head, section):
    files = sorted((site.folder / "report" / section).rglob("index.html"))
    file = next(file for file in files if "data-playground" in file.read_text())
    visit(page, f"{file.parent.relative_to(site.folder)}/")
    figure = page.locator("[data-playground]:visible").last
    vector, rng = vector_of(figure), np.random.default_rng(0)
    for pixel in np.argsort(-np.abs(vector))[:8].tolist():
        tool = rng.choice(["Invert", "Zero"])
        figure.get_by_label(tool, exact=True).check()
        click_pixel(site, figure.locator(".shadow-picture"), pixel)
        vector[pixel] *= -1 if tool == "Invert" else 0
        expect(figure.locator(".status")).to_contain_text(f"{tool.lower()} {pixel})")
        assert_shows(figure, head, vector)

    friend = open_page()
    visit(friend, page.url)
    shared = friend.locator("[data-playground]:visible").last
    expect(shared).to_be_in_viewport()
    assert_shows(shared, head, vector)
    shared.get_by_role("button", name="Reset").click()
    assert_shows(shared, head, vector_of(shared))


def test_two_inversions_mend_garlic_and_a_second_click_undoes_one(page, site):
    visit(page, "report/cases/")
    figure = page.locator("[data-playground]", has_text="garlic").filter(has_text="JJ misses").first
    for pixel in (27, 59):
        click_pixel(site, figure.locator(".shadow-picture"), pixel)
    expect(figure.locator(".bars li").first).to_contain_text("NN")
    assert number(figure.locator(".expected .value").inner_text()) == pytest.approx(65, abs=0.6)
    click_pixel(site, figure.locator(".shadow-picture"), 27)
    expect(figure.locator(".mark.edited")).to_have_count(1)


def test_the_named_pixels_are_marked_applied_and_opened(page, head):
    visit(page, "report/cases/")
    figure = page.locator("[data-playground]", has_text="garlic").filter(has_text="JJ misses").first
    marks = figure.locator(".mark:not(.dashed)").evaluate_all("m => m.map(m => +m.dataset.number)")
    assert sorted(marks) == [27, 59]
    figure.get_by_role("button", name=re.compile("Invert pixels (27 and 59|59 and 27)")).click()
    vector = vector_of(figure)
    vector[marks] *= -1
    assert_shows(figure, head, vector)
    page.go_back()
    expect(figure.locator(".bars li").first).to_contain_text("JJ")
    visit(page, "report/cases/")
    copying = page.locator("[data-contrast]:visible").first
    copying.get_by_role("button", name="from the contrast").click()
    expect(copying.locator(".bars li").first).to_have_class("expected")
    figure.get_by_role("link", name="59").first.click()
    expect(page.locator(".pixel-title:visible")).to_have_text("Tagger dimension 59")


def test_tapping_reads_a_pixel_and_only_the_tooltips_button_edits(open_page, site):
    page = open_page(**PHONE)
    visit(page, "report/cases/")
    figure, tip = page.locator("[data-playground]:visible").first, page.locator(".pixel-tip")
    x, y = tap_pixel(site, figure.locator(".shadow-picture"), 27)
    expect(tip).to_contain_text(re.compile("dimension 27 .*favours"))
    page.touchscreen.tap(x + 3, y - 3)
    tip.get_by_role("button", name="invert").tap()
    expect(figure.locator(".status")).to_contain_text("(invert 27)")
    tap_pixel(site, figure.locator(".shadow-picture"), 27)
    tip.get_by_role("link").tap()
    expect(page.locator(".pixel-title:visible")).to_have_text("Tagger dimension 27")


def test_the_occlusion_plays_to_pythons_survivors(page, head):
    page.clock.install()
    visit(page, "report/cases/")
    figure = page.locator("[data-playground]:visible").first
    vector = vector_of(figure)
    kept = occlude(vector, head)
    figure.get_by_role("button", name="Play occlusion").click()
    page.clock.run_for(10_000)
    expect(figure.locator(".status")).to_contain_text(f"{kept.sum()} of 96 pixels left")
    assert_shows(figure, head, vector * kept)
    figure.get_by_role("slider").press("ArrowLeft")
    page.reload()
    expect(figure.locator(".status")).to_contain_text(f"{kept.sum() + 1} of 96 pixels left")
