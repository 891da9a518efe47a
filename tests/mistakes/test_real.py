"""The values that a right implementation gives with the real models."""

import json
from itertools import combinations, islice

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.cases import stages as cases
from conceptual_shadows.features.cases.terminal import _inversion
from conceptual_shadows.features.mistakes import stages as errors
from conceptual_shadows.features.mistakes.inversions import smallest_inversions
from conceptual_shadows.features.mistakes.tally import tally_corpus
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.features.pos import stages as prototypes
from conceptual_shadows.features.pos.study import is_paper_tagger
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.downloads import pipeline_folder

pytestmark = pytest.mark.real
HEAT = "Heat oil in a deep frying pan or wok until very hot."


def assert_is_the_models_own(found, labels, logits):
    own = np.exp(logits - logits.max())
    assert [found.probabilities[label] for label in labels] == pytest.approx(
        own / own.sum(), abs=2e-5
    )
    margin = logits[labels.index(found.rival)] - logits[labels.index(found.expected_label)]
    assert found.shares.sum() + found.bias_share == pytest.approx(margin, abs=1e-3)
    assert found.margin == pytest.approx(margin, abs=1e-3)


def test_the_papers_five_sentences(real_run):
    study = real_run.get(cases.study)
    garlic, heat = study.cases[1], study.cases[3]
    assert [case.predicted for case in study.cases] == ["NN", "JJ", "VB", "NN", "VB"]
    assert (garlic.inversions, heat.inversions) == ([27, 59], [16, 21])
    found = [garlic.probability, garlic.repaired_probability, heat.repaired_probability]
    assert found == pytest.approx([0.46, 0.65, 0.71], abs=0.006)
    assert garlic.mending_share == pytest.approx(0.004, abs=0.0005)
    assert garlic.contrast.quote.text == study.cases[0].sentence
    assert heat.contrast.quote.text == study.cases[4].sentence


def test_the_default_corpus_in_the_layout_of_parts_of_speech(real_run):
    study = real_run.get(errors.study)
    assert study.tokens == 94_084
    assert 0.94 < study.accuracy < 0.98
    assert np.array_equal(study.layout.cells, real_run.get(prototypes.prototypes).layout.cells)


@pytest.mark.parametrize(
    ("name", "component", "text", "index", "tag"),
    [
        ("en_core_web_sm", "tagger", HEAT, 0, "VB"),
        ("de_core_news_md", "morphologizer", "Wir essen das Essen gern.", 3, "VERB"),
    ],
)
def test_probabilities_and_margin_are_the_pipelines_own(name, component, text, index, tag):
    import spacy

    nlp = spacy.load(pipeline_folder(name), enable=["tok2vec", component])
    pipe = nlp.get_pipe(component)
    logits = pipe.model.predict([nlp(text)])[0][index]
    found = cs.explain(text, cs.load_tagger(name, component), tag, position=index + 1)
    assert_is_the_models_own(found, list(pipe.labels), logits)
    assert tag in found.repaired_label


def test_probabilities_and_margin_are_the_transformers_own():
    transformers = pytest.importorskip("transformers")
    name, text = "dslim/bert-base-NER", "We flew to Paris with Jordan."
    found = cs.explain(text, f"hf:{name}", "B-ORG", token="Paris")
    model = transformers.AutoModelForTokenClassification.from_pretrained(name)
    inputs = transformers.AutoTokenizer.from_pretrained(name)(text, return_tensors="pt")
    logits = model(**inputs).logits[0, inputs.char_to_token(text.index("Paris"))]
    labels = [model.config.id2label[row] for row in range(len(logits))]
    assert_is_the_models_own(found, labels, logits.detach().numpy())
    assert (found.predicted, found.repaired_label) == ("B-LOC", "B-ORG")


@pytest.fixture
def web_text(real_run, shared):
    tagger = real_run.get(overview.tagger)
    file = shared / "data/en_ewt-ud-dev.conllu"
    return tagger, file, list(read_corpus(file, tagger.head.labels, tagger.tokenize))


def test_the_web_treebank(web_text):
    import conllu

    tagger, file, sentences = web_text
    with file.open(encoding="utf-8") as lines:
        texts = [" ".join(tree.metadata["text"].split()) for tree in conllu.parse_incr(lines)]
    assert [sentence.text for sentence in sentences] == texts
    tally = tally_corpus(sentences, tagger, seed=0)
    assert (sum(map(len, tally.mistakes)), sum(tally.pairs.counts.values())) == (1_839, 25_147)


def test_real_mistakes_against_brute_force(web_text):
    tagger, _, sentences = web_text
    head, vectors = tagger.head, tagger.vectors(sentences[:60])
    gold = [head.labels.index(tag) for sentence in sentences[:60] for tag in sentence.tags]
    wrong = list(islice(np.flatnonzero(head.logits(vectors).argmax(axis=1) != gold), 24))
    found = smallest_inversions(
        vectors[wrong], head, np.eye(len(head.labels), dtype=bool)[gold][wrong]
    )
    sets = [np.array(list(combinations(range(96), size))) for size in (1, 2, 3)]
    for row, chosen, count in zip(wrong, found.dimensions, found.count, strict=True):
        changes = -2 * vectors[row, :, None] * head.weights.T
        for every in sets[: len(chosen)]:
            after = head.logits(vectors[row]).astype(np.float32) + sum(changes[c] for c in every.T)
            mending = (after.argmax(axis=1) == gold[row]).sum()
            assert mending == (count if every.shape[1] == len(chosen) else 0)
    assert {min(len(chosen), 4) for chosen in found.dimensions} == {1, 2, 3, 4}


def test_the_command(shadows):
    arguments = ("explain", HEAT, "--token", "Heat", "--expect", "VB")
    found = json.loads(shadows(*arguments, "--json").stdout)
    assert (found["predicted"], found["inversions"]) == ("NN", [16, 21])
    figures = found["probability"], found["repaired_probability"]
    assert figures == pytest.approx((0.78, 0.71), abs=0.006)
    assert sum(found["shares"]) + found["bias_share"] == pytest.approx(found["margin"])
    assert found["contrast"]["label"] == "VB"
    again = shadows(*arguments)
    assert "Inverting dimensions 16, 21" in again.stdout
    assert "Loading" not in again.stderr
    assert "VBZ" in shadows(*arguments[:-1], "VERB", ok=False).stderr


def test_the_treebanks_to_is_a_convention(real_run):
    found = real_run.get(errors.study)
    first = found.conventions[0]
    assert (first.word, first.gold, first.predicted, first.tokens) == ("to", "TO", "IN", 848)
    assert all(confusion.gold != "TO" for confusion in found.confusions)


def test_only_the_papers_tagger_is_the_papers(real_run):
    head = real_run.get(overview.tagger).head
    retrained = cs.LinearHead(head.weights * 1.01, head.bias, head.labels)
    assert is_paper_tagger("/a/copy", head)
    assert not any(is_paper_tagger(spec, retrained) for spec in ("/a/copy", "en_core_web_md"))


def test_a_long_repair_is_summarised():
    head = cs.LinearHead([np.linspace(1, 2, 100), np.zeros(100)], None, ["A", "B"])
    found = cs.explain(np.ones(100), head, "B")
    lines = list(_inversion(found))
    assert lines[0].startswith(f"Inverting {len(found.inversions)} of 100 dimensions")
    assert "99, 98, 97 " in lines[1] and "96" not in lines[1]
