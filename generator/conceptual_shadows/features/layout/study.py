"""How good a layout is, beside the paper's recipe and the other alternatives."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.arranging import (
    assign,
    best_partners,
    dimension_similarity,
    distance_map,
    leading_factor,
    organise,
    polish,
    random_scores,
    squared_distances,
    train_som,
)
from conceptual_shadows.core.examples import Examples
from conceptual_shadows.core.layout import Layout, grid_shape
from conceptual_shadows.core.statistics import colour_scale, moments
from conceptual_shadows.errors import ShadowsError

SAMPLE_WORDS = 10_000
TINY_RADIUS = 0.1
MAX_RECIPE_DIMENSIONS = 1024  # each step costs dimensions squared; wider models would take minutes
GALLERY = ("elucidate", "explain", "hi", "sufficient", "enough", "garlic", "violin", "penguin")
SCALE_QUANTILE = 0.998


@dataclass(frozen=True)
class PaperRecipe:
    layout: Layout
    neurons_used: int  # before the assignment
    quantisation_error: float


def paper_recipe(vectors: np.ndarray, seed: int) -> PaperRecipe:
    """Trains on a square factor of the sample's Gram matrix, which has the same distances."""
    count, width = vectors.shape
    rows = np.random.default_rng(seed).choice(count, min(count, SAMPLE_WORDS), replace=False)
    sample = vectors[rows].astype(np.float64)
    samples = leading_factor(sample.T @ sample, min(width, len(rows)), seed)
    shape = grid_shape(width)
    neurons = train_som(samples, shape, TINY_RADIUS, seed)
    distances = squared_distances(samples, neurons)
    return PaperRecipe(
        layout=assign(samples, neurons, shape),
        neurons_used=len(np.unique(distances.argmin(axis=1))),
        quantisation_error=float(np.sqrt(distances.min(axis=1).clip(0)).mean()),
    )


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
    recipe = paper_recipe(vectors, seed) if width <= MAX_RECIPE_DIMENSIONS else None
    if method == "paper" and recipe is None and saved is None:
        raise ShadowsError(
            f"The paper's recipe handles up to {MAX_RECIPE_DIMENSIONS:,} dimensions, and these "
            f"vectors have {width:,}. Remove `method` from [layout] in the settings."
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
