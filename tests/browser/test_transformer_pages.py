"""The pages of a made-up transformer tagger, on a phone."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driving import CUT_OFF, PHONE, tap_pixel, visit
from browser.odd_words import hosted_words
from conceptual_shadows import load_tagger
from pos.test_transformers import tiny, tokenizer  # noqa: F401

pytestmark = pytest.mark.browser


def corpus_for(tagger):
    """Its own tags, of which a fifth are changed."""
    rng, lines = np.random.default_rng(0), []
    for _ in range(60):
        words = rng.choice(["the", "don", "a", "bc", "d", "ef", "g", "h"], 8).tolist()
        vectors = tagger.vectors([tagger.tokenize(" ".join(words))])
        gold = (tagger.head.probabilities(vectors).argmax(axis=1) + (rng.random(8) < 0.2)) % 3
        lines += [f"{w}\t{tagger.head.labels[g]}" for w, g in zip(words, gold, strict=True)] + [""]
    return "\n".join(lines)


def test_pages_fit_and_their_pixels_can_be_edited_and_opened(tiny, tmp_path, open_page):  # noqa: F811
    (tmp_path / "gold.tsv").write_text(corpus_for(load_tagger(tiny)))
    corpora = 'errors.corpus = "../gold.tsv"\npos.corpus = "../gold.tsv"'
    settings = f'tagger = "hf:{tiny}"\npublish.texts = true\n{corpora}'
    with hosted_words(tmp_path, settings, only="explore,pos,errors") as (site, _):
        page, worked = open_page(site, **PHONE), []
        for address in filter(re.compile("report/(pos|errors)").match, site.pages()):
            visit(page, address)
            assert not page.evaluate(CUT_OFF), address
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, address
            worked += [address] * page.locator("[data-contrast]").count()
        visit(page, worked[0])
        figure = page.locator("[data-contrast]").first
        figure.get_by_role("button", name="from the contrast").tap()
        expect(figure.locator(".bars li").first).to_have_class("expected")
        tap_pixel(site, figure.locator(".shadow-picture"), 5)
        page.locator(".pixel-tip a").tap()
        expect(page.locator(".pixel-title:visible")).to_have_text("Tagger dimension 5")
        expect(page.locator("[data-end=high] li:visible")).to_be_in_viewport()
