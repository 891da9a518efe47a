"""The section's pages and the commands, on made-up data."""

import html
import json
import re

import numpy as np
import pytest

from conceptual_shadows.features.convolution.pages import highlights
from conceptual_shadows.features.convolution.reading import Span, TextExplanation
from conceptual_shadows.pipeline.build import build
from convolution.planted import FILLERS, PHRASE, embedding, ordered_texts, write_table
from made_up import write_vectors


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes the data and the settings; `build` gives the results and a page's text."""
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def write(texts, scores, settings="", table=None):
        write_vectors(tmp_path / "words.vec", table or embedding())
        write_table(tmp_path / "data.csv", ["text", "score"], zip(texts, scores, strict=True))
        (tmp_path / "shadows.toml").write_text(
            f'embeddings = "words.vec"\n[publish]\nvectors = true\ntexts = true\n'
            f'[cnn]\ndata = "data.csv"\nkernels = 32\n{settings}'
        )

    return write


def built(folder):
    build(folder / "out", folder / "shadows.toml", only=["cnn"])
    report = folder / "out/site/report"
    pages = {p.parent.name: p.read_text() for p in (report / "cnn").rglob("index.html")}
    return json.loads((report / "results.json").read_bytes())["cnn"], pages


def test_the_pages_find_planted_order(project, tmp_path):
    project(*ordered_texts(), 'dreams = ["w1 <b>red</b> fox jumps"]')
    result, pages = built(tmp_path)
    assert result["accuracy"] > 0.95 and 0.5 < result["baseline_accuracy"] <= 1
    assert "Word order helps" in pages["cnn"] and f"{result['accuracy']:.1%}" in pages["cnn"]
    assert re.findall(r"column-words[^>]*><li><bdi>(\w+)", pages["kernels"])[:3] == list(PHRASE)
    assert "<b>red" not in pages["dreams"] and "w1 <b>red</b>" in html.unescape(pages["dreams"])
    cards = set(re.findall(r'id="(kernel-\d+)"', pages["predictions"]))
    assert cards and cards == set(re.findall(r'href="#(kernel-\d+)"', pages["predictions"]))
    assert (tmp_path / "out/site/report/data/cnn/transfer.npz").is_file()
    assert not any(str(tmp_path) in page for page in pages.values())


def test_noise_gives_no_finding_and_a_private_site_no_vectors(project, tmp_path):
    stars = np.random.default_rng(0).integers(1, 6, 200)
    texts = [f"{text} porn" for text in ordered_texts(200)[0]]
    table = embedding(2, words=[*PHRASE, *FILLERS, "porn"])
    project(texts, stars, "[explore]\nenabled = false", table)
    result, pages = built(tmp_path)
    assert "cannot say whether word order matters" in pages["cnn"]
    assert 0.8 < result["comparison"]["model"]["loss"] < 2  # in stars
    assert not list((tmp_path / "out").rglob("*.npz")) and result["downloads"] is None
    for page in pages.values():
        assert "porn" not in page.replace('data-word="porn"', "")
    assert "porn" in pages["predictions"]


def test_the_smallest_inputs_build(project, tmp_path):
    words = ["a", "b", "c"]
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(words, 300)) for _ in range(50)]
    project(texts, ["no", "yes"] * 25, "width = 1", embedding(2, words=words))
    result, pages = built(tmp_path)
    assert result["comparison"]["width_one"] is None and result["data"]["test"] == 5
    assert "[…]" in html.unescape(pages["predictions"])


def test_the_commands(project, shadows):
    project(*ordered_texts())
    texts = ["w1 red fox jumps", "w1 jumps fox red"]
    lines = shadows("cnn", "score", *texts, "--json").stdout.splitlines()
    assert [json.loads(line)["label"] for line in lines] == ["1", "0"]
    shadows("cnn", "save", "m.npz")
    found = json.loads(shadows("cnn", "explain", texts[0], "--model", "m.npz", "--json").stdout)
    assert found["score"] == json.loads(lines[0])["score"]
    assert found["bias"] + sum(s["share"] for s in found["spans"]) == pytest.approx(found["logit"])
    dreamt = shadows("cnn", "dream", texts[0] + " \x1b", "--toward", "low").stdout
    assert texts[0] in dreamt.splitlines()[1] and "\x1b" not in dreamt
    assert "no such file" in shadows("cnn", "score", "x", "--model", "n.npz", ok=False).stderr


def test_of_overlapping_spans_the_strongest_is_marked():
    spans = [
        Span("", start, start + 2, share, 1, 0, share) for start, share in [(1, 3), (2, -2), (4, 1)]
    ]
    explanation = TextExplanation(list("abcdef"), [True] * 6, [], 0.5, None, 2, 0, spans)
    pieces = [
        (mark, [(r.text, r.spans) for r in runs]) for mark, runs in highlights(explanation, 3)
    ]
    assert pieces == [
        (None, [("a", ())]),
        (0, [("b", (0,)), ("c", (0, 1))]),
        (None, [("d", (1,))]),
        (2, [("e f", (2,))]),
    ]
