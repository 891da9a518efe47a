"""Whole reports on vectors that mean nothing, or that have dead dimensions."""

import numpy as np
import pytest

from findings.reports import SHAPE, leads, planted, report, verdicts
from made_up_texts import BOTH, rendered, tickets

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NOISE = {
    "normal": lambda rng: rng.normal(size=SHAPE),
    "uniform": lambda rng: rng.random(SHAPE),
    "exponential": lambda rng: rng.exponential(size=SHAPE),
    "sparse": lambda rng: rng.normal(size=SHAPE) * (rng.random(SHAPE) < 0.2),
    "heavy tails": lambda rng: rng.standard_t(4, SHAPE),
    "signs": lambda rng: rng.choice([-1.0, 1.0], SHAPE),
}


def mixed(rng):
    """Each column has one of the distributions, and two are outliers."""
    draws = [draw(rng) for draw in NOISE.values()]
    vectors = np.choose(np.arange(SHAPE[1]) % len(draws), draws)
    vectors[:, [0, 2]] *= 6
    return vectors


def findings(made):
    """What the report would have a reader believe, by section."""
    results, text = made.results, " ".join(map(made.text, made.pages))
    concepts = [c for c in results["concepts"]["concepts"] if c["definition"]["group"] == "yours"]
    claims = {
        "layout": "no more alike than chance" not in made.text("index.md"),
        "register": results["register"]["pair"],
        "themes": "both ends have more" in text or "high end has" in text or "low end has" in text,
        "ties": results["dimensions"]["ties"],
        "topics": any(results["axes"]["naming"]["names"]),
        "regions": any(region["is_topic"] for region in results["axes"]["regions"]),
        "concepts": any(c[basis]["significant"] for c in concepts for basis in ("raw", "axes")),
        "convolution": "a clear gain" in text or "cannot say whether word order" not in text,
        "regrouping": "no finding" not in made.text("report/cnn/transfer/index.md"),
    }
    return {name for name, found in claims.items() if found}


@pytest.mark.parametrize("kind", [*NOISE, "mixed"])
def test_noise_yields_no_finding(tmp_path, kind):
    made = report(tmp_path, NOISE.get(kind, mixed)(np.random.default_rng(0)), meaningful=False)
    assert findings(made) == set()
    assert leads(made.pages["index.md"]) == (["dimensions"] if kind == "mixed" else [])
    assert ("Little was found" in made.text("index.md")) == (kind != "mixed")
    assert kind == "mixed" or made.results["outliers"] == []


@pytest.mark.parametrize("kind", ["normal", "sparse", "heavy tails"])
def test_noise_under_texts_yields_no_finding(tmp_path, kind):
    """The texts and their columns keep their topics. Both sets of vectors know nothing of them."""
    rng, frame = np.random.default_rng(0), tickets()[: SHAPE[0]].rename(columns={"topic": "label"})
    frame["prediction"] = frame.label.mask(frame.label == "cars", "bank")
    frame["price"], frame["embedding"] = rng.exponential(size=len(frame)), list(NOISE[kind](rng))
    np.save(tmp_path / "other.npy", NOISE[kind](rng))
    files, results = rendered(tmp_path, frame, publish=BOTH, compare={"against": "other.npy"})
    columns, fixes, compared = (results[name] for name in ("columns", "fixes", "compare"))
    assert leads(files["index.md"]) == [] and not any(results["axes"]["naming"]["names"])
    assert [column["encoded"] for column in columns["columns"]] == [False] * 4
    assert fixes["mistakes"]["slices"] == [] and not any(c["judged"] for c in fixes["labels"])
    assert [score["better"] for score in compared["scores"]] == [None, None]
    assert not any(d["follows"] for n in ("first", "second") for d in compared[n]["directions"])
    assert results["edit"]["recommended"] is None


def test_the_same_reading_sees_what_is_planted(usual):
    assert findings(usual) >= {
        "layout",
        "register",
        "topics",
        "concepts",
        "convolution",
        "regrouping",
    }


def test_an_outliers_planted_theme_is_found(tmp_path):
    vectors = planted()
    vectors[80:120, 11] += 9
    assert "So the high end has" in report(tmp_path, vectors).text("report/dimensions/11/index.md")


def test_dead_dimensions_are_reported_and_change_no_verdict(usual, tmp_path):
    """As in all-MiniLM-L6-v2, their values still differ."""
    dead = np.random.default_rng(0).normal(size=(SHAPE[0], 4)) * [1e-33, 1e-9, 1e-33, 0]
    results = report(tmp_path, np.hstack([planted(), dead])).results
    assert results["embeddings"]["constant_dimensions"] == [24, 25, 26, 27]
    assert verdicts(results) == verdicts(usual.results)
