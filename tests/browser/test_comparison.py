"""A report with a second embedding: its pages on a phone, and looking an item up."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import CUT_OFF, PHONE, WORDS, hover_pixel, type_word, visit
from browser.hosting import host
from conceptual_shadows.core.embeddings import Embeddings
from made_up import write_vectors
from made_up_texts import tickets
from made_up_topics import topical

pytestmark = pytest.mark.browser

ODD_WORDS = ["<b>bold</b>", "😀日本", "__proto__"]


def downloaded(site):
    text = (site.folder / "report/data/compare/moved.csv").read_text("utf-8-sig")
    return {item: rest for item, *rest in csv.reader(text.splitlines())}


def assert_neighbours(page, row):
    for shown, listed in zip(page.locator("[data-moved] ol").all(), row[:2], strict=True):
        expect(shown.locator("li")).to_have_text(listed.split(" | "))


def test_any_word_shows_its_neighbours_in_both(tmp_path, open_page):
    table = topical(filler=600)
    words, noise = [*ODD_WORDS, *table.words[3:]], np.random.default_rng(0).normal(size=(840, 24))
    write_vectors(tmp_path / "a.vec", Embeddings("a", words, table.table))
    write_vectors(tmp_path / "b.vec", Embeddings("b", words[:-1], (table.table + noise[::-1])[:-1]))
    (tmp_path / "shadows.toml").write_text(
        'embeddings = "a.vec"\ncompare.against = "b.vec"\npublish.vectors = true\n'
        f"concepts = [{{name = 'one', words = {words[60:120]}}}, {{words = {words[120:180]}}}]"
    )
    with host(tmp_path / "site") as site:
        site.build(tmp_path, "--only", "explore,compare,edit")
        page, rows = open_page(site, **PHONE), downloaded(site)
        visit(page, WORDS)
        for word in [*ODD_WORDS, "zz7"]:
            type_word(page, word)
            assert_neighbours(page, rows[word])
        type_word(page, words[-1])
        expect(page.locator(".moved-by")).to_contain_text("not among the items that were compared")
        for name in ("edit", "compare"):
            visit(page, f"report/{name}/")
            assert page.evaluate(CUT_OFF) == []
        page = open_page(site)
        visit(page, "report/compare/")
        hover_pixel(site, page.locator("[data-basis=axes-b] .shadow-picture").first, 2)
        expect(page.get_by_text("B’s axis 2").first).to_be_visible()


def test_a_text_shows_its_neighbours_in_both(tmp_path, open_page):
    frame = tickets(each=60, filler=200)
    frame.to_parquet(tmp_path / "tickets.parquet")
    np.save(tmp_path / "b.npy", np.stack(frame.embedding)[:, 4:])
    (tmp_path / "shadows.toml").write_text(
        'texts.file = "tickets.parquet"\ncompare.against = "b.npy"\n'
        "publish = {vectors = true, texts = true}"
    )
    with host(tmp_path / "site") as site:
        site.build(tmp_path, "--only", "explore,compare")
        page = open_page(site)
        visit(page, f"{WORDS}?text=8")
        assert_neighbours(page, downloaded(site)[frame.text[7]])
