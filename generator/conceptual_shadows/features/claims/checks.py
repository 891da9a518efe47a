"""The paper's claims (Spillner, Porzel, Nolte and Malaka, 2023), checked against this run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import Example
from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.rankings import both_ends
from conceptual_shadows.core.records import BULK
from conceptual_shadows.features.cases.study import Case
from conceptual_shadows.features.dimensions.study import DimensionStudy, profile
from conceptual_shadows.features.layout.study import DimensionMap
from conceptual_shadows.features.pos.study import PosStudy
from conceptual_shadows.features.register.pair import find_pair
from conceptual_shadows.features.register.study import distinct_vectors
from conceptual_shadows.features.register.swaps import Swapper
from conceptual_shadows.features.register.words import FORMAL, INFORMAL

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
CLOSED = ("CC", "DT", "EX", "IN", "MD", "PDT", "PRP", "PRP$", "WDT", "WP", "WP$", "WRB")
GRADED = ("JJR", "JJS", "RBR", "RBS")
NOUNS_AND_VERBS = ("NN", "VB")  # with every tag that starts so
FEW = 10
SHUFFLES = 9999


@dataclass(frozen=True)
class Claim:
    id: str
    verdict: str
    checks: list[bool]
    paper: dict[str, Any]
    ours: dict[str, Any]
    passed: dict[str, bool] = field(metadata=BULK)  # the checks by their ids, which the page words
    subject: str = "vectors"


def claim(name: str, paper: dict[str, Any], ours: dict[str, Any], /, **checks: object) -> Claim:
    """The one rule that turns checks into a verdict."""
    passed = {check: bool(outcome) for check, outcome in checks.items()}
    outcomes = list(passed.values())
    verdict = "reproduced" if all(outcomes) else "partly" if any(outcomes) else "differs"
    return Claim(name, verdict, outcomes, paper, ours, passed)


def count_claim(name: str, paper: int, ours: int) -> Claim:
    gap = abs(ours / paper - 1)
    measured = {"count": ours, "gap": gap}
    return claim(name, {"count": paper}, measured, roughly=gap <= 0.25, closely=gap <= 0.05)


def applies(items: Items) -> bool:
    """The paper's vectors, over WordNet's words, with all the words that it names."""
    named = {*SWAPS, *SERVICE_WORDS, *CATHOLIC_WORDS, "hi"}
    whole = items.selection.source == "wordnet" and not items.selection.capped
    return (
        bool(items.lexicon and items.lexicon.is_paper) and whole and named <= set(items.positions)
    )


def vector_claims(
    embeddings: Embeddings, items: Items, raw: DimensionMap, dimensions: DimensionStudy, seed: int
) -> Iterator[Claim]:
    yield count_claim("wordnet-words", 64_466, items.selection.candidates)
    assert raw.recipe
    used, error = raw.recipe.neurons_used, raw.recipe.quantisation_error
    ours = {"neurons": used, "error": error, "score": raw.scores.paper, "random": raw.scores.random}
    paper = {"neurons": 300, "error": 0.0005}
    yield claim(
        "one-to-one", paper, ours, separated=used >= 0.99 * 300, error=error <= 10 * paper["error"]
    )

    named = [*PAIR, ADULT_DIMENSION, *CLUSTER]
    found = [outlier.dimensions[0] for outlier in dimensions.outliers]
    checks = {"all": set(named) <= set(found), "only": set(found) <= set(named)}
    yield claim("outliers", {"dimensions": named}, {"dimensions": found}, **checks)
    yield from _register_claims(embeddings, items, seed)
    yield _adult_claim(items)
    yield _cluster_claim(items)
    yield _swap_claim(items, seed)

    themes = dimensions.themes
    weaker = themes.outliers is not None and themes.ordinary < (themes.outliers + themes.random) / 2
    yield claim(
        "no-theme", {}, vars(themes), weaker=weaker, random=themes.ordinary <= themes.random_high
    )


def _register_claims(embeddings: Embeddings, items: Items, seed: int) -> Iterator[Claim]:
    """By the Register page's own functions, so that the two pages give the same numbers."""
    values = items.vectors[:, PAIR]
    formal, informal = distinct_vectors(embeddings, FORMAL, INFORMAL)
    means = np.stack([formal.mean(axis=0), informal.mean(axis=0)])[:, PAIR]
    ours = {"formal": means[0], "informal": means[1]}
    ours |= {word: values[items.positions[word]] for word in ("elucidate", "hi")}
    own = [means[n, n] < -STANDS_OUT < means[1 - n, n] for n in (0, 1)]
    yield claim("register-pair", {}, ours, formal=own[0], informal=own[1])

    red = values < -STANDS_OUT
    both, chance = red.all(axis=1).mean(), red.mean(axis=0).prod()
    shares = {"both": both, "chance": chance}
    yield claim("never-together", {}, shares, rarely=both < chance / 2, never=both == 0)

    highest = values.max(axis=0)
    extremes = {"highest": highest, "share": (values > STANDS_OUT).any(axis=1).mean()}
    low = highest <= STANDS_OUT
    yield claim("never-positive", {}, extremes, formal=low[0], informal=low[1])

    ranked = find_pair(formal, informal, seed).held_out_auc
    top = [entry.word for entry in both_ends(items, values[:, 1] - values[:, 0]).high[:3]]
    yield claim(
        "r-ranks-register",
        {},
        {"auc": ranked, "top": top},
        mostly=ranked >= 0.7,
        nearly_all=ranked >= 0.9,
    )


