from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.features.mistakes import inversions
from conceptual_shadows.features.mistakes.inversions import mending_share, smallest_inversions


def inverted(vector, chosen):
    return vector * np.where(np.isin(np.arange(len(vector)), chosen), -1, 1)


def brute_force(vector, head, wanted):
    """The smallest size up to three, and the top probability after each mending set of it."""
    for size in range(4):
        after = (
            head.probabilities(inverted(vector, chosen))
            for chosen in combinations(range(len(vector)), size)
        )
        if mending := [p.max() for p in after if wanted[p.argmax()]]:
            return size, mending
    return None, []


def problem(seed, width, labels, scale, tokens=6):
    rng = np.random.default_rng(seed)
    head = LinearHead(
        scale * rng.normal(size=(labels, width)), rng.normal(size=labels), range(labels)
    )
    wanted = rng.random((tokens, labels)) < 0.1
    wanted[range(tokens), rng.integers(1, labels, tokens)] = True
    wanted[:, 0] = False
    return rng.normal(size=(tokens, width)).astype(np.float32), head, wanted


@given(st.integers(0, 10**6), st.integers(1, 14), st.integers(2, 30), st.sampled_from([0.2, 1, 80]))
def test_the_search_agrees_with_brute_force(seed, width, labels, scale):
    vectors, head, wanted = problem(seed, width, labels, scale)
    found = smallest_inversions(vectors, head, wanted)
    for row, chosen in enumerate(found.dimensions):
        size, mending = brute_force(vectors[row], head, wanted[row])
        if size is None:
            assert chosen is None or len(chosen) > 3
        else:
            assert (len(chosen), found.count[row]) == (size, len(mending))
            assert found.probability[row] == pytest.approx(max(mending))
        if chosen is not None:
            after = head.probabilities(inverted(vectors[row], chosen))
            assert wanted[row, after.argmax()]
            assert (after.argmax(), after.max()) == pytest.approx(
                (found.label[row], found.probability[row])
            )


def test_blocks_do_not_change_the_answer(monkeypatch):
    case = problem(1, 30, 12, 1, tokens=40)
    whole = smallest_inversions(*case)
    monkeypatch.setattr(inversions, "BLOCK_CELLS", 64)
    in_blocks = smallest_inversions(*case)
    assert in_blocks.dimensions == whole.dimensions
    assert in_blocks.count.tolist() == whole.count.tolist()


def test_a_vote_of_eleven_takes_six_inversions():
    head, wanted = LinearHead([[1] * 11, [0] * 11], None, ["a", "b"]), np.array([False, True])
    assert len(smallest_inversions(np.ones((1, 11)), head, wanted[None]).dimensions[0]) == 6
    assert mending_share(np.ones(11), head, wanted, 6, 50, seed=0) == 1
    assert mending_share(np.ones(11), head, wanted, 5, 50, seed=0) == 0


def test_a_bias_that_no_inversion_overcomes():
    head = LinearHead([[1, 1], [0, 0]], [9, 0], ["a", "b"])
    found = smallest_inversions(np.ones((2, 2)), head, np.array([[False, True], [False, False]]))
    assert found.dimensions == [None, None]
