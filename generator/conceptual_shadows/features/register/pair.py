"""Finding the two dimensions that tell formal words from informal ones, and testing them."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.core.statistics import auc, divisor, standardised

FOLDS = 5
SHUFFLES = 199
SIGNIFICANCE = 0.01
MIN_AUC = 0.7


@dataclass(frozen=True)
class PairTest:
    """AUC is the chance that a formal word scores above an informal one."""

    dimensions: list[int]  # the best two: the formal one, then the informal one
    signs: list[int]  # +1 where formal words have the higher values
    effects: list[float]  # each one's correlation with being formal
    next_effect: float  # the size of the third best dimension's
    chance_effect: float  # the size that the best dimension reaches in 1 of 20 shuffles
    held_out_auc: float
    shuffled_auc: float
    shuffled_auc_high: float  # the best of all shuffles
    p_value: float
    random_pair_auc: float
    all_dimensions_auc: float
    passes: bool


def find_pair(formal: np.ndarray, informal: np.ndarray, seed: int) -> PairTest:
    """Words are held out by cross-validation: each is scored by a pair chosen without it."""
    rng = np.random.default_rng(seed)
    values = np.concatenate([formal, informal]).astype(np.float64)
    is_formal = np.arange(len(values)) < len(formal)
    labelings = np.stack([is_formal, *(rng.permutation(is_formal) for _ in range(SHUFFLES))])
    folds = np.concatenate([rng.permutation(len(part)) % FOLDS for part in (formal, informal)])

    aucs, random_aucs, full_aucs = [], [], []
    for fold in range(FOLDS):
        train, test = folds != fold, folds == fold
        effects = correlations(values[train], labelings[:, train])
        best = top_indices(np.abs(effects), 2)
        aucs.append(auc(_pair_scores(values[test], effects, best), labelings[:, test]))
        true = np.broadcast_to(effects[0], effects.shape)
        anywhere = rng.integers(values.shape[1], size=best.shape)
        random_aucs.append(auc(_pair_scores(values[test], true, anywhere), is_formal[None, test]))
        direction = effects[0] / divisor(values[train])
        full_aucs.append(auc((values[test] @ direction)[None], is_formal[None, test]))
    held_out, *shuffled = np.mean(aucs, axis=0)

    effects = correlations(values, labelings)
    ranked = top_indices(np.abs(effects[0]), 3)
    leaning = np.abs(formal.mean(axis=0)) - np.abs(informal.mean(axis=0))
    pair = sorted(ranked[:2].tolist(), key=lambda dimension: -leaning[dimension])
    chance = float(np.quantile(np.abs(effects[1:]).max(axis=1), 0.95))
    p_value = (1 + sum(value >= held_out for value in shuffled)) / (1 + SHUFFLES)
    both_count = np.abs(effects[0, pair]).min() > chance
    return PairTest(
        dimensions=pair,
        signs=[1 if effect > 0 else -1 for effect in effects[0, pair]],
        effects=effects[0, pair].tolist(),
        next_effect=float(np.abs(effects[0, ranked[2:]]).sum()),
        chance_effect=chance,
        held_out_auc=float(held_out),
        shuffled_auc=float(np.mean(shuffled)),
        shuffled_auc_high=float(np.max(shuffled)),
        p_value=float(p_value),
        random_pair_auc=float(np.mean(random_aucs)),
        all_dimensions_auc=float(np.mean(full_aucs)),
        passes=bool(both_count and p_value <= SIGNIFICANCE and held_out >= MIN_AUC),
    )


def correlations(values: np.ndarray, labelings: np.ndarray) -> np.ndarray:
    """Labelings x dimensions. Zero where either is constant."""
    return standardised(labelings.T.astype(float)).T @ standardised(values) / len(values)


def _pair_scores(values: np.ndarray, effects: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    signs = np.sign(np.take_along_axis(effects, pairs, axis=1))
    return np.einsum("wlp,lp->lw", values[:, pairs], signs)
