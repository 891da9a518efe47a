"""What the paper says of spaCy's small English tagger."""

from collections.abc import Iterator

import numpy as np

from conceptual_shadows.analysis.cases import Case
from conceptual_shadows.analysis.claims.verdict import Claim, claim, count_claim
from conceptual_shadows.analysis.pos.study import PosStudy

CLOSED = ("CC", "DT", "EX", "IN", "MD", "PDT", "PRP", "PRP$", "WDT", "WP", "WP$", "WRB")
GRADED = ("JJR", "JJS", "RBR", "RBS")
NOUNS_AND_VERBS = ("NN", "VB")  # with every tag that starts so
FEW = 10
SHUFFLES = 9999


def occlusion_claims(pos: PosStudy, seed: int) -> Iterator[Claim]:
    yield count_claim("brown-tokens", 166_738, pos.tokens)
    zero = {"tag": pos.zero_tag, "probability": pos.zero_probability}
    yield claim("zero-vector", {"tag": "NN"}, zero, zero["tag"] == "NN", pos.zero_probability < 0.5)

    counts = pos.survivor_counts
    few = counts[: FEW + 1].sum() / counts.sum()
    sizes = {"least": np.flatnonzero(counts)[0], "most": len(counts) - 1, "few": few}
    yield claim(
        "few-dimensions", {}, sizes | {"median": pos.median_survivors}, few >= 0.5, few >= 0.95
    )

    determiner, noun = pos.find("DT"), pos.find("NN")
    if determiner and noun:
        tops = {
            t.tag: {"dimension": t.top_dimension, "share": t.top_share} for t in (determiner, noun)
        }
        yield claim("dt-and-nn", {}, tops, determiner.top_share >= 0.9, noun.top_share < 0.5)

    ratio = pos.map.rms.max() / pos.map.median_rms
    yield claim("no-tagger-outliers", {}, {"ratio": ratio}, ratio < 3, not pos.map.outliers)

    best, arbitrary = pos.first_removal_raises, pos.arbitrary_removal_raises
    rises = {"best": best, "arbitrary": arbitrary}
    yield claim("first-removals", {}, rises, best >= 0.5, best >= 0.95)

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
    checks = means["closed"] > means["open"], means["graded"] > means["open"], p_value <= 0.05
    return claim("concentration", {}, means | {"p_value": p_value}, *checks)


def case_claims(cases: list[Case]) -> Iterator[Claim]:
    by_number = {case.number: case for case in cases if case.from_paper}
    garlic, heat = by_number[2], by_number[4]
    paper = {"tag": "VB", "probability": 0.49, "inversions": 2, "repaired": 0.88}
    mended = 0 < len(garlic.inversions or []) <= 2
    checks = not garlic.right, garlic.predicted.startswith("VB"), mended
    yield claim("garlic", paper, _outcome(garlic), *checks)
    yield claim("heat", {"tag": "JJ"}, _outcome(heat), not heat.right, heat.predicted == "JJ")
    others = [by_number[number] for number in (1, 3, 5)]
    outcomes = {str(case.number): _outcome(case) for case in others}
    yield claim("right-sentences", {}, outcomes, *(case.right for case in others))


def _outcome(case: Case) -> dict[str, object]:
    return {
        "tags": list(case.probabilities.items())[:3],
        "expected": case.expected,
        "inversions": case.inversions,
        "repaired": case.repaired_probability,
        "mending_share": case.mending_share,
    }
