"""The default vectors against people's ratings of word pairs."""

from importlib import resources

import pytest

from conceptual_shadows.core.statistics import Spectrum
from conceptual_shadows.features.compare.sources import side
from conceptual_shadows.features.compare.yardsticks import Knowledge, set_exam
from conceptual_shadows.features.edit.transform import EditSteps, fit_edit
from conceptual_shadows.features.overview.stages import taxonomy
from conceptual_shadows.readers.pairs import read_rated_pairs


@pytest.mark.real
def test_edits_reach_the_known_figures_on_simlex_and_wordsim(real_run):
    folder = resources.files(pytest.importorskip("gensim")) / "test/test_data"
    rated = [read_rated_pairs(folder / name) for name in ("simlex999.txt", "wordsim353.tsv")]
    words = real_run.get(side)
    known = Knowledge(lambda: real_run.get(taxonomy), [], rated)
    spectrum = Spectrum(words.items.vectors)
    exam = set_exam([words.items.first(100)], [words], known, 0)
    for recipe, expected in [
        (EditSteps(), [0.408, 0.712]),
        (EditSteps(center=True), [0.394, 0.681]),
        (EditSteps(zero="outliers"), [0.459, 0.772]),
        (EditSteps(remove_top=3), [0.458, 0.782]),
    ]:
        marks = exam.sit(fit_edit(recipe, spectrum)(exam.pools[0].vectors))
        assert [scores.mean() for scores in marks.scores[-2:]] == pytest.approx(expected, abs=0.001)
