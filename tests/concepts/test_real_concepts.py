"""The default vectors and WordNet, against NLTK's reader and the reference values."""

import random

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.features.concepts.stages import study
from conceptual_shadows.features.overview.stages import items, taxonomy
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.readers.downloads import corpus_folder

pytestmark = [pytest.mark.real, pytest.mark.filterwarnings("ignore:The multilingual")]


@pytest.fixture(scope="module")
def nltk_wordnet(real_run):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishOnly(WordNetCorpusReader):
        def map_wn(self, version=None):
            return None

    folder = corpus_folder("wordnet")
    nltk.data.path.append(str(folder.parent))
    yield EnglishOnly(str(folder), None)
    nltk.data.path.pop()


def studied(folder, *entries):
    return Run(parse_settings({"concepts": list(entries)}, folder, "test")).get(study).concepts


def test_classes_agree_with_nltk(real_run, nltk_wordnet):
    ours = real_run.get(taxonomy)
    lemmas = random.Random(0).sample(ours.lemmas, 300)
    some = [s for lemma in lemmas for s in nltk_wordnet.synsets(lemma)[:2] if s.pos() in "nv"]
    for synset in [*some, *map(nltk_wordnet.synset, ("animal.n.01", "city.n.01", "move.v.02"))]:
        below = {synset, *synset.closure(lambda s: s.hyponyms() + s.instance_hyponyms())}
        found = np.flatnonzero(ours.synsets(synset.name()))
        assert {ours.name(number) for number in found} == {s.name() for s in below}
    for lemma in lemmas:
        found = {ours.category_names[ours.categories[s]] for s in ours.senses_of([lemma])[:, 1]}
        assert found == {sense.synset().lexname().lower() for sense in nltk_wordnet.lemmas(lemma)}


def test_a_synsets_shadow_by_a_plain_reference(real_run, nltk_wordnet):
    dog, words = nltk_wordnet.synset("dog.n.01"), real_run.get(items)
    names = {
        n.lower() for s in (dog, *dog.closure(lambda s: s.hyponyms())) for n in s.lemma_names()
    }
    inside = np.array([word in names for word in words.labels])
    expected = words.vectors[inside].mean(axis=0) - words.vectors[~inside].mean(axis=0)
    assert cs.concept_shadow("Dog.n.1").raw.values == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "hint"), [("cat.n.99", "cat.n.01"), ("cat", "cat.n.01"), ("noun.fod", "'noun.food'")]
)
def test_an_unknown_class_gets_a_hint(name, hint):
    with pytest.raises(cs.ShadowsError, match=hint):
        cs.concept_shadow(name)


def test_the_default_concepts(real_run):
    found = {c.definition.name: c for c in real_run.get(study).concepts}
    assert {"animal", "mammal", "dog", "cat", "formal nouns", "informal verbs"} <= set(found)
    assert "cat against dog" in found and sum("." in name for name in found) == 45
    animals = [found[name].pixels for name in ("animal", "mammal", "dog", "cat")]
    assert sum(p["axes"].recognition.one - p["raw"].recognition.one for p in animals) > 0
    assert found["noun.food"].pixels["raw"].recognition.all > 0.93
    assert {c.pixel for c in found["formal against informal"].pixels["raw"].strongest[:2]} == {
        105,
        140,
    }


def test_formality_ratings_as_they_are(shared):
    rated = studied(shared, {"ratings": "data/formality-ratings.tsv"})[0]
    first, second = rated.pixels["raw"].strongest[:2]
    assert (first.pixel, second.pixel) == (140, 105)
    assert [first.effect, second.effect] == pytest.approx([0.645, -0.481], abs=0.001)
    assert np.median(np.abs(rated.pixels["raw"].shadow)) == pytest.approx(0.07, abs=0.005)
    assert rated.pixels["raw"].recognition.all == pytest.approx(0.824, abs=0.01)


def test_random_lists_have_no_significant_pixel(real_run, tmp_path):
    words, rng = real_run.get(items).labels, random.Random(0)
    entries = [{"words": rng.sample(words, size)} for size in (5, 20, 100, 500, 5000)]
    for concept in studied(tmp_path, *entries)[: len(entries)]:
        assert concept.pixels["raw"].significant == concept.pixels["axes"].significant == 0


def test_female_against_male_words(tmp_path):
    female = "woman girl mother daughter sister wife aunt niece queen princess lady grandmother"
    male = "man boy father son brother husband uncle nephew king prince gentleman grandfather"
    sides = f"{female} actress waitress bride".split(), f"{male} actor waiter groom".split()
    entries = {"name": "male", "words": sides[1]}, {"words": sides[0], "against": "male"}
    _, contrast, pairs = studied(tmp_path, *entries, {"pairs": np.transpose(sides).tolist()})[:3]
    assert contrast.pixels["raw"].whole_p <= 0.005
    assert (
        contrast.pixels["axes"].significant
        and pairs.pixels["raw"].significant
        and pairs.pixels["axes"].significant
    )
