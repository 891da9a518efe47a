"""The text convolution's spans and dreams."""

import re

import pytest
from playwright.sync_api import expect

from browser.driving import PHONE, settle, visit

pytestmark = [pytest.mark.real, pytest.mark.browser]

PREDICTIONS, DREAMS = "report/cnn/predictions/", "report/cnn/dreams/"


def span_and_tip(page, number=1, text=0):
    prediction = page.locator(".prediction:visible").nth(text)
    return prediction.locator(".span.listed").nth(number), page.locator(".kernel-tip")


def expect_kernel(span, tip):
    number = span.get_attribute("href").rpartition("-")[2]
    expect(tip.locator("strong")).to_have_text(f"Kernel {number}")
    expect(tip.locator(".shadow img")).to_have_count(3)
    expect(tip).to_be_in_viewport(ratio=1)


def test_hovering_a_span_shows_its_kernel_and_its_words(page):
    visit(page, PREDICTIONS)
    span, tip = span_and_tip(page)
    span.hover()
    expect_kernel(span, tip)
    lit = "".join(page.locator(".lit").all_inner_texts())
    assert lit.replace(" ", "") == span.locator("bdi").inner_text().replace(" ", "")
    page.locator("h1").hover()
    expect(tip).to_be_hidden()


def test_the_keyboard_reaches_spans(page):
    visit(page, PREDICTIONS)
    span_and_tip(page, 0)[0].focus()
    page.keyboard.press("Tab")
    span, tip = span_and_tip(page, 1)
    expect_kernel(span, tip)
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()


def test_a_tap_keeps_one_kernel_and_its_address_can_be_shared(open_page):
    page = open_page(**PHONE)
    visit(page, PREDICTIONS)
    span_and_tip(page, text=1)[0].tap()
    span, tip = span_and_tip(page)
    span.tap()
    expect_kernel(span, tip)
    expect(page.locator(".kernel-tip .kernel-card")).to_have_count(1)
    other = open_page()
    visit(other, page.url)
    expect_kernel(*span_and_tip(other))
    span.tap()
    expect(tip).to_be_hidden()
    assert "span=" not in page.url


@pytest.mark.parametrize("entry", ["cnn/kernels/#kernel-", "#kernel-"])
def test_a_kernel_opens_in_sight_and_links_to_its_entry(open_page, entry):
    page = open_page(**PHONE)
    visit(page, PREDICTIONS)
    cards = page.locator(f".kernel-card:{'has(a)' if 'cnn' in entry else 'not(:has(a))'}")
    kernel = cards.first.get_attribute("id")
    span = page.locator(f"[data-card='#{kernel}']:visible").first
    span.evaluate("span => span.scrollIntoView({block: 'end'})")
    span.tap()
    expect_kernel(span, page.locator(".kernel-tip"))
    page.locator(".kernel-tip").tap()
    expect(page).to_have_url(re.compile(entry.removesuffix("kernel-") + f"{kernel}$"))
    expect(page.locator(f"#{kernel}")).to_be_in_viewport()
    expect(page.locator(".kernel-tip")).to_be_hidden()


def test_a_dreams_next_button_stays_under_the_finger(open_page):
    page = open_page(**PHONE)
    visit(page, DREAMS)
    for dream in page.locator(".dream").all():
        button = dream.get_by_role("button", name="Next")
        button.evaluate("button => button.scrollIntoView({block: 'center'})")
        box = button.bounding_box()
        for step in range(1, min(5, dream.locator("tbody tr").count())):
            page.touchscreen.tap(box["x"] + 10 + 3 * step, box["y"] + 12)
            expect(dream.get_by_role("slider")).to_have_value(str(step))
            settle(page)
            assert button.bounding_box() == box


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
