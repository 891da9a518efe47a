"""What the paper says of its GloVe vectors."""

from collections.abc import Iterator

import numpy as np

from conceptual_shadows.analysis.auc import auc
from conceptual_shadows.analysis.claims.verdict import Claim, claim, count_claim
from conceptual_shadows.analysis.dimensions import DimensionStudy, profile
from conceptual_shadows.analysis.examples import Example
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.layout_study import DimensionMap
from conceptual_shadows.analysis.register_words import FORMAL, INFORMAL
from conceptual_shadows.analysis.swaps import Swapper
from conceptual_shadows.analysis.vocabulary import Vocabulary

FORMAL_DIMENSION, INFORMAL_DIMENSION, ADULT_DIMENSION = 105, 140, 86
PAIR, CLUSTER = [FORMAL_DIMENSION, INFORMAL_DIMENSION], [9, 17]
STANDS_OUT = 1.5  # our reading of the paper's "dark red" and "dark blue"
SERVICE_WORDS = ("management", "service", "customer")
CATHOLIC_WORDS = ("antipope", "tonsured", "archpriest")
SWAPS = {
    "elucidate": "explain",
    "sufficient": "enough",
    "corrosion": "rust",
    "covertly": "secret",
    "occur": "happen",
}


def applies(vocabulary: Vocabulary) -> bool:
    """The paper's vectors, over WordNet's words, with all the words that it names."""
    named = {*SWAPS, *SERVICE_WORDS, *CATHOLIC_WORDS, "hi"}
    whole = vocabulary.source == "wordnet" and not vocabulary.capped
    return vocabulary.is_paper and whole and named <= set(vocabulary.positions)


def vector_claims(
    vocabulary: Vocabulary, raw: DimensionMap, dimensions: DimensionStudy, seed: int
) -> Iterator[Claim]:
    yield count_claim("wordnet-words", 64_466, vocabulary.candidates)
    assert raw.recipe
    used, error = raw.recipe.neurons_used, raw.recipe.quantisation_error
    ours = {"neurons": used, "error": error, "score": raw.scores.paper, "random": raw.scores.random}
    paper = {"neurons": 300, "error": 0.0005}
    yield claim("one-to-one", paper, ours, used >= 0.99 * 300, error <= 10 * paper["error"])

    named = [*PAIR, ADULT_DIMENSION, *CLUSTER]
    found = [outlier.dimensions[0] for outlier in dimensions.outliers]
    checks = set(named) <= set(found), set(found) <= set(named)
    yield claim("outliers", {"dimensions": named}, {"dimensions": found}, *checks)
    yield from _register_claims(vocabulary)
    yield _adult_claim(vocabulary)
    yield _cluster_claim(vocabulary)
    yield _swap_claim(vocabulary, seed)

    themes = dimensions.themes
    weaker = themes.outliers is not None and themes.ordinary < (themes.outliers + themes.random) / 2
    yield claim("no-theme", {}, vars(themes), weaker, themes.ordinary <= themes.random_high)


def _register_claims(vocabulary: Vocabulary) -> Iterator[Claim]:
    values = vocabulary.vectors[:, PAIR]
    formal, informal = (values[vocabulary.rows(words)] for words in (FORMAL, INFORMAL))
    means = np.stack([formal.mean(axis=0), informal.mean(axis=0)])
    ours = {"formal": means[0], "informal": means[1]}
    ours |= {word: values[vocabulary.positions[word]] for word in ("elucidate", "hi")}
    checks = (means[n, n] < -STANDS_OUT < means[1 - n, n] for n in (0, 1))
    yield claim("register-pair", {}, ours, *checks)

    red = values < -STANDS_OUT
    both, chance = red.all(axis=1).mean(), red.mean(axis=0).prod()
    shares = {"both": both, "chance": chance}
    yield claim("never-together", {}, shares, both < chance / 2, both == 0)

    highest = values.max(axis=0)
    extremes = {"highest": highest, "share": (values > STANDS_OUT).any(axis=1).mean()}
    yield claim("never-positive", {}, extremes, *(highest <= STANDS_OUT))

    listed = np.concatenate([formal, informal])
    ranked = auc((listed[:, 1] - listed[:, 0])[None], np.arange(len(listed)) < len(formal))[0]
    top = [vocabulary.words[row] for row in np.argsort(values[:, 0] - values[:, 1])[:3]]
    yield claim("r-ranks-register", {}, {"auc": ranked, "top": top}, ranked >= 0.7, ranked >= 0.9)


def _adult_claim(vocabulary: Vocabulary) -> Claim:
    share = profile(vocabulary, [ADULT_DIMENSION], [1]).explicit_high
    usual = np.mean([is_explicit(word) for word in vocabulary.words[::5]])
    return claim(
        "adult-content", {}, {"share": share, "usual": usual}, share > 10 * usual, share > 0.5
    )


def _cluster_claim(vocabulary: Vocabulary) -> Claim:
    scores = vocabulary.vectors[:, CLUSTER].sum(axis=1)
    top = {word: (scores >= scores[vocabulary.positions[word]]).mean() for word in SERVICE_WORDS}
    low = {word: (scores <= scores[vocabulary.positions[word]]).mean() for word in CATHOLIC_WORDS}
    checks = (max(shares.values()) <= 0.01 for shares in (top, low))
    return claim("catholic-to-service", {}, {"top": top, "bottom": low}, *checks)


def _swap_claim(vocabulary: Vocabulary, seed: int) -> Claim:
    examples = [Example(word, vocabulary.vectors[vocabulary.positions[word]]) for word in SWAPS]
    swaps = Swapper(vocabulary, PAIR, [-1, 1], seed).examples(examples)
    ours = {swap.word: {"swapped": swap.swapped[0], "unswapped": swap.unswapped} for swap in swaps}
    checks = (swap.swapped[0] == SWAPS[swap.word] != swap.unswapped for swap in swaps)
    return claim("swap", SWAPS, ours, *checks)
