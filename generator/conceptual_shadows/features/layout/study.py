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
from conceptual_shadows.core.layout import Layout, grid_shape, random_layout
from conceptual_shadows.core.statistics import colour_scale, moments
from conceptual_shadows.core.threads import in_parallel
from conceptual_shadows.errors import ShadowsError

SAMPLE_WORDS = 10_000
NOISE_WORDS = 5000
TINY_RADIUS = 0.1
MAX_RECIPE_DIMENSIONS = 1024  # each step costs dimensions squared; wider models would take minutes
MAX_UNASKED_RECIPE_DIMENSIONS = 400  # where it only adds a row to the table of scores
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
    random_start: float  # the same polish, without the SOM
    ceiling: float
    noise: float  # what no layout of unrelated dimensions would pass


@dataclass(frozen=True)
class DimensionMap:
    layout: Layout
    method: str  # "polished", "som", "paper" or "saved"
    scores: Scores
    recipe: PaperRecipe | None
    distances: np.ndarray
    scale: float  # the colour scale that all word shadows share
    som: Layout  # before the polish
    som_distances: np.ndarray
    som_edges_kept: float  # the share of the SOM's neighbours that still touch after it
    random_edges_kept: float  # and after the polish of a random start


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
    widest = MAX_RECIPE_DIMENSIONS if method == "paper" else MAX_UNASKED_RECIPE_DIMENSIONS
    recipe = paper_recipe(vectors, seed) if width <= widest else None
    if method == "paper" and recipe is None and saved is None:
        raise ShadowsError(
            f"The paper's recipe handles up to {MAX_RECIPE_DIMENSIONS:,} dimensions, and these "
            f"vectors have {width:,}. Remove `method` from [layout] in the settings."
        )
    som = organise(similarity, seed)
    starts = [som, random_layout(width, np.random.default_rng(seed))]
    polished, control = in_parallel(lambda start: polish(start, similarity, seed), starts)
    fitted = {"polished": polished, "som": som} | ({"paper": recipe.layout} if recipe else {})
    layout = saved or fitted[method]
    chance = random_scores(similarity, seed)
    scores = Scores(
        used=layout.score(similarity),
        random=float(np.mean(chance)),
        random_std=float(np.std(chance)),
        paper=recipe.layout.score(similarity) if recipe else None,
        som=som.score(similarity),
        polished=polished.score(similarity),
        random_start=control.score(similarity),
        ceiling=best_partners(similarity),
        noise=_noise_ceiling(vectors, seed),
    )
    sample = vectors[:: max(1, vectors.size >> 20)]
    return DimensionMap(
        layout,
        "saved" if saved else method,
        scores,
        recipe,
        distance_map(layout, summary),
        colour_scale(sample, SCALE_QUANTILE),
        som,
        distance_map(som, summary),
        _edges_kept(som, polished),
        _edges_kept(som, control),
    )


def _noise_ceiling(vectors: np.ndarray, seed: int) -> float:
    """The best partners' score with each dimension shuffled on its own, which keeps its tails."""
    count, width = vectors.shape
    rng = np.random.default_rng(seed)
    rows = rng.choice(count, min(count, NOISE_WORDS), replace=False)
    columns = rng.choice(width, min(width, MAX_RECIPE_DIMENSIONS), replace=False)
    shuffled = rng.permuted(vectors[np.ix_(rows, columns)], axis=0)
    ceiling = best_partners(dimension_similarity(moments(shuffled))) * len(rows) ** 0.5
    return float(max(ceiling, 3) / count**0.5)  # a few dimensions' partners are too few to go by


def _edges_kept(before: Layout, after: Layout) -> float:
    return float(np.mean([after.touching(*edge) for edge in before.edges()]))
