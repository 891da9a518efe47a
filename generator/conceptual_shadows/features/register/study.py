"""Register: whether two dimensions carry formality, and what they do."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.examples import Examples, choose_examples
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.rankings import Ends, Ranking, both_ends, full_ranking
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import colour_scale, median_rms, root_mean_square
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.register import words as register_words
from conceptual_shadows.features.register.pair import PairTest, find_pair
from conceptual_shadows.features.register.swaps import Swap, Swapper, SwapSurvey

MIN_WORDS = 10  # of each kind
SMALL_TABLE = 20_000  # a larger table in another language holds English words by accident
SWAP_WORDS = ("elucidate", "sufficient", "occur", "corrosion", "covertly")
SURVEY_WORDS = 200
STANDS_OUT = 4  # times the median root mean square


@dataclass(frozen=True)
class Together:
    """How often both dimensions stand out, each in the direction that it takes in its own words."""

    threshold: float
    directions: list[int]
    both: float
    by_chance: float
    correlation: float


@dataclass(frozen=True)
class PairDetails:
    ends: Ends
    together: Together
    examples: Examples
    swaps: list[Swap]
    survey: SwapSurvey
    negated: bool  # the swap and its control also change both signs
    ranking: Ranking | None = field(metadata=BULK)
    points: np.ndarray = field(metadata=BULK)  # all words x the pair
    formal_points: np.ndarray = field(metadata=BULK)
    informal_points: np.ndarray = field(metadata=BULK)


@dataclass(frozen=True)
class RegisterStudy:
    pair: list[int] | None  # formal, informal
    built_in: bool
    formal_words: int
    informal_words: int
    missing: list[str]  # of the user's words
    test: PairTest | None = None  # none if there are too few words
    formal_shadow: np.ndarray | None = None  # the mean of the formal words
    informal_shadow: np.ndarray | None = None
    details: PairDetails | None = None

    def score(self, vectors: np.ndarray) -> np.ndarray:
        """r: higher is more formal. Only for a study that found a pair."""
        assert self.test
        return _r(vectors, self.test)


def study_register(
    embeddings: Embeddings,
    items: Items,
    formal_words: Sequence[str] | None,
    informal_words: Sequence[str] | None,
    swap_words: Sequence[str] | None,
    seed: int,
) -> RegisterStudy:
    asked = [*(formal_words or ()), *(informal_words or ())]
    missing = [word for word in asked if embeddings.find(word) is None]
    english = items.english or (not embeddings.language and len(embeddings) <= SMALL_TABLE)
    formal, informal = distinct_vectors(
        embeddings,
        formal_words or (register_words.FORMAL if english else ()),
        informal_words or (register_words.INFORMAL if english else ()),
    )
    basics = (not asked, len(formal), len(informal), missing)
    if min(len(formal), len(informal)) < MIN_WORDS:
        if asked:
            raise ShadowsError(
                f"[register]: {items.name} has distinct vectors for {len(formal)} formal and "
                f"{len(informal)} informal words, and the test needs {MIN_WORDS} of each. Add "
                "words to `formal` and `informal`."
            )
        return RegisterStudy(None, *basics)
    test = find_pair(formal, informal, seed)
    if not test.passes:
        return RegisterStudy(None, *basics, test)

    means = np.stack([formal.mean(axis=0), informal.mean(axis=0)])
    scores = _r(items.vectors, test)
    most_formal = top_indices(scores, max(SURVEY_WORDS, len(scores) // 4))
    fit = [w for w in SWAP_WORDS if items.find(w) is not None]
    fit += [w for row in most_formal[:50] if not is_explicit(w := items.labels[row])]
    examples = choose_examples(embeddings, items, swap_words or fit[:5], SWAP_WORDS)
    # A dimension's sign is arbitrary, so each is read in the direction in which it stands out.
    peaks = means[np.abs(means[:, test.dimensions]).argmax(axis=0), test.dimensions]
    negate = bool((peaks[0] < 0) != (peaks[1] < 0))
    swapper = Swapper(items, test.dimensions, seed, negate)
    surveyed = np.random.default_rng(seed).permutation(most_formal)[:SURVEY_WORDS]
    details = PairDetails(
        ends=both_ends(items, scores),
        together=_together(items.vectors, test.dimensions, means),
        examples=examples,
        swaps=swapper.examples(examples.found) if examples.found else [],
        survey=swapper.survey(surveyed, means[0] - means[1]),
        negated=negate,
        ranking=full_ranking(items, scores),
        points=items.vectors[:, test.dimensions],
        formal_points=formal[:, test.dimensions],
        informal_points=informal[:, test.dimensions],
    )
    return RegisterStudy(test.dimensions, *basics, test, means[0], means[1], details)


def _r(vectors: np.ndarray, test: PairTest) -> np.ndarray:
    return vectors[..., test.dimensions] @ np.array(test.signs, np.float32)


def distinct_vectors(embeddings: Embeddings, *lists: Sequence[str]) -> list[np.ndarray]:
    """A shared vector counts once, or it could be held out and trained on; in both lists, never."""
    found = [[at for w in words if (at := embeddings.find(w)) is not None] for words in lists]
    blocks = [embeddings.take(places) for places in found]
    rows = [{code: n for n, code in enumerate(row_hashes(block).tolist())} for block in blocks]
    unusable = set(rows[0]) & set(rows[1]) | {0}
    return [
        block[[n for code, n in by_code.items() if code not in unusable]]
        for block, by_code in zip(blocks, rows, strict=True)
    ]


def _together(vectors: np.ndarray, pair: list[int], means: np.ndarray) -> Together:
    threshold = colour_scale(STANDS_OUT * median_rms(root_mean_square(vectors)))
    directions = np.where(means[[0, 1], pair] < 0, -1, 1)
    out = vectors[:, pair] * directions > threshold
    return Together(
        threshold,
        directions.tolist(),
        float(out.all(axis=1).mean()),
        float(out.mean(axis=0).prod()),
        float(np.nan_to_num(np.corrcoef(vectors[:, pair].T)[0, 1])),
    )
