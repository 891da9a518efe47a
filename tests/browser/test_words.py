"""The explorer's Words page."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import (
    WORDS,
    bytes_served,
    click_pixel,
    hover_pixel,
    number,
    type_word,
    visit,
)
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.render import colours

pytestmark = [pytest.mark.real, pytest.mark.browser]

NEAREST_AFTER_EDITS = """async ([script, jobs]) => {
  const { edited, loadSearch, vectorOf } = await import(script);
  const search = await loadSearch(() => {});
  const found = [];
  for (const [row, edits] of jobs) {
    found.push(search(await edited(await vectorOf(row), edits), row));
  }
  return found.map((list) => list[0].word);
}"""


def subject(page):
    return page.locator(".subject .shadow-picture")


def nearest(page):
    return page.locator(".nearest li a")


def test_a_reader_turns_sufficient_into_enough_and_shares_it(page, open_page, site):
    visit(page, WORDS)
    expect(nearest(page).first).to_have_text("adequate")
    click_pixel(site, subject(page), 105)
    expect(page.locator(".status").first).to_contain_text("swap with 105")
    click_pixel(site, subject(page), 140)
    expect(nearest(page).first).to_have_text("enough")

    friend = open_page()
    visit(friend, page.url)
    expect(friend.locator(".subject .mark.edited")).to_have_count(2)
    friend.get_by_role("button", name="Find the nearest words").click()
    expect(nearest(friend).first).to_have_text("enough")
    friend.get_by_role("button", name="Undo").click()
    expect(nearest(friend).first).to_have_text("adequate")
    friend.get_by_role("link", name="swap the register pixels").click()
    expect(nearest(friend).first).to_have_text("enough")


def test_completion_works_by_keyboard_and_by_click(page):
    visit(page, WORDS)
    label, box = page.locator(".subject .shadow-label"), page.locator("[data-box=word] input")
    box.press_sequentially("Garl")
    expect(page.get_by_role("option").first).to_have_text("garlic")
    box.press("ArrowDown")
    box.press("Enter")
    expect(label).to_have_text("garlic")
    box.fill("violi")
    page.get_by_role("option", name="violinist").click()
    expect(label).to_have_text("violinist")
    type_word(page, " PENGUIN ")
    expect(label).to_have_text("penguin")
    type_word(page, "garlik")
    expect(page.locator(".problem")).to_contain_text(re.compile("“garlik” is not .* Try garlic"))
    page.go_back()
    expect(label).to_have_text("violinist")


def test_every_word_can_be_looked_up(page, site, real_run):
    words = real_run.get(items).labels
    visit(page, WORDS)
    firsts = page.request.get("report/data/explore/index.json").json()["firstWords"]
    ordered = sorted(words)
    sample = words[::300] + firsts + [ordered[ordered.index(word) - 1] for word in firsts]
    rows = page.evaluate(
        """async ([script, words]) => {
          const { lookUp } = await import(script);
          return Promise.all(words.map(async (word) => (await lookUp(word))?.row));
        }""",
        [f"{site.url}report/assets/vocabulary.js", sample],
    )
    assert [words[row] for row in rows] == sample


def test_a_first_word_needs_little_data(page, site):
    visit(page, WORDS)
    start = len(site.served)
    page.locator("[data-box=word] input").press_sequentially("serendipity")
    expect(page.get_by_role("option").first).to_have_text("serendipity")
    visit(page, f"{WORDS}?word=serendipity")
    expect(page.locator(".subject .shadow-label")).to_have_text("serendipity")
    scripts = sum(size for path, size in site.served[start:] if "/data/" not in path)
    assert bytes_served(site, start) - scripts < 500_000


def test_the_drawn_picture_is_pythons(page, real_run):
    visit(page, f"{WORDS}?word=garlic")
    url = page.locator(".subject canvas").evaluate("canvas => canvas.toDataURL()")
    drawn = np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))), int)
    raw = real_run.get(dimension_map)
    levels = colours.levels(raw.layout.picture(real_run.get(embeddings)["garlic"]), raw.scale)
    assert np.abs(drawn[..., :3] - colours.palette("signed")[levels]).max() <= 8


def test_comparing_in_both_bases_and_saving_the_picture(page, site, real_run):
    table, readable = real_run.get(embeddings), real_run.get(axes_basis)
    visit(page, f"{WORDS}?word=king")
    type_word(page, "queen", "with")
    difference = page.locator(".comparison .shadow").last
    expect(difference.locator(".shadow-label")).to_have_text("king − queen")
    hover_pixel(site, difference.locator(".shadow-picture"), 7)
    shown = number(page.locator(".pixel-tip .value").inner_text())
    assert shown == pytest.approx((table["king"] - table["queen"])[7], abs=0.02)

    page.get_by_label("Readable axes").last.check()
    expect(difference).to_have_attribute("data-basis", "axes")
    king, queen = readable.transform(np.stack([table["king"], table["queen"]]))
    (axis,) = readable.strongest(king, 1)
    hover_pixel(site, subject(page), axis)
    expect(page.locator(".pixel-tip .name")).to_have_text(readable.names[axis])
    shown = number(difference.locator(".pixel-value").inner_text())
    assert shown == pytest.approx((king - queen)[axis], abs=0.08)
    assert page.url.endswith("?word=king&with=queen&basis=axes")

    with page.expect_download() as download:
        page.get_by_role("button", name="Save picture").click()
    assert download.value.suggested_filename == "shadow-king.png"
    picture = Image.open(download.value.path())
    assert picture.width > 2 * picture.height and len(picture.getcolors(1 << 16)) > 100
    page.get_by_role("button", name="Remove queen").click()
    expect(page.locator(".comparisons")).to_be_hidden()


def test_zeroing_inverting_resetting_and_opening(page, site):
    visit(page, f"{WORDS}?word=elucidate")
    value = page.locator(".pixel-tip .value")
    page.get_by_label("Invert", exact=True).check()
    click_pixel(site, subject(page), 105)
    expect(value).to_have_text(re.compile(r"\+2\.[45]"))
    page.get_by_label("Zero", exact=True).check()
    click_pixel(site, subject(page), 105)
    expect(value).to_have_text("0.00")
    page.get_by_role("button", name="Reset").click()
    expect(page).to_have_url(re.compile(r"\?word=elucidate$"))
    page.get_by_label("Open", exact=True).check()
    click_pixel(site, subject(page), 105)
    expect(page.locator(".pixel-title:visible")).to_have_text("Dimension 105")


def test_explicit_words_stay_folded(page):
    visit(page, WORDS)
    page.locator("[data-box=word] input").fill("por")
    fold = page.get_by_role("option", name="sexual words or slurs")
    expect(fold).to_be_visible()
    assert not any(map(is_explicit, page.get_by_role("option").all_inner_texts()[:-1]))
    fold.click()
    page.get_by_role("option", name="porn", exact=True).click()
    expect(page.locator(".nearest li")).to_have_count(10)
    assert not any(map(is_explicit, nearest(page).all_inner_texts()))
    buttons = page.locator(".nearest .hidden-word")
    count = buttons.count()
    buttons.first.click()
    expect(buttons).to_have_count(count - 1)
    assert sum(map(is_explicit, nearest(page).all_inner_texts())) == 1


def test_a_mistyped_link_still_shows_what_it_can(page):
    visit(page, f"{WORDS}?word=hi&with=qqzz&with=hello&basis=x&edits=zero-999_swap-1_invert-3_")
    expect(page.locator(".status").first).to_have_text("Edits: invert 3.")
    expect(page.locator(".problem")).to_contain_text("“qqzz” is not among")
    expect(page.locator(".comparison")).to_have_count(1)


def test_a_lost_connection_is_reported_and_the_next_try_works(browser, site):
    with browser.new_page(base_url=site.url) as page:
        visit(page, f"{WORDS}?word=garlic")
        page.route("**/vectors/100.bin", lambda route: route.abort(), times=1)
        page.get_by_role("button", name="Find the nearest words").click()
        expect(page.locator(".problem")).to_contain_text("Check your connection")
        page.get_by_role("button", name="Find the nearest words").click()
        expect(nearest(page)).to_have_count(10)


def test_the_nearest_word_matches_pythons_after_500_random_edits(page, site, real_run):
    words, axes = real_run.get(items), real_run.get(axes_basis)
    rng, mixing = np.random.default_rng(0), np.linalg.pinv(axes.unmixing)
    rows, jobs, queries = rng.choice(len(words.labels), 500), [], []
    for row in rows.tolist():
        vector, edits = words.vectors[row], []
        for tool in rng.choice(["swap", "invert", "zero"], rng.integers(1, 4)).tolist():
            on_axes = bool(rng.integers(2))
            before = axes.transform(vector) if on_axes else vector
            weights = before.astype(float) ** 2  # readers click the pixels that they can see
            pixels = rng.choice(300, 1 + (tool == "swap"), False, weights / weights.sum())
            after = before.copy()
            after[pixels] = before[pixels[::-1]] * {"swap": 1, "invert": -1, "zero": 0}[tool]
            vector = vector + mixing @ (after - before) if on_axes else after
            edits.append({"tool": tool, "pixels": pixels.tolist(), "onAxes": on_axes})
        jobs.append([row, edits])
        queries.append(vector)
    cosines = np.array(queries) @ words.vectors.T / np.linalg.norm(words.vectors, axis=1)
    cosines[range(500), rows] = -np.inf
    visit(page, WORDS)
    found = page.evaluate(NEAREST_AFTER_EDITS, [f"{site.url}report/assets/vectors.js", jobs])
    matches = sum(words.labels[b] == f for b, f in zip(cosines.argmax(axis=1), found, strict=True))
    print(f"{matches} of 500 match")
    assert matches >= 490
