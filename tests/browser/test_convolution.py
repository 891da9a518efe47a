"""The text convolution's spans and dreams."""

import pytest
from playwright.sync_api import expect

from browser.driving import visit

pytestmark = [pytest.mark.real, pytest.mark.browser]

PREDICTIONS, DREAMS = "report/cnn/predictions/", "report/cnn/dreams/"


def open_predictions(page):
    visit(page, PREDICTIONS)
    expect(page.locator(".kernel-tip:not([role=status])")).to_have_count(0)


def span_and_tip(page, number=1, text=0):
    prediction = page.locator(".prediction:visible").nth(text)
    return prediction.locator(".span.listed").nth(number), prediction.locator(".kernel-tip")


def expect_kernel(span, tip):
    number = span.get_attribute("href").rpartition("-")[2]
    expect(tip.locator("strong")).to_have_text(f"Kernel {number}")
    expect(tip.locator(".shadow img")).to_have_count(3)


def test_hovering_a_span_shows_its_kernel_and_its_words(page):
    open_predictions(page)
    span, tip = span_and_tip(page)
    span.hover()
    expect_kernel(span, tip)
    lit = "".join(page.locator(".lit").all_inner_texts())
    assert lit.replace(" ", "") == span.locator("bdi").inner_text().replace(" ", "")
    page.locator("h1").hover()
    expect(tip).to_be_empty()


def test_the_keyboard_reaches_spans(page):
    open_predictions(page)
    span_and_tip(page, 0)[0].focus()
    page.keyboard.press("Tab")
    span, tip = span_and_tip(page, 1)
    expect_kernel(span, tip)
    page.keyboard.press("Escape")
    expect(tip).to_be_empty()


def test_a_tap_keeps_one_kernel_and_its_address_can_be_shared(open_page):
    page = open_page(has_touch=True, viewport={"width": 375, "height": 700})
    open_predictions(page)
    span_and_tip(page, text=1)[0].tap()
    span, tip = span_and_tip(page)
    span.tap()
    expect_kernel(span, tip)
    expect(page.locator(".kernel-tip .kernel-card")).to_have_count(1)
    other = open_page()
    visit(other, page.url)
    expect_kernel(*span_and_tip(other))
    span.tap()
    expect(tip).to_be_empty()
    assert "span=" not in page.url


def test_stepping_through_a_dream(open_page):
    page, other = open_page(), open_page()
    visit(page, DREAMS)
    dream = page.locator("#dream-1")
    texts = dream.locator("tbody td:nth-child(2)").all_inner_texts()
    stage = "#dream-1 .stage p:first-child"
    expect(page.locator(stage)).to_have_text(texts[0])
    expect(dream.get_by_role("button", name="Back")).to_be_disabled()
    dream.get_by_role("button", name="Next").click(click_count=2)
    expect(page.locator(stage)).to_have_text(texts[2])
    assert texts[2] != texts[0]
    visit(other, page.url)
    expect(other.locator(stage)).to_have_text(texts[2])
    dream.get_by_role("slider").press("End")
    expect(page.locator(stage)).to_have_text(texts[-1])
    visit(other, f"{DREAMS}?dream-1=999")
    expect(other.locator(stage)).to_have_text(texts[0])


def test_everything_shows_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto(PREDICTIONS)
    span_and_tip(page)[0].click()
    expect(page.locator(".kernel-card:target")).to_be_in_viewport()
    page.goto(DREAMS)
    expect(page.locator("#dream-1 tbody tr").last).to_be_visible()
    expect(page.locator("#dream-1 .controls")).to_be_hidden()
