"""Whole builds with the real taggers, on small corpora."""

import csv
import json

import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.build import build
from made_up import planted, write_vectors

pytestmark = pytest.mark.real
CORPUS = """\
Heat/VB oil/NN in/IN a/DT zebra/NN pan/NN ./.
Heat/VB some/DT okapi/NN oil/NN ./.
The/DT =SUM(1)/VB and/CC <script>alert(1)</script>/VB ran/VBD ./.
"""
GERMAN = "Der/DET Hund/NOUN sieht/VERB das/DET Essen/VERB ./PUNCT\nWir/PRON essen/VERB ./PUNCT\n"


@pytest.fixture
def report(tmp_path):
    def run(corpus, settings="", only=("cases", "errors")):
        write_vectors(tmp_path / "words.vec", planted())
        (tmp_path / "corpus.txt").write_text(corpus)
        file = tmp_path / "shadows.toml"
        inputs = 'embeddings = "words.vec"\n[publish]\nvectors = true\ntexts = true\n'
        file.write_text(f'{inputs}[errors]\ncorpus = "corpus.txt"\n{settings}')
        site = build(tmp_path / "out", file, {}, only).site.path
        files = [p for p in site.rglob("*") if p.suffix in (".html", ".json", ".csv")]
        texts = {p.relative_to(site).as_posix(): p.read_text("utf-8-sig") for p in files}
        return texts, json.loads(texts["report/results.json"])

    return run


def test_a_corpus_and_a_case_of_ones_own(report):
    case = '[[cases]]\nsentence = "Oil the pan, then oil it."\nposition = 6\nexpect = "vb"'
    texts, results = report(CORPUS, case)
    rows = list(csv.DictReader(texts["report/data/mistakes.csv"].splitlines()))
    assert (results["errors"]["tokens"], results["errors"]["mistakes"]) == (18, len(rows))
    assert rows[0]["context"] == "⟦Heat⟧ oil in a zebra pan ."
    assert "'=SUM(1)" in [row["word"] for row in rows]
    assert results["cases"]["cases"][5]["token"] == "oil"
    assert "report/cases/6/index.html" in texts
    assert not any("<script>alert" in text for name, text in texts.items() if ".html" in name)


def test_sentences_can_be_left_out(report):
    case = '[[cases]]\nsentence = "Oil prices rose."\ntoken = "Oil"\nexpect = "VB"'
    corpus = CORPUS + "They/PRP will/MD oil/VB the/DT okapi/NN ./.\n"
    quoting, _ = report(corpus, case)
    assert all(word in quoting["report/results.json"] for word in ("zebra", "okapi"))
    texts, results = report(corpus, f"sentences = false\n{case}")
    assert results["errors"]["confusions"][0]["examples"]
    assert results["cases"]["cases"][5]["contrast"]["source"] == "corpus.txt"
    assert [name for name, text in texts.items() if "zebra" in text or "okapi" in text] == []


def test_plain_text(report):
    texts, results = report("Heat oil in a pan. Add garlic mixture to the pot.", only=["errors"])
    assert (results["errors"]["tokens"], results["errors"]["mistakes"]) == (13, None)
    assert "The least confident tokens" in texts["report/errors/index.html"]


def test_a_german_morphologizer_needs_only_a_corpus(report):
    tagger = '[tagger]\nsource = "de_core_news_md"\ncomponent = "morphologizer"'
    _, results = report(GERMAN, tagger)
    assert ["VERB", "NOUN", 1] in results["errors"]["matrix"]
    assert (results["errors"]["tokens"], results["errors"]["mistakes"]) == (9, 1)
    assert "not for English" in results["skipped"]["cases"]


def test_a_wrong_case_is_named(report):
    with pytest.raises(ShadowsError, match="entry 1: 'oil' is not a token"):
        report(CORPUS, '[[cases]]\nsentence = "Stir."\ntoken = "oil"\nexpect = "VB"')
