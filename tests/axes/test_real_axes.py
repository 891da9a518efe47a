"""The default vectors, against the values that a right implementation reproduces."""

import numpy as np
import pytest

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import Example
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.features.axes.atlas import draw
from conceptual_shadows.features.axes.fit import fit
from conceptual_shadows.features.axes.naming import agree_with_wordnet
from conceptual_shadows.features.axes.stages import axes_basis, components, study
from conceptual_shadows.features.axes.study import read
from conceptual_shadows.features.concepts import stages as concepts
from conceptual_shadows.features.overview.stages import items, taxonomy
from made_up_topics import rendered

pytestmark = pytest.mark.real


def test_coherence_and_layout_by_a_plain_reference(real_run):
    vectors, axes = real_run.get(items).vectors, real_run.get(axes_basis)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    tops = [units[np.argsort(-column)[:100]] for column in axes.transform(vectors).T]
    coherence = np.mean([(top[:10] @ top[:10].T)[np.triu_indices(10, 1)] for top in tops])
    profiles = np.array([top.mean(axis=0) / np.linalg.norm(top.mean(axis=0)) for top in tops])
    touching = np.abs(axes.layout.cells[:, None] - axes.layout.cells).sum(axis=2) == 1
    cosines = profiles @ profiles.T
    gain = cosines[touching].mean() - cosines[np.triu_indices(300, 1)].mean()
    result = real_run.get(study)
    assert len(tops) == 300 and coherence >= 0.48 and gain >= 0.28
    assert result.coherence.axes == pytest.approx(coherence, abs=1e-3)
    assert result.neighbours.used - result.neighbours.random == pytest.approx(gain, abs=1e-3)
    assert result.coherence.raw == pytest.approx(0.19, abs=0.01)
    assert result.coherence.random_words == pytest.approx(0.09, abs=0.01)


def test_names(real_run):
    names = [name for name in real_run.get(axes_basis).names if name]
    assert 190 <= len(set(names)) == len(names) < 280
    assert max(map(len, names)) <= 24 and not any(map(is_explicit, names))


def test_the_atlas_shows_everyday_topics(real_run):
    areas = draw(real_run.get(study), "no topic").areas
    everyday = {"food", "animals", "medicine", "music"}
    assert everyday <= {area.region.label for area in areas}
    # Which labels find room depends on the layout, and so on the machine's rounding.
    assert len(everyday & {area.region.label for area in areas if area.wide and area.narrow}) >= 2


def test_words_light_their_regions(real_run):
    result = real_run.get(study)
    lit = {r.word: {light.label for light in r.lights} for r in result.words + result.senses}
    assert "food" in lit["garlic"] and "music" in lit["violin"] and "medicine" in lit["influenza"]
    assert sum(len(lit[word]) > 1 for word in ("bass", "apple", "jaguar", "python")) >= 2


def test_ice_hockey_lights_sport(real_run):
    axes, regions = real_run.get(axes_basis), real_run.get(study).regions
    vectors = real_run.get(items).vectors[real_run.get(items).rows(["puck", "goalie", "hockey"])]
    reading = read(Example("ice hockey", vectors.mean(axis=0)), axes, regions)
    assert "sport" in [light.label for light in reading.lights]


def test_three_axes_recognise_a_concept_better_than_three_dimensions(real_run):
    recognition = real_run.get(concepts.study).summary.recognition
    assert recognition["axes"].three >= recognition["raw"].three + 0.02


def test_slang_and_foreign_words_join_no_topic_by_their_spelling(real_run):
    result = real_run.get(study)
    strays = {"liao", "tink", "sian", "uma", "nome", "molto", "volta"}
    for region in result.regions:
        if region.label in ("time", "music"):
            assert all(len(strays & set(result.top_words[axis])) < 3 for axis in region.axes)


def test_wordnet_notices_words_out_of_order(real_run):
    words, wordnet = real_run.get(items).labels, real_run.get(taxonomy)
    top = real_run.get(components).top[:, :50]
    shuffled = np.random.default_rng(0).permutation(words).tolist()
    for order, right in ((words, True), (shuffled, False), (words[7:] + words[:7], False)):
        agreement = agree_with_wordnet(top, wordnet.senses_of(order), len(words), wordnet, 0)
        assert agreement.above_chance == right


def test_a_dimension_times_thirty_is_tied_to_one_axis(real_run):
    vectors = real_run.get(items).vectors[:8000].copy()
    vectors[:, 105] *= 30
    ties = np.corrcoef(vectors[:, 105], fit(vectors, 0).rotation @ vectors.T)[0, 1:]
    assert (abs(ties) > 0.1).sum() == 1


@pytest.mark.parametrize("shift", [0, 1])
def test_a_small_vocabulary_is_warned_only_if_out_of_order(tmp_path, real_run, shift):
    words = real_run.get(items).first(1500)
    table = Embeddings("few", words.labels, np.roll(words.vectors[:, :40], shift, axis=0))
    texts, _ = rendered(tmp_path, table, "axes")
    assert ("may be out of order" in texts["report/axes/index.md"]) == bool(shift)
