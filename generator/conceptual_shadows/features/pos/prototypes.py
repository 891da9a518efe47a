"""Each tag's prototype and survival mask, and the layout that they are drawn in."""

from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.core.arranging import (
    arrange,
    dimension_similarity,
    distance_map,
    random_scores,
)
from conceptual_shadows.core.head import LinearHead, labels_with
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.statistics import Moments, colour_scale, find_outliers, median_rms
from conceptual_shadows.features.pos.tally import TaggedWords, TagTally, tagged_words

SCALE_IN_RMS = 3  # a token's picture saturates at this many times the median root mean square
LISTED_WORDS = 3


@dataclass(frozen=True)
class TaggedText:
    """What was tagged, and by what."""

    tagger: str
    transformer: bool
    language: str | None
    tagset: str
    corpus: str | None  # the user's file; none for Brown
    characters: int | None  # of Brown
    cut_short: bool  # by the limit on tokens


@dataclass(frozen=True)
class TagShadow:
    tag: str
    tokens: int  # confident ones
    prototype: np.ndarray  # the mean of the reduced vectors
    mask: np.ndarray  # how often each dimension survives
    concentration: float | None  # see `concentration`
    mean_survivors: float
    top_dimension: int
    top_share: float
    distinct_words: int
    common_words: list[str]


@dataclass(frozen=True)
class TaggerMap:
    """The tagger's dimensions, over all counted tokens."""

    rms: np.ndarray
    median_rms: float
    outliers: list[int]
    distances: np.ndarray
    score: float
    random_score: float


@dataclass(frozen=True, eq=False)
class Prototypes:
    source: TaggedText
    layout: Layout
    scale: float  # the colour scale that all token shadows share
    map: TaggerMap
    head: LinearHead = field(metadata=BULK)
    tokens_read: int
    tokens: int  # without punctuation and the tags `left_out`
    left_out: list[str]
    confident_tokens: int
    tags: list[TagShadow]  # those with a confident token, commonest first
    mask: np.ndarray  # over all tags
    concentration: float | None  # over all tags: the control
    survivor_counts: np.ndarray  # how many tokens keep 0, 1, 2, ... dimensions
    first_removal_raises: float  # share of tokens, in log odds
    arbitrary_removal_raises: float
    words: TaggedWords = field(metadata=BULK)
    sizes: np.ndarray = field(metadata=BULK)  # labels x number of survivors
    survivals: np.ndarray = field(metadata=BULK)  # labels x dimensions
    specimens: dict[tuple[int, int], tuple[str, np.ndarray]] = field(metadata=BULK)

    def find(self, tag: str) -> TagShadow | None:
        """A label, or a part of speech pooled over its labels. None without a confident token."""
        return _tag_shadow(tag, self.head.labels, self.sizes, self.survivals, self.words)


def summarise(tally: TagTally, source: TaggedText, seed: int) -> Prototypes:
    """The tally must hold a counted token."""
    summary, words, labels = tally.moments(), tagged_words(tally), tally.head.labels
    similarity = dimension_similarity(summary)
    layout = arrange(similarity, seed)
    confident, survivals = int(tally.sizes.sum()), tally.survivals.sum(axis=0)
    tags = (_tag_shadow(tag, labels, tally.sizes, tally.survivals, words) for tag in labels)
    return Prototypes(
        source=source,
        layout=layout,
        scale=colour_scale(SCALE_IN_RMS * median_rms(summary.rms)),
        map=_map(summary, similarity, layout, seed),
        head=tally.head,
        tokens_read=tally.read,
        tokens=summary.count,
        left_out=tally.left_out,
        confident_tokens=confident,
        tags=sorted(filter(None, tags), key=lambda shadow: -shadow.tokens),
        mask=survivals / max(confident, 1),
        concentration=concentration(survivals, confident),
        survivor_counts=np.trim_zeros(tally.sizes.sum(axis=0), "b"),
        first_removal_raises=int(tally.rises[0]) / max(confident, 1),
        arbitrary_removal_raises=int(tally.rises[1]) / max(confident, 1),
        words=words,
        sizes=tally.sizes,
        survivals=tally.survivals,
        specimens=tally.specimens,
    )


def concentration(survivals: np.ndarray, tokens: int) -> float | None:
    """The chance that a dimension that one token keeps is kept by another token too.

    A token is never compared with itself, so a rare tag does not look more concentrated.
    """
    if tokens < 2 or not survivals.any():
        return None
    counts = survivals.astype(np.float64)
    return float(counts @ (counts - 1) / ((tokens - 1) * counts.sum()))


def _tag_shadow(
    tag: str, labels: list[str], sizes: np.ndarray, survivals: np.ndarray, words: TaggedWords
) -> TagShadow | None:
    chosen = labels_with(tag, labels)
    tokens, counts = int(sizes[chosen].sum()), survivals[chosen].sum(axis=0)
    if not tokens:
        return None
    frequencies = words.frequencies(chosen)
    return TagShadow(
        tag=tag,
        tokens=tokens,
        prototype=words.total(chosen) / tokens,
        mask=counts / tokens,
        concentration=concentration(counts, tokens),
        mean_survivors=float(counts.sum() / tokens),
        top_dimension=int(counts.argmax()),
        top_share=float(counts.max() / tokens),
        distinct_words=len(frequencies),
        common_words=[word for word, _ in frequencies.most_common(LISTED_WORDS)],
    )


def _map(summary: Moments, similarity: np.ndarray, layout: Layout, seed: int) -> TaggerMap:
    rms = summary.rms
    return TaggerMap(
        rms=rms,
        median_rms=median_rms(rms),
        outliers=find_outliers(rms),
        distances=distance_map(layout, summary),
        score=layout.score(similarity),
        random_score=float(np.mean(random_scores(similarity, seed))),
    )
