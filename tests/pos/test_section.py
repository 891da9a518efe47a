import json
import re

import numpy as np
import pytest

from conceptual_shadows import occlude
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.features.pos import stages as pos
from conceptual_shadows.features.register.words import FORMAL, INFORMAL
from conceptual_shadows.pipeline.build import build
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from made_up import planted, write_vectors
from pos.plain import survivors

WORDS = [*FORMAL[:20], *INFORMAL[:20], "<b>x</b>", "whore"]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """Settings by dotted name, without a tagger."""
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    lines = np.random.default_rng(0).choice(WORDS, (300, 8))
    (tmp_path / "text.txt").write_text("".join(" ".join(line) + ".\n\n" for line in lines))
    vectors = write_vectors(tmp_path / "a.vec", planted())
    return {"embeddings.source": str(vectors), "pos.corpus": str(tmp_path / "text.txt")}


def report(tmp_path, flags):
    build(tmp_path / "out", None, flags, ["pos"])
    results = json.loads((tmp_path / "out/docs/report/results.json").read_bytes())
    return (tmp_path / "out/site/report/pos/index.html").read_text(), results["pos"]


def run_of(flags):
    tables = {}
    for name, value in flags.items():
        table, key = name.split(".")
        tables.setdefault(table, {})[key] = value
    return Run(Settings(**tables))


def test_a_users_tagger_and_corpus(make_pipeline, inputs, tmp_path):
    flags = inputs | {"tagger.source": str(make_pipeline(["NOUN", "VERB", "X"], size=4))}
    page, result = report(tmp_path, flags | {"pos.max_tokens": 2000})
    assert 2000 <= result["tokens_read"] < 2030
    assert "the start of text.txt" in page and not result["is_paper"]
    assert [ranked["tag"] for ranked in result["typical"]] == ["NOUN", "VERB"]
    for ensemble in result["ensembles"]:
        assert ensemble["words"][0] in (FORMAL if ensemble["register"] == "formal" else INFORMAL)
    assert len(result["ensembles"]) == 4
    assert not re.search("whore|<b>x|" + re.escape(str(tmp_path)), page)


def test_many_labels_run_on_to_more_pages(make_pipeline, inputs, tmp_path):
    labels = [f"Case=C{n}|POS={'NOUN' if n % 2 else 'VERB'}" for n in range(200)]
    folder = make_pipeline(labels, "de", "morphologizer", size=20)
    page, result = report(tmp_path, inputs | {"tagger.source": str(folder)})
    more = (file.read_text() for file in tmp_path.glob("out/site/report/pos/tags-*/index.html"))
    assert "".join([page, *more]).count('alt="Mask of') == len(result["tags"]) > 60


@pytest.mark.parametrize(
    ("bias", "sentence"),
    [(0, "never more than 99% sure"), (9, "even with every dimension at zero")],
)
def test_a_tagger_that_ignores_its_input(make_pipeline, inputs, tmp_path, bias, sentence):
    folder = make_pipeline(["A", "B"], size=0, bias=bias)
    page, result = report(tmp_path, inputs | {"tagger.source": str(folder)})
    assert sentence in page
    assert result["confident_tokens"] == (result["tokens"] if bias else 0)


def test_another_embedding_does_not_tag_again(make_pipeline, inputs, tmp_path):
    flags = inputs | {"tagger.source": str(make_pipeline(["NOUN", "VERB"]))}
    first = run_of(flags)
    first.get(pos.study)
    other = write_vectors(tmp_path / "b.vec", planted(width=7, formal=1, informal=4))
    second = run_of(flags | {"embeddings.source": str(other)})
    assert second.get(pos.study).register_pair == [1, 4]
    assert "pos.prototypes" in set(first.computed) - set(second.computed)


def test_another_language_needs_a_corpus(make_pipeline, inputs):
    run = run_of(
        inputs | {"tagger.source": str(make_pipeline(["A", "B"], "de")), "pos.corpus": None}
    )
    with pytest.raises(NotApplicableError, match=r"language 'de'.*`corpus` under \[pos\]"):
        run.get(pos.study)


@pytest.mark.real
def test_the_values_on_brown(real_run):
    result = real_run.get(pos.study)
    assert (result.tokens, result.confident_tokens, result.is_paper) == (165_391, 141_178, True)
    assert (result.zero_tag, round(result.zero_probability, 2)) == ("NN", 0.15)
    assert np.flatnonzero(result.survivor_counts).tolist() == list(range(1, 11))
    assert set(np.argsort(result.survivor_counts)[-2:]) == {3, 4}
    assert result.find("DT").mask[17] == pytest.approx(0.99, abs=0.005)
    assert result.find("NN").mask[21] == pytest.approx(0.94, abs=0.005)
    assert result.layout.shape == (8, 12)
    assert result.map.score > 2 * result.map.random_score


@pytest.mark.real
def test_real_tokens_keep_the_same_survivors_as_the_reference(real_run):
    from conceptual_shadows.readers.downloads import corpus_folder
    from conceptual_shadows.readers.nltk_corpora import read_brown

    tagger = real_run.get(overview.tagger)
    vectors = tagger.vectors(map(tagger.tokenize, read_brown(corpus_folder("brown"), 1300)))
    expected = [survivors(vector, tagger.head) for vector in vectors]
    assert len(vectors) > 150
    assert np.array_equal(occlude(vectors, tagger.head), expected)