def _adult_claim(items: Items) -> Claim:
    share = profile(items, [ADULT_DIMENSION], [1]).explicit_high
    usual = np.mean([is_explicit(word) for word in items.labels[::5]])
    return claim(
        "adult-content",
        {},
        {"share": share, "usual": usual},
        enriched=share > 10 * usual,
        most=share > 0.5,
    )


def _cluster_claim(items: Items) -> Claim:
    scores = items.vectors[:, CLUSTER].sum(axis=1)
    top = {word: (scores >= scores[items.positions[word]]).mean() for word in SERVICE_WORDS}
    low = {word: (scores <= scores[items.positions[word]]).mean() for word in CATHOLIC_WORDS}
    checks = {"service": max(top.values()) <= 0.01, "catholic": max(low.values()) <= 0.01}
    return claim("catholic-to-service", {}, {"top": top, "bottom": low}, **checks)


def _swap_claim(items: Items, seed: int) -> Claim:
    examples = [Example(word, items.vectors[items.positions[word]]) for word in SWAPS]
    swaps = Swapper(items, PAIR, seed).examples(examples)
    ours = {swap.word: {"swapped": swap.swapped[0], "unswapped": swap.unswapped} for swap in swaps}
    checks = {swap.word: swap.swapped[0] == SWAPS[swap.word] != swap.unswapped for swap in swaps}
    return claim("swap", SWAPS, ours, **checks)


def occlusion_claims(pos: PosStudy, seed: int) -> Iterator[Claim]:
    yield count_claim("brown-tokens", 166_738, pos.tokens)
    zero = {"tag": pos.zero_tag, "probability": pos.zero_probability}
    yield claim(
        "zero-vector",
        {"tag": "NN"},
        zero,
        noun=zero["tag"] == "NN",
        weak=pos.zero_probability < 0.5,
    )

    counts = pos.survivor_counts
    few = counts[: FEW + 1].sum() / counts.sum()
    sizes = {"least": np.flatnonzero(counts)[0], "most": len(counts) - 1, "few": few}
    yield claim(
        "few-dimensions",
        {},
        sizes | {"median": pos.median_survivors},
        half=few >= 0.5,
        nearly_all=few >= 0.95,
    )

    determiner, noun = pos.find("DT"), pos.find("NN")
    if determiner and noun:
        tops = {
            t.tag: {"dimension": t.top_dimension, "share": t.top_share} for t in (determiner, noun)
        }
        yield claim("dt-and-nn", {}, tops, DT=determiner.top_share >= 0.9, NN=noun.top_share < 0.5)

    ratio = pos.map.rms.max() / pos.map.median_rms
    yield claim(
        "no-tagger-outliers", {}, {"ratio": ratio}, mild=ratio < 3, none=not pos.map.outliers
    )

    best, arbitrary = pos.first_removal_raises, pos.arbitrary_removal_raises
    rises = {"best": best, "arbitrary": arbitrary}
    yield claim("first-removals", {}, rises, half=best >= 0.5, nearly_all=best >= 0.95)

    yield _concentration_claim(pos, seed)


def _concentration_claim(pos: PosStudy, seed: int) -> Claim:
    measured = {t.tag: t.concentration for t in pos.tags if t.concentration is not None}
    closed, graded = ([measured[t] for t in tags if t in measured] for tags in (CLOSED, GRADED))
    others = [value for tag, value in measured.items() if tag.startswith(NOUNS_AND_VERBS)]
    narrow = len(closed) + len(graded)
    pooled = np.tile([*closed, *graded, *others], (SHUFFLES, 1))
    shuffled = np.random.default_rng(seed).permuted(pooled, axis=1)[:, :narrow].mean(axis=1)
    p_value = (1 + (shuffled >= pooled[0, :narrow].mean()).sum()) / (1 + SHUFFLES)
    means = {"closed": np.mean(closed), "graded": np.mean(graded), "open": np.mean(others)}
    checks = {group: means[group] > means["open"] for group in ("closed", "graded")}
    return claim("concentration", {}, means | {"p_value": p_value}, **checks, clear=p_value <= 0.05)


def case_claims(cases: list[Case]) -> Iterator[Claim]:
    by_number = {case.number: case for case in cases if case.from_paper}
    garlic, heat = by_number[2], by_number[4]
    paper = {"tag": "VB", "probability": 0.49, "inversions": 2, "repaired": 0.88}
    mended = 0 < len(garlic.inversions or []) <= 2
    checks = {
        "wrong": not garlic.right,
        "verb": garlic.predicted.startswith("VB"),
        "mended": mended,
    }
    yield claim("garlic", paper, _outcome(garlic), **checks)
    yield claim(
        "heat",
        {"tag": "JJ"},
        _outcome(heat),
        wrong=not heat.right,
        adjective=heat.predicted == "JJ",
    )
    others = [by_number[number] for number in (1, 3, 5)]
    outcomes = {str(case.number): _outcome(case) for case in others}
    yield claim(
        "right-sentences", {}, outcomes, **{str(case.number): case.right for case in others}
    )


def _outcome(case: Case) -> dict[str, object]:
    return {
        "tags": list(case.probabilities.items())[:3],
        "expected": case.expected,
        "inversions": case.inversions,
        "repaired": case.repaired_probability,
        "mending_share": case.mending_share,
    }
