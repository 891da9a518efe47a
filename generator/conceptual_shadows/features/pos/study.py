"""What the Parts of speech page shows beyond the prototypes. All of it is quick."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.head import LinearHead, find_tag, labels_with
from conceptual_shadows.core.records import BULK
from conceptual_shadows.features.pos.occlusion import Removals, removal_curve
from conceptual_shadows.features.pos.prototypes import Prototypes, TagShadow
from conceptual_shadows.features.pos.tally import (
    CONFIDENT,
    MIN_TOKENS,
    THRESHOLD,
    TagTypicality,
    is_showable,
    typicality,
)
from conceptual_shadows.features.register.study import RegisterStudy

# In the Penn Treebank, Universal Dependencies and the German STTS.
WORD_CLASSES = {"noun": ("NN", "NOUN"), "verb": ("VB", "VERB", "VVINF")}
PAPER_TAGGER = "en_core_web_sm"  # the paper names no version
# Of its version 3.8: the first three tags' weights times their positions, 1 to 96, summed.
PAPER_SIGNATURE = -152.746, -184.378, -406.158
ENSEMBLE_WORDS = 8


@dataclass(frozen=True)
class Stop:
    threshold: float
    removed: int
    probability: float
    kept: np.ndarray


@dataclass(frozen=True)
class Curve:
    """One token, occluded to the end."""

    word: str | None  # none where it is private
    tag: str
    vector: np.ndarray
    removals: Removals
    peak: int  # the number of removals at which confidence is highest
    stops: list[Stop]


@dataclass(frozen=True)
class Ensemble:
    register: str  # "formal" or "informal"
    word_class: str
    tag: str
    register_shadow: np.ndarray
    prototype: np.ndarray
    words: list[str]  # of this tag, at this end of the register score


@dataclass(frozen=True, eq=False)
class PosStudy(Prototypes):
    is_paper: bool  # the paper's tagger on the paper's part of Brown
    confidence: float
    threshold: float
    median_survivors: int | None
    concentration_within_tags: float | None
    zero_tag: str
    zero_probability: float
    zero_ranking: list[tuple[str, float]]
    absent_tags: list[str]  # without a confident token
    word_classes: dict[str, str]  # by tag
    curve: Curve | None
    typical: list[TagTypicality]
    too_rare: list[str]  # tags for which no typical words could be ranked
    min_word_tokens: int
    ensembles: list[Ensemble]
    register_pair: list[int] | None
    raw_scale: float  # the embedding's, for the ensembles
    head_is_public: bool = field(default=True, metadata=BULK)


def study_pos(
    found: Prototypes,
    spec: str,
    typical: Sequence[str] | None,
    register: RegisterStudy,
    raw: Basis,
    words: Embeddings,
) -> PosStudy:
    head, source = found.head, found.source
    zero = head.probabilities(np.zeros(head.dimensions))
    ranking = [(head.labels[k], float(zero[k])) for k in np.argsort(-zero, kind="stable")[:3]]
    classes = _word_classes(found)
    present = [shadow.tag for shadow in found.tags]
    usual = list(classes) or [tag for tag in present if tag != "O"][:2] or present
    tags = dict.fromkeys([find_tag(tag, head.labels) for tag in typical] if typical else usual)
    ranked = {tag: typicality(tag, labels_with(tag, head.labels), found.words) for tag in tags}
    return PosStudy(
        **{part.name: getattr(found, part.name) for part in fields(Prototypes)},
        is_paper=is_paper_tagger(spec, head) and not (source.corpus or source.cut_short),
        confidence=CONFIDENT,
        threshold=THRESHOLD,
        median_survivors=_median(found.survivor_counts),
        concentration_within_tags=_within_tags(found.tags),
        zero_tag=ranking[0][0],
        zero_probability=ranking[0][1],
        zero_ranking=ranking,
        absent_tags=[tag for tag in head.labels if tag not in present],
        word_classes=classes,
        curve=next(filter(None, (_curve(found, tag) for tag in [*usual, *present])), None),
        typical=list(filter(None, ranked.values())),
        too_rare=[tag for tag in ranked if not ranked[tag]],
        min_word_tokens=MIN_TOKENS,
        ensembles=_ensembles(found, classes, register, words) if register.pair else [],
        register_pair=register.pair,
        raw_scale=raw.scale,
    )


def is_paper_tagger(spec: str, head: LinearHead) -> bool:
    """By its published name, or by content: a retrained copy keeps the name in its metadata."""
    sums = head.weights[:3] @ np.arange(1, head.dimensions + 1)
    return spec == PAPER_TAGGER or (
        len(sums) == 3 and np.allclose(sums, PAPER_SIGNATURE, atol=0.01)
    )


def _median(counts: np.ndarray) -> int | None:
    return int(np.searchsorted(counts.cumsum(), counts.sum() / 2)) if counts.any() else None


def _within_tags(tags: list[TagShadow]) -> float | None:
    """Weighted by survivors, as the concentration over all tags is."""
    pairs = [
        (t.concentration, t.tokens * t.mean_survivors) for t in tags if t.concentration is not None
    ]
    return sum(c * weight for c, weight in pairs) / sum(w for _, w in pairs) if pairs else None


def _word_classes(found: Prototypes) -> dict[str, str]:
    tags = {name: next(filter(found.find, tags), None) for name, tags in WORD_CLASSES.items()}
    return {tag: name for name, tag in tags.items() if tag}


def _curve(found: Prototypes, tag: str) -> Curve | None:
    """An ordinary token of the tag: the first with its commonest number of survivors."""
    chosen = labels_with(tag, found.head.labels)
    keys = [key for key in found.specimens if chosen[key[0]]]
    if not keys:
        return None
    label, size = max(keys, key=lambda key: found.sizes[key])
    word, vector = found.specimens[label, size]
    removals = removal_curve(vector, found.head, label)
    stops = [
        Stop(bar, at := removals.stop(bar), float(removals.probabilities[at]), removals.kept(bar))
        for bar in (CONFIDENT, THRESHOLD)
    ]
    peak = int(removals.log_odds.argmax())
    return Curve(word, found.head.labels[label], vector, removals, peak, stops)


def _ensembles(
    found: Prototypes, classes: dict[str, str], register: RegisterStudy, embeddings: Embeddings
) -> list[Ensemble]:
    assert register.formal_shadow is not None and register.informal_shadow is not None
    ends = ("formal", register.formal_shadow, -1), ("informal", register.informal_shadow, 1)
    ensembles = []
    for tag, word_class in classes.items():
        shadow = found.find(tag)
        assert shadow
        tagged = found.words.frequencies(labels_with(tag, found.head.labels))
        # A word that the tagger gave this tag only once is too often a slip.
        known = [word for word in tagged if tagged[word] > 1 and word in embeddings]
        words = [word for word in known if word.isalpha() and is_showable(word)]
        scores = register.score(embeddings.take([embeddings.positions[word] for word in words]))
        count = min(ENSEMBLE_WORDS, len(words) // 2)
        for name, picture, sign in ends:
            top = [words[at] for at in np.argsort(sign * scores, kind="stable")[:count]]
            ensembles.append(Ensemble(name, word_class, tag, picture, shadow.prototype, top))
    return ensembles
