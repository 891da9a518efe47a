"""WEAT, against its plain definition, and erasing a concept of pairs."""

from itertools import combinations

import numpy as np
import pytest

from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.opening import space_of
from made_up_topics import rendered, topical

TABLE = topical(filler=400)
PAIRS = [[f"ka{n}", f"lo{n}"] for n in range(8)]


def words(topic, start=10, count=6):
    return [f"{topic}{n}" for n in range(start, start + count)]


def lean(word):
    cosines = [[unit_rows(TABLE[word]) @ unit_rows(TABLE[w]) for w in pair] for pair in PAIRS]
    return np.subtract(*np.mean(cosines, axis=0))


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (words("ka"), words("lo"), "**Yes:** jobs leans"),
        (words("lo"), words("ka"), "**Yes:** the second target leans"),
        (words("zz"), words("zz", 20), "**No clear difference**"),
    ],
)
def test_weat_is_its_definition(tmp_path, first, second, verdict):
    audit = {"name": "sides", "pairs": PAIRS, "targets": ["jobs", [*second, "ka0", "absent"]]}
    files, results = rendered(tmp_path, TABLE, concepts=[audit, {"name": "jobs", "words": first}])
    concept = results["concepts"]["concepts"][0]
    leans = np.array([lean(word) for word in first + second], float)
    gaps = np.array(
        [2 * leans[list(half)].sum() - leans.sum() for half in combinations(range(12), 6)]
    )
    found = concept["association"]
    assert found["effect"] == pytest.approx(gaps[0] / 6 / leans.std(ddof=1), abs=1e-4)
    assert found["p"] == pytest.approx(np.mean(gaps >= gaps[0] - 1e-7), abs=1e-5)
    assert found["p_two_sided"] == pytest.approx(
        np.mean(abs(gaps) >= abs(gaps[0]) - 1e-6), abs=1e-5
    )
    assert verdict in files["report/concepts/sides/index.md"]
    ends = concept["typicality"]["lookalikes"], concept["typicality"]["opposites"]
    assert [{entry["word"][:2] for entry in end} for end in ends] == [{"ka"}, {"lo"}]


def test_targets_need_two_sides():
    with pytest.raises(ShadowsError, match="Give `pairs` or `against`"):
        space_of(TABLE, {"concepts": [{"words": ["a"], "targets": ["b", "c"]}]}, "test")


def test_erasing_pairs_is_checked_on_the_words_that_lean():
    edited = space_of(TABLE, {"concepts": [{"name": "s", "pairs": PAIRS}]}, "test").edit(erase="s")
    sides = [edited.transform([TABLE[w] for w in side]) for side in zip(*PAIRS, strict=True)]
    assert sides[0].mean(axis=0) == pytest.approx(sides[1].mean(axis=0), abs=1e-4)
    found = edited.evidence.erasure
    assert found.by_lean and found.tested > 100
    assert found.before.probe_on_fitted > 0.95 and found.after.probe_on_fitted < 0.65
