"""The size of the values and the order of the columns change no finding."""

import json
import re

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.core.units import rescaled
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.render import markup
from convolution.planted import write_table
from findings.reports import SHAPE, TOPICS, WORDS, planted, report, scored_texts, verdicts

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
EXTREME = pytest.mark.parametrize("factor", [1e-30, 1e20])


def test_what_is_planted_is_found(usual):
    found = verdicts(usual.results)
    assert (found["outliers"], found["register"], found["cnn"][0]) == ([11], [3, 7], "better")
    assert found["topics"] >= len(TOPICS) and all(raw and axes for raw, axes in found["concepts"])
    assert not any("in units of" in page for page in usual.pages.values())


@pytest.mark.parametrize("power", [-30, -20, -4, 4, 20, 30])
def test_a_report_is_the_same_in_any_unit(usual, tmp_path, power):
    scaled = report(tmp_path, planted() * 10.0**power)
    assert verdicts(scaled.results) == verdicts(usual.results)
    health = scaled.results["embeddings"]
    assert health["unit"] == pytest.approx(10.0**power, abs=0)
    assert health["rms"] == pytest.approx(usual.results["embeddings"]["rms"], rel=1e-4)
    notice = f"10<sup>{markup.number(power, 0)}</sup>"
    assert all(notice in page for page in scaled.pages.values())


@pytest.mark.parametrize("factor", [0.03, 170])
def test_nor_does_a_size_that_needs_no_unit_matter(usual, tmp_path, factor):
    scaled = report(tmp_path, planted() * factor).results
    assert scaled["embeddings"]["unit"] == 1 and verdicts(scaled) == verdicts(usual.results)


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_the_columns_changes_no_verdict(usual, tmp_path, seed):
    order = np.random.default_rng(seed).permutation(SHAPE[1]).tolist()
    permuted = report(tmp_path, planted()[:, order])
    assert verdicts(permuted.results, order) == verdicts(usual.results)


def test_the_unit_follows_the_usual_row():
    matrix = np.zeros((5000, 4), np.float32)
    assert rescaled(matrix)[0] is matrix
    matrix[1:4] = [[3e-42], [4e-42], [1e-38]]  # between the sampled rows, and subnormal
    values, unit = rescaled(matrix)
    assert unit == 1e-41 and values[2] == pytest.approx(0.4, rel=0.01)


def test_a_row_that_no_unit_suits_is_refused_by_name(tmp_path):
    vectors = planted()
    vectors[80] *= 1e25
    with pytest.raises(cs.ShadowsError, match="of 'ka0' has a value"):
        report(tmp_path, vectors)
    with pytest.raises(cs.ShadowsError, match="in row 81 has a value"):
        cs.fit_axes(vectors)


@EXTREME
def test_a_head_is_read_the_same_in_any_unit(factor):
    rng = np.random.default_rng(0)
    weights, vectors = rng.normal(size=(5, 12)), 2 * rng.normal(size=(6, 12))
    expected = "ABCDE"[(weights @ vectors[0]).argmin()]

    def read(size):
        head = cs.LinearHead((weights / size).astype(np.float32), None, list("ABCDE"))
        values = (vectors * size).astype(np.float32)
        inversions = cs.explain(values[0], head, expected).inversions
        return (cs.occlude(values, head) != 0).tolist(), inversions

    assert read(factor) == read(1)


@EXTREME
def test_texts_have_a_unit_too(tmp_path, factor):
    rows = zip(WORDS, (planted() * factor).tolist(), strict=True)
    write_table(tmp_path / "texts.csv", ["text", "embedding"], [(f"about {w}", v) for w, v in rows])
    space = cs.Space(parse_settings({"texts": {"file": "texts.csv"}}, tmp_path, "shadows.toml"))
    assert space.vectors / factor == pytest.approx(planted(), rel=1e-5)
    health = space.get(overview.study)
    assert health.outliers == [11] and health.unit == pytest.approx(factor, abs=0)


def table(factor=1):
    return cs.Embeddings("planted", WORDS, (planted() * factor).astype(np.float32))


