"""The Parts of speech pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.privacy import CommonWords
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.pos.prototypes import TagShadow
from conceptual_shadows.features.pos.stages import publishable_words
from conceptual_shadows.features.pos.study import Curve, PosStudy
from conceptual_shadows.features.pos.tally import TagTypicality
from conceptual_shadows.pipeline.publishing import findings_only, without_head
from conceptual_shadows.pipeline.stages import use
from conceptual_shadows.render.charts import BLUE, ORANGE, RED, chart
from conceptual_shadows.render.site import Site

MAX_BARS = 40
TAGS_PER_PAGE, WIDE_TAGS_PER_PAGE, WIDE = 60, 12, 1024


def write(site: Site, result: PosStudy, raw: Basis = use(raw_basis)) -> None:
    site.layout("tagger", result.layout)
    if result.tags:
        site.csv("pos/tags.csv", _tag_columns(result.tags))
        site.csv("pos/prototypes.csv", _pixel_columns(result.tags))
    for number, ranked in enumerate(result.typical, 1):
        site.csv(f"pos/typical-{number}.csv", ranked.ranking)
    size = TAGS_PER_PAGE if result.head.dimensions <= WIDE else WIDE_TAGS_PER_PAGE
    rarer = []
    for number, start in enumerate(range(size, len(result.tags), size), 2):
        folder, tags = f"pos/tags-{number}", result.tags[start : start + size]
        site.page(folder, "tags", tags=tags, first=start + 1)
        rarer.append((folder, start + 1, start + len(tags)))
    site.page("pos", "pos", raw=raw, tags=result.tags[:size], rarer=rarer)


def without_texts(result: PosStudy, common: CommonWords = use(publishable_words)) -> PosStudy:
    def typical(ranked: TagTypicality) -> TagTypicality:
        rows = [row for row, word in enumerate(ranked.ranking["word"]) if word in common]
        return replace(
            ranked,
            most=[entry for entry in ranked.most if entry.word in common],
            least=[entry for entry in ranked.least if entry.word in common],
            ranking={name: [cells[row] for row in rows] for name, cells in ranked.ranking.items()},
        )

    curve = result.curve
    return replace(
        result,
        tags=[replace(tag, common_words=common.among(tag.common_words)) for tag in result.tags],
        curve=replace(curve, word=None) if curve and str(curve.word) not in common else curve,
        typical=list(map(typical, result.typical)),
        ensembles=[replace(each, words=common.among(each.words)) for each in result.ensembles],
    )


def confidence(curve: Curve, alt: str, labels: list[str]) -> Markup:
    """In log odds, as a probability hides all that happens near 1. Labels: stops, x and y."""
    log_odds = curve.removals.log_odds
    with chart(alt, size=(4.4, 2.9), margins=(0.6, 0.52, 0.1, 0.35)) as drawing:
        axes = drawing.axes
        axes.plot(log_odds, color=BLUE)
        for stop, colour, marker, label in zip(
            curve.stops, (ORANGE, RED), "os", labels, strict=False
        ):
            level = np.log(stop.threshold / (1 - stop.threshold))
            axes.axhline(level, color=colour, linestyle=":", linewidth=1)
            axes.plot(stop.removed, log_odds[stop.removed], marker, color=colour, label=label)
        axes.set(xlabel=labels[-2], ylabel=labels[-1])
        axes.xaxis.get_major_locator().set_params(integer=True)
        drawing.legend_above(2)
    return drawing.html


def survivors(counts: np.ndarray, alt: str, labels: list[str]) -> Markup:
    """Labels: the x axis and the y axis."""
    shares = 100 * counts / counts.sum()
    with chart(alt, size=(4.4, 2.4), margins=(0.6, 0.52, 0.1, 0.1)) as drawing:
        axes = drawing.axes
        if len(counts) <= MAX_BARS:
            axes.bar(np.flatnonzero(counts), shares[counts > 0], color=BLUE)
        else:
            axes.stairs(shares, np.arange(len(counts) + 1) - 0.5, fill=True, color=BLUE)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    return drawing.html


def _tag_columns(tags: Sequence[TagShadow]) -> dict[str, list[Any]]:
    names = "tag tokens distinct_words concentration mean_survivors top_dimension top_share"
    return {name: [getattr(tag, name) for tag in tags] for name in names.split()}


def _pixel_columns(tags: Sequence[TagShadow]) -> dict[str, Any]:
    """One row for each dimension that a tag ever keeps."""
    kept = [(tag, int(dimension)) for tag in tags for dimension in np.flatnonzero(tag.mask)]
    return {
        "tag": [tag.tag for tag, _ in kept],
        "dimension": [dimension for _, dimension in kept],
        "prototype": [tag.prototype[dimension] for tag, dimension in kept],
        "survival": [tag.mask[dimension] for tag, dimension in kept],
    }


PUBLIC = {
    "embedding": findings_only,
    "lists": findings_only,
    "tagger": without_head,
    "texts": without_texts,
}
FIGURES = confidence, survivors
