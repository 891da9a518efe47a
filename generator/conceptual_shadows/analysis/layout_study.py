"""How good a layout is, beside the alternatives, and where its outliers sit."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.examples import Examples
from conceptual_shadows.analysis.grid import Layout, random_layout
from conceptual_shadows.analysis.layout import dimension_similarity, organise
from conceptual_shadows.analysis.moments import Moments, moments
from conceptual_shadows.analysis.paper_recipe import MAX_DIMENSIONS, PaperRecipe, paper_recipe
from conceptual_shadows.analysis.polish import polish
from conceptual_shadows.analysis.scales import colour_scale
from conceptual_shadows.errors import ShadowsError

GALLERY = ("elucidate", "explain", "hi", "sufficient", "enough", "garlic", "violin", "penguin")
RANDOM_LAYOUTS = 20
SCALE_QUANTILE = 0.998


@dataclass(frozen=True)
class Scores:
    """Mean absolute correlation of pixels that share an edge."""

    used: float
    random: float
    random_std: float
    paper: float | None
    som: float
    polished: float
    ceiling: float


@dataclass(frozen=True)
class DimensionMap:
    layout: Layout
    method: str  # "polished", "paper" or "saved"
    scores: Scores
    recipe: PaperRecipe | None
    distances: np.ndarray
    scale: float  # the colour scale that all word shadows share


@dataclass(frozen=True)
class LayoutStudy:
    shape: tuple[int, int]
    cells: np.ndarray
    map: DimensionMap
    gallery: Examples


def map_dimensions(
    vectors: np.ndarray, method: str, saved: Layout | None, seed: int
) -> DimensionMap:
    summary = moments(vectors)
    similarity = dimension_similarity(summary)
    width = len(similarity)
    recipe = paper_recipe(vectors, seed) if width <= MAX_DIMENSIONS else None
    if method == "paper" and recipe is None and saved is None:
        raise ShadowsError(
            f"The paper's recipe handles up to {MAX_DIMENSIONS:,} dimensions, and these vectors "
            f"have {width:,}. Remove `method` from [layout] in the settings."
        )
    som = organise(similarity, seed)
    polished = polish(som, similarity, seed)
    layout = saved or (recipe.layout if recipe and method == "paper" else polished)
    chance = random_scores(similarity, seed)
    scores = Scores(
        used=layout.score(similarity),
        random=float(np.mean(chance)),
        random_std=float(np.std(chance)),
        paper=recipe.layout.score(similarity) if recipe else None,
        som=som.score(similarity),
        polished=polished.score(similarity),
        ceiling=best_partners(similarity),
    )
    sample = vectors[:: max(1, vectors.size >> 20)]
    return DimensionMap(
        layout,
        "saved" if saved else method,
        scores,
        recipe,
        distance_map(layout, summary),
        colour_scale(sample, SCALE_QUANTILE),
    )


def random_scores(similarity: np.ndarray, seed: int) -> list[float]:
    """The control for a layout's score."""
    rng = np.random.default_rng(seed)
    return [random_layout(len(similarity), rng).score(similarity) for _ in range(RANDOM_LAYOUTS)]


def best_partners(similarity: np.ndarray) -> float:
    """The score if every dimension could touch its four best partners."""
    rows = enumerate(similarity)
    return float(np.mean([np.sort(np.delete(row, own))[-4:] for own, row in rows]))


def distance_map(layout: Layout, summary: Moments) -> np.ndarray:
    """Each dimension's mean distance to its neighbours: the RMS of their difference over words."""
    first, second = layout.edges().T
    variance, mean = summary.std**2, summary.mean
    squared = variance[first] + variance[second] - 2 * summary.covariance[first, second]
    distance = np.sqrt((squared + (mean[first] - mean[second]) ** 2).clip(0))
    ends, count = np.concatenate([first, second]), len(mean)
    return np.bincount(ends, np.tile(distance, 2), count) / np.bincount(ends, None, count).clip(1)