@EXTREME
def test_functions_take_and_give_the_callers_own_values(factor):
    plain, scaled = table(), table(factor)
    assert cs.fit_layout(scaled.vectors).shape == cs.fit_layout(plain.vectors).shape
    space = cs.open(scaled)
    assert np.allclose(space.vectors, scaled.vectors, rtol=1e-6, atol=0)
    for axes, usual in [
        (cs.fit_axes(scaled.vectors), cs.fit_axes(plain.vectors)),
        (space.axes, cs.open(plain).axes),
    ]:
        values = axes.transform(scaled.vectors)
        assert values[80].max() == pytest.approx(usual.transform(plain.vectors)[80].max(), rel=0.02)
        assert axes.decode(values) / factor == pytest.approx(plain.vectors, abs=1e-3)
    (word,) = space.shadows("ka0")
    assert word.raw.values / factor == pytest.approx(plain["ka0"], rel=1e-5)
    assert (
        word.raw.scale == space.raw.scale == pytest.approx(cs.open(plain).raw.scale * factor, abs=0)
    )
    for concept, size in [(TOPICS["ka"], factor), ({w: n for n, w in enumerate(WORDS)}, 1)]:
        first, second = (cs.concept_shadow(concept, embeddings=e).raw for e in (plain, scaled))
        assert second.values / size == pytest.approx(first.values, abs=1e-4)
        assert second.scale / size == pytest.approx(first.scale) and second._repr_png_()


@EXTREME
def test_a_saved_convolution_reads_the_embeddings_own_values(tmp_path, factor):
    texts, labels = zip(*scored_texts(meaningful=True), strict=True)
    scaled, path = table(factor), tmp_path / "model.npz"
    usual, model = (
        cs.train_cnn(texts, labels, embeddings=e, kernels=8, epochs=2) for e in (table(), scaled)
    )
    model.save(path)
    for other in (usual, cs.load_cnn(path, scaled)):
        assert other.score(texts[:20]) == pytest.approx(model.score(texts[:20]), abs=1e-3)
    with np.load(path) as saved:
        assert saved["centre"] / factor == pytest.approx(usual.model.network.centre, abs=1e-5)
    with pytest.raises(cs.ShadowsError, match="has other vectors"):
        cs.load_cnn(path, table())


@EXTREME
@pytest.mark.parametrize("binary", [False, True])
def test_a_file_keeps_its_values(tmp_path, factor, binary):
    scaled, path = table(factor), tmp_path / ("words.bin" if binary else "words.vec")
    cells = (
        row.tobytes() if binary else " ".join(map(str, row)).encode() for row in scaled.vectors
    )
    rows = (b"%s %s\n" % (word.encode(), row) for word, row in zip(WORDS, cells, strict=True))
    path.write_bytes(b"%d %d\n" % SHAPE + b"".join(rows))
    loaded = cs.load_embeddings(path)
    assert loaded.words == WORDS and np.array_equal(loaded.vectors, scaled.vectors)


def test_commands_print_readable_values(shadows, tmp_path):
    scaled = table(1e20)
    np.savez(tmp_path / "words.npz", words=WORDS, vectors=scaled.vectors)
    facts = json.loads(shadows("inspect", "words.npz", "--json").stdout)
    assert (facts["outliers"], facts["unit"]) == ([11], 1e20)
    drawn = shadows("word", "ka0", "--embeddings", "words.npz").stdout
    assert re.search(r"\(left\): \d+ [+-]\d\.\d\de\+20,", drawn)


@pytest.mark.parametrize("value", [np.nan, np.inf, np.float32("-inf")])
def test_no_filter_writes_a_number_that_is_not_finite(value):
    for write in (markup.number, markup.signed, markup.percent, markup.as_text):
        assert write(value) == "n/a"
    assert markup.signed(-1.234e20) == "−1.23e+20"


@EXTREME
def test_searches_are_the_same_in_any_unit(factor):
    usual, scaled = cs.open(table()), cs.open(table(factor))
    query = "ka0 - ka1 + lo0"
    assert dict(scaled.nearest(query)) == pytest.approx(dict(usual.nearest(query)), abs=1e-4)
    assert scaled.why("ka0", "ka1").cosine == pytest.approx(
        usual.why("ka0", "ka1").cosine, abs=1e-4
    )
