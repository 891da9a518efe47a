"""Scored texts: their scale, checked, cut into words and dealt into folds."""

from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import ScoredTexts
from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.convolution.tokens import NO_WORDS, UNKNOWN, Texts, encode, is_word

SKEWED = 10  # a maximum this many times the median, as with prices, calls for a logarithm
FOLDS = 10
MIN_TEXTS = 50
MIN_COVERAGE = 0.5
MAX_TOKENS_PER_TEXT = 100_000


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


@dataclass(frozen=True, eq=False)
class Part:
    texts: Texts
    targets: np.ndarray  # from 0 to 1
    groups: np.ndarray  # equal for repeats of one text


@dataclass(frozen=True)
class DataSummary:
    name: str
    corpus: str | None
    texts: int
    repeats: int
    skipped_rows: int
    coverage: float
    train: int
    validation: int
    test: int


@dataclass(frozen=True, eq=False)
class Dataset:
    summary: DataSummary
    scale: Scale
    whole: Part = field(metadata=BULK)
    folds: np.ndarray = field(metadata=BULK)
    test_texts: list[str] = field(metadata=BULK, repr=False)  # of fold 0, as they were written

    def split(self, test_fold: int = 0) -> tuple[Part, Part, Part]:
        """The training, validation and test texts."""
        turn = (self.folds - test_fold) % FOLDS
        return self._part(turn > 1), self._part(turn == 1), self._part(turn == 0)

    def _part(self, chosen: np.ndarray) -> Part:
        rows = np.flatnonzero(chosen)
        whole = self.whole
        return Part(whole.texts.select(rows), whole.targets[rows], whole.groups[rows])


def deal(data: ScoredTexts, scale_kind: str, seed: int) -> Dataset:
    """The folds, with the texts cut into plain words. It is the same for every embedding."""
    texts = encode(data.texts, NO_WORDS)
    groups = _group_repeats(texts)
    distinct = int(groups.max(initial=-1)) + 1
    if distinct < MIN_TEXTS:
        raise ShadowsError(
            f"{data.origin}: too few rows. It has {distinct} different texts with a score, and "
            f"training, validating and testing need at least {MIN_TEXTS}. Add more rows."
        )
    scale = fit_scale(data, scale_kind)
    targets = scale.to_unit(data.scores)
    folds = _folds(groups, targets, np.random.default_rng(seed))
    if np.ptp(targets[folds > 1]) == 0:
        raise ShadowsError(
            f"{data.origin}: the {data.score_name} is constant in the texts kept for training, as "
            "so few rows differ. Add texts with other scores."
        )
    sizes = [int(rows.sum()) for rows in (folds > 1, folds == 1, folds == 0)]
    counts = len(texts), len(texts) - distinct, data.skipped_rows
    summary = DataSummary(data.name, data.corpus, *counts, 0.0, *sizes)
    test_texts = [data.texts[row] for row in np.flatnonzero(folds == 0)]
    return Dataset(summary, scale, Part(texts, targets, groups), folds, test_texts)


def prepare(dealt: Dataset, data: ScoredTexts, embeddings: Embeddings) -> Dataset:
    """The same folds, with the texts cut into this embedding's words."""
    if data.corpus and embeddings.language not in (None, "en"):
        raise NotApplicableError(
            f"{embeddings.name} is for the language '{embeddings.language}', so it covers the "
            f"English of {data.origin} only by accident. Name texts in its language as `data` "
            "under [cnn]."
        )
    texts = encode(data.texts, embeddings)
    if (longest := int(texts.lengths.max())) > MAX_TOKENS_PER_TEXT:
        raise ShadowsError(
            f"{data.origin}: one text has {longest:,} words, and the limit is "
            f"{MAX_TOKENS_PER_TEXT:,}. Shorten it, or look for a quotation mark left open."
        )
    summary = replace(dealt.summary, coverage=texts.coverage())
    dataset = replace(dealt, summary=summary, whole=replace(dealt.whole, texts=texts))
    _check_coverage(dataset, data, embeddings.name)
    return dataset


def _check_coverage(dataset: Dataset, data: ScoredTexts, embeddings_name: str) -> None:
    train = dataset.split()[0]
    coverage = min(dataset.summary.coverage, train.texts.coverage())
    if coverage < MIN_COVERAGE:
        counts = train.texts.counts() * (train.texts.positions == UNKNOWN)
        unknown = (train.texts.words[at] for at in np.argsort(-counts)[:20] if counts[at])
        examples = ", ".join([repr(word[:30]) for word in unknown if is_word(word)][:3])
        # A built-in corpus was not the user's choice, so the build goes on without the section.
        raise (NotApplicableError if data.corpus else ShadowsError)(
            f"{embeddings_name} covers too little of {data.origin}: it has vectors for "
            f"{coverage:.0%} of the words, and the model needs {MIN_COVERAGE:.0%}. "
            f"{f'It lacks {examples}. ' if examples else ''}Use a larger embedding, or name texts "
            "in its language as `data` under [cnn]."
        )


def _group_repeats(texts: Texts) -> np.ndarray:
    """One number for texts that differ only in letter case, spacing or punctuation."""
    numbers: dict[str, int] = {}
    plain = np.array(
        [numbers.setdefault(w.casefold(), len(numbers)) if is_word(w) else -1 for w in texts.words],
        np.int32,
    )
    groups: dict[bytes, int] = {}
    result = np.empty(len(texts), np.intp)
    for row in range(len(texts)):
        words = plain[texts.tokens[texts.starts[row] : texts.starts[row + 1]]]
        result[row] = groups.setdefault(words[words >= 0].tobytes(), len(groups))
    return result


def _folds(groups: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each text's fold. Groups are dealt in order of score, so every fold gets the same mix."""
    means = np.bincount(groups, targets) / np.bincount(groups)
    order = np.lexsort((rng.random(len(means)), means))
    rounds = np.tile(np.arange(FOLDS), (len(means) // FOLDS + 1, 1))
    fold_of_group = np.empty(len(means), np.int8)
    fold_of_group[order] = rng.permuted(rounds, axis=1).ravel()[: len(means)]
    return fold_of_group[groups]
