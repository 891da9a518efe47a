"""The explorer's Words page."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import (
    PHONE,
    WORDS,
    bytes_served,
    click_pixel,
    hover_pixel,
    number,
    settle,
    tap_pixel,
    type_word,
    visit,
)
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.explore.study import with_commonest
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.overview.stages import embeddings, items
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.render import colours
from conceptual_shadows.space import Space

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
NOTE_TEXTS = """() => {
  const pen = CanvasRenderingContext2D.prototype, { fillText } = pen;
  window.written = [];
  pen.fillText = function (text, ...rest) {
    written.push(text);
    fillText.call(this, text, ...rest);
  };
}"""


@pytest.fixture(scope="module")
def published(real_run):
    return with_commonest(real_run.get(items), real_run.get(embeddings))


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


def test_every_word_can_be_looked_up(page, site, real_run, published):
    words = published.labels
    visit(page, WORDS)
    firsts = page.request.get("report/data/explore/index.json").json()["firstWords"]
    ordered = sorted(published.positions, key=str.lower)
    sample = words[::300] + firsts + [ordered[ordered.index(word) - 1] for word in firsts]
    sample += [word for word in words if not word.isascii()] + real_run.get(items).labels[::300]
    sample += filter(str.strip, real_run.get(embeddings).words[:300])
    sample = list(filter(str.strip, sample))
    rows = page.evaluate(
        """async ([script, words]) => {
          const { lookUp } = await import(script);
          return Promise.all(words.map(async (word) => (await lookUp(word))?.row));
        }""",
        [f"{site.url}report/assets/vocabulary.js", sample],
    )
    assert rows == [published.positions[word] for word in sample]


def test_a_first_word_needs_little_data(page, site):
    visit(page, WORDS)
    start = len(site.served)
    page.locator("[data-box=word] input").press_sequentially("serendipity")
    expect(page.get_by_role("option").first).to_have_text("serendipity")
    visit(page, f"{WORDS}?word=serendipity", idle=True)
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

    expect(difference.locator(".regions text:visible").first).to_be_visible()
    page.evaluate(NOTE_TEXTS)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save picture").click()
    assert download.value.suggested_filename == "shadow-king.png"
    picture = Image.open(download.value.path())
    assert picture.width > 2 * picture.height and len(picture.getcolors(1 << 16)) > 100
    on_screen = ".comparison-title span, .shadow-note div, .side .value, .subject .wide text"
    texts, written = page.locator(on_screen).all_text_contents(), page.evaluate("written")
    assert len(texts) > 17 and set(texts) <= set(written)
    assert any(text.startswith("standard deviations") for text in written)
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


def test_a_missing_word_stays_in_its_box_beside_the_reason_and_near_spellings(page):
    visit(page, f"{WORDS}?word=Obamma")
    expect(page.locator(".subject")).to_be_hidden()
    page.locator("[data-box=word] .problem").get_by_role("button", name="Obama", exact=True).click()
    expect(page.locator(".subject .shadow-label")).to_have_text("Obama")
    type_word(page, "qeen - cats", "with")
    box = page.locator("[data-box=with]")
    expect(box.locator(".problem")).to_contain_text("of the model's commonest")
    expect(box.locator("input")).to_have_value("qeen - cats")
    expect(nearest(page)).to_have_count(10)  # a later redraw leaves the message
    expect(box.get_by_role("button").first).to_have_text("queen")
    box.get_by_role("button").first.click()
    expect(page.locator(".comparison")).to_contain_text("Obama − (queen - cats)")
    expect(box.locator("input")).to_have_value("")


def test_sums_have_pythons_nearest_words(page, published):
    space = Space(Settings())
    visit(page, WORDS)
    for typed in ("king - man + woman", "Paris−France+Italy", "- man + letter + e-mail", "cats"):
        type_word(page, typed)
        true = [near for near in space.nearest(typed, 50) if near.label in published.positions]
        expect(nearest(page).first).to_have_text(true[0].label)
        settle(page)
        cosines = list(map(number, page.locator(".nearest .value").all_inner_texts()))
        assert cosines == pytest.approx([near.cosine for near in true[:10]], abs=0.008)
        assert set(nearest(page).all_inner_texts()) <= {near.label for near in true[:12]}
    assert space.nearest("king - man + woman")[0].label == "queen"
    page.go_back()
    expect(page.locator(".subject .shadow-label")).to_have_text("- man + letter + e-mail")


def test_a_ninth_comparison_keeps_the_first_and_removing_keeps_the_focus(page):
    others = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    visit(page, f"{WORDS}?word=she&with={'&with='.join(others)}")
    type_word(page, "nine", "with")
    expect(page.locator(".comparison")).to_have_count(9)
    expect(nearest(page)).to_have_count(10)
    settle(page)
    page.get_by_role("button", name="Remove one").press("Enter")
    expect(page.get_by_role("button", name="Remove two")).to_be_focused()
    page.get_by_role("button", name="Remove nine").press("Enter")
    expect(page.locator(".comparison")).to_have_count(7)
    expect(page.locator("[data-words] :focus")).to_have_count(1)


def test_on_a_phone_taps_read_links_show_the_title_and_back_undoes(open_page, site):
    page = open_page(**PHONE)
    visit(page, WORDS)
    title, tip = page.locator(".subject .shadow-label"), page.locator(".pixel-tip")
    nearest(page).last.evaluate("link => link.scrollIntoView({block: 'center'})")
    nearest(page).first.tap()
    expect(title).to_have_text("adequate")
    expect(title).to_be_focused()
    assert 48 <= title.bounding_box()["y"] < 500
    expect(nearest(page)).to_have_count(10)
    before = nearest(page).all_inner_texts()
    page.get_by_label("Invert", exact=True).check()
    x, y = tap_pixel(site, subject(page), 105)
    expect(tip).to_contain_text("Dimension 105")
    page.touchscreen.tap(x + 3, y + 2)
    tip.get_by_role("button", name="invert").tap()
    expect(page.locator(".status").first).to_have_text("Edits: invert 105.")
    page.go_back()
    expect(title).to_have_text("adequate")
    expect(nearest(page)).to_have_text(before)
    visit(page, "report/layout/")
    page.go_back()
    expect(nearest(page)).to_have_text(before)


def test_explicit_words_stay_folded(page):
    visit(page, WORDS)
    page.locator("[data-box=word] input").fill("por")
    fold = page.get_by_role("option", name="sexual words or slurs")
    expect(fold).to_be_visible()
    assert not any(map(is_explicit, page.get_by_role("option").all_inner_texts()[:-1]))
    fold.click()
    page.get_by_role("option", name="porn", exact=True).click()
    expect(page.locator(".nearest .hidden-word").first).to_be_visible()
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
    expect(page.locator(".problem")).to_contain_text("“zero-999” does not fit")
    expect(page.locator(".comparison")).to_have_count(1)


def test_a_lost_connection_is_reported_and_the_next_try_works(browser, site):
    with browser.new_page(base_url=site.url) as page:
        visit(page, f"{WORDS}?word=garlic")
        page.route("**/vectors/100.bin", lambda route: route.abort(), times=1)
        page.get_by_role("button", name="Find the nearest words").click()
        expect(page.locator(".problem")).to_contain_text("Check your connection")
        page.get_by_role("button", name="Find the nearest words").click()
        expect(nearest(page)).to_have_count(10)


def test_the_nearest_word_matches_pythons_after_500_random_edits(page, site, real_run, published):
    words, axes = published, real_run.get(axes_basis)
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
