"""The explorer on a small table of texts, against its own vectors."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import DIMENSIONS, WORDS, number, settle, visit
from browser.hosting import host
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.pipeline.stages import Run
from made_up_texts import BOTH, settings_for, tickets

pytestmark = pytest.mark.browser

ODD = {
    10: "Die Kreditkarte liegt in der Straße am CAFÉ",
    20: "我的电池很快就没电了",
    30: "<img src=x onerror=alert(1)> costs (a+b)*2 & more",
    40: "some long preface " * 200 + "zebra at the end",
    50: "where is the allocation",
    60: "where is the cat",
    70: "this shit is broken",
    1400: "ΟΔΟΣ Καλημέρα",
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """The site, the vectors by row from 0, and the axes."""
    project, frame = tmp_path_factory.mktemp("texts"), tickets(filler=2200, width=48)
    frame.loc[[3, 5], "text"] = ["", frame.text[4]]
    frame.loc[list(ODD), "text"] = list(ODD.values())
    frame["embedding"] += 0.5
    axes = Run(settings_for(project, frame, publish=BOTH)).get(axes_basis)
    settings = 'texts.file = "tickets.parquet"\npublish = {vectors = true, texts = true}'
    (project / "shadows.toml").write_text(settings)
    with host(project / "site") as site:
        site.build(project, "--only", "explore,columns,fixes")
        yield site, np.stack(frame.embedding), axes


def search(page, typed):
    page.get_by_role("searchbox", name="Words in a text").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator(".found")).to_contain_text(f"“{typed}”")
    settle(page)
    return page.locator(".matches li")


def test_the_first_view_is_whole_and_light(table, open_page):
    site, page = table[0], open_page(table[0])
    since = len(site.served)
    visit(page, WORDS)
    expect(page.locator(".nearest li")).to_have_count(10)
    expect(page.locator(".pair canvas:visible")).to_have_count(3)
    for kind in ("texts", "vectors"):
        assert 1 <= sum(f"/explore/{kind}/" in path for path, _ in site.served[since:]) <= 2
    assert len(list((site.folder / "report/data/explore/texts").iterdir())) > 2


def test_any_word_finds_its_text(table, open_page):
    page = open_page(table[0])
    visit(page, WORDS)
    typed = {"karte": 10, "strasse cafe": 10, "电池": 20, "(a+b)*2": 30, "οδος καλημερα": 1400}
    for words, row in typed.items():
        assert search(page, words).locator(".open").all_text_contents() == [ODD[row]]
    expect(search(page, "zebra")).to_contain_text("zebra at the end")
    assert search(page, "cat").locator(".open").all_text_contents() == [ODD[60], ODD[50]]
    expect(search(page, "broken")).to_contain_text("this (hidden) is broken")
    expect(search(page, "nowhere")).to_have_count(0)
    search(page, "onerror").locator(".open").click()
    expect(page.locator(".card .quoted")).to_have_text(f"Row 31 {ODD[30]}")


def test_nearest_texts_are_the_tables(table, open_page):
    site, vectors, _ = table
    page = open_page(site)
    visit(page, f"{WORDS}?text=21")
    cosines = unit_rows(vectors) @ unit_rows(vectors[20])
    cosines[[3, 5, 20]] = -1
    links = page.locator(".nearest .open").evaluate_all("all => all.map(a => a.search)")
    rows = [int(link.removeprefix("?text=")) - 1 for link in links]
    assert cosines[rows] == pytest.approx(np.sort(cosines)[:-11:-1], abs=0.005)
    page.locator(".nearest .open").first.click()
    expect(page.locator(".card .quoted small")).to_have_text(f"Row {rows[0] + 1}")
    page.go_back()
    expect(page.locator(".card .quoted")).to_contain_text(ODD[20])


@pytest.mark.parametrize(("word", "row"), [("karte", 10), ("Καλημέρα", 1400)])
def test_shares_add_up_to_the_cosine(table, open_page, word, row):
    site, vectors, axes = table
    page = open_page(site)
    visit(page, f"{WORDS}?text=21")
    search(page, word).locator(".why").click()
    expect(page.locator(".pair .quoted").last).to_contain_text(ODD[row])
    expect(page.locator(".pair .pixel-title")).to_be_focused()
    pair = vectors[[20, row]]
    lengths = np.linalg.norm(pair, axis=1).prod()
    shares, cosine = axes.turned(pair).prod(axis=0) / lengths, pair[0] @ pair[1] / lengths
    shown = list(map(number, page.locator(".shares .value").all_text_contents()))
    total = number(page.locator(".total .cosine").text_content())
    assert sum(shown) == pytest.approx(total, abs=1e-9) and abs(total - cosine) < 0.005
    named = list(map(int, page.locator(".shares b").all_text_contents()))
    expected = [*shares[named], np.delete(shares, named).sum(), cosine - shares.sum()]
    assert shown == pytest.approx(expected, abs=0.005) and named[0] == np.abs(shares).argmax()


@pytest.mark.parametrize(
    ("query", "part"), [("text=4", ".card"), ("text=x", ".card"), ("text=21&with=9999", ".pair")]
)
def test_a_link_to_no_text_shows_no_other(table, open_page, query, part):
    page = open_page(table[0])
    visit(page, f"{WORDS}?{query}")
    expect(page.locator(".problem")).to_contain_text("has no row")
    expect(page.locator(f"[data-texts] {part}")).to_be_hidden()
    expect(search(page, "电池")).to_have_count(1)


def test_an_axis_leads_to_its_top_text(table, open_page):
    page = open_page(table[0])
    visit(page, f"{DIMENSIONS}?basis=axes&pixel=0")
    link = page.locator("[data-panel=axes] [data-end=high] a").first
    text = link.text_content()
    link.click()
    expect(page.locator(".matches .open").first).to_have_text(text)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_phone_and_are_accessible(table, open_page, request, scheme):
    page = open_page(table[0], viewport={"width": 360, "height": 700}, color_scheme=scheme)
    pages = [f"report/{name}/" for name in ("columns", "columns/1", "fixes")]
    for address in (f"{WORDS}?word=loan", *pages):
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        page.add_script_tag(path=request.config.rootpath / "node_modules/axe-core/axe.min.js")
        found = page.evaluate("axe.run('article', {runOnly: ['wcag2a', 'wcag2aa']})")["violations"]
        assert not found, json.dumps(found)[:1500]
