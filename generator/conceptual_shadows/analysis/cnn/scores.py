"""Scores in their own units, and the same between 0 and 1."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.errors import ShadowsError

SKEWED = 10  # a maximum this many times the median, as with prices, calls for a logarithm


@dataclass(frozen=True, eq=False)
class ScoredTexts:
    origin: str  # starts each message about the data
    name: str  # for pages, so never a local path
    texts: list[str] = field(repr=False)
    scores: np.ndarray = field(repr=False)
    score_name: str = "score"
    labels: list[str] | None = None  # the names of the scores 0, 1, 2 ...
    skipped_rows: int = 0
    corpus: str | None = None  # set for the built-in corpora


@dataclass(frozen=True)
class Scale:
    name: str
    low: float
    high: float
    labels: list[str] | None = None
    binary: bool = False
    log_offset: float | None = None  # set if the model learns log(score + offset)

    def to_unit(self, scores: np.ndarray) -> np.ndarray:
        low, high = self._warp(self.low), self._warp(self.high)
        return (self._warp(scores) - low) / (high - low)

    def from_unit(self, shares: np.ndarray | float) -> np.ndarray:
        """Two labels have no units, so their score stays the probability of the second."""
        if self.binary:
            return np.asarray(shares)
        low, high = self._warp(self.low), self._warp(self.high)
        warped = low + shares * (high - low)
        return warped if self.log_offset is None else np.exp(warped) - self.log_offset

    def label(self, share: float) -> str | None:
        return self.labels[round(share * (len(self.labels) - 1))] if self.labels else None

    def end(self, name: str) -> int:
        """0 or 1, for an end of the scale as a user calls it."""
        ends = {"0": 0, "1": 1, "low": 0, "high": 1}
        if self.labels:
            ends |= {self.labels[0]: 0, self.labels[-1]: 1}
        if (plain := name.strip().casefold().removesuffix(".0")) not in ends:
            raise ShadowsError(
                f"{name!r} is not an end of the scale. Choose from: {', '.join(ends)}."
            )
        return ends[plain]

    def _warp(self, scores: np.ndarray | float) -> np.ndarray:
        return np.asarray(scores) if self.log_offset is None else np.log(scores + self.log_offset)


def fit_scale(data: ScoredTexts, kind: str = "auto") -> Scale:
    distinct = np.unique(data.scores)
    names = [data.labels[int(s)] if data.labels else f"{s:g}" for s in distinct[:2]]
    low, high = float(distinct[0]), float(distinct[-1])
    if len(distinct) == 1:
        raise ShadowsError(
            f"{data.origin}: the {data.score_name} is constant: every text has {names[0]!r}, so "
            "there is nothing to learn. Add texts with other scores, or choose another column."
        )
    if not np.isfinite((high - low) * (high - low) * len(data.scores)):
        raise ShadowsError(f"{data.origin}: the scores are too large to work with. Rescale them.")
    if len(distinct) == 2:
        return Scale(data.score_name, low, high, names, binary=True)
    if data.labels:
        return Scale(data.score_name, 0, len(data.labels) - 1, data.labels)
    if kind == "log" and low < 0:
        raise ShadowsError(
            f"{data.origin}: a log scale cannot hold the negative score {low:g}. Set "
            'scale = "linear" under [cnn].'
        )
    skewed = low >= 0 and high > 1 and high > SKEWED * np.median(data.scores[data.scores > 0])
    if kind == "log" or (kind == "auto" and skewed):
        return Scale(data.score_name, low, high, log_offset=0.0 if low else float(distinct[1]))
    return Scale(data.score_name, low, high)
