"""The Readable axes section for texts: its result, and what may be published of it."""

from dataclasses import dataclass, field, replace

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.examples import Example, Examples, choose_examples, short_rows
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.features.axes.fit import Fit
from conceptual_shadows.features.axes.regions import Region
from conceptual_shadows.features.axes.study import WordReading, read
from conceptual_shadows.features.texts.keywords import Keywords
from conceptual_shadows.features.texts.naming import DEPTHS, KeywordNaming

SHOWN_TEXTS = 5
SHOWN_KEYWORDS = 8
EXAMPLES = 4
FEWEST_AVERAGED = 20  # texts, so that none can be read back from their mean


@dataclass(frozen=True, eq=False)
class TextAxes:
    layout: Layout
    scale: float
    variance_kept: float
    naming: KeywordNaming
    top_words: list[list[str]]  # keywords of each axis's top texts, unchecked
    top_texts: list[list[str]]
    regions: list[Region]
    words: list[WordReading]  # single texts
    averages: list[WordReading]  # of all texts that hold a keyword
    word_examples: Examples = field(metadata=BULK)


def study_text_axes(
    table: Embeddings,
    items: Items,
    keywords: Keywords,
    fit: Fit,
    axes: Basis,
    naming: KeywordNaming,
    regions: list[Region],
    asked: list[str] | None,
) -> TextAxes:
    tight = sorted(regions, key=lambda region: -(region.share or 0) * len(region.axes))[:EXAMPLES]
    typical = [_typical_text(items, fit, region) for region in tight]
    examples = choose_examples(table, items, asked or typical, [""] * EXAMPLES)
    averages = []
    for region in tight:
        word = region.label.partition(", ")[0]
        if (holds := keywords.holding([[keywords.words.index(word)]])).sum() >= FEWEST_AVERAGED:
            reading = read(Example(word, items.vectors[holds].mean(axis=0)), axes, regions)
            strongest = axes.strongest(reading.values, members=holds.sum())
            averages.append(replace(reading, strongest=strongest))
    depths = [2 * check.of if check else DEPTHS[0] for check in naming.evidence]
    return TextAxes(
        layout=axes.layout,
        scale=axes.scale,
        variance_kept=fit.variance_kept,
        naming=replace(naming, names=axes.names),
        top_words=[
            keywords.spelt(keywords.of(rows[:depth], SHOWN_KEYWORDS))
            for rows, depth in zip(fit.top, depths, strict=True)
        ],
        top_texts=[[excerpt(items.labels[row]) for row in rows[:SHOWN_TEXTS]] for rows in fit.top],
        regions=regions,
        words=[read(replace(e, word=excerpt(e.word, 70)), axes, regions) for e in examples.found],
        averages=averages,
        word_examples=examples,
    )


def _typical_text(items: Items, fit: Fit, region: Region) -> str:
    """Of its axes' top texts, the short one that is nearest to their mean."""
    rows = np.unique(fit.top[region.axes, :10])
    centre = items.vectors[rows].mean(axis=0)
    rows = np.array(short_rows(items, rows.tolist()))
    return items.labels[rows[np.linalg.norm(items.vectors[rows] - centre, axis=1).argmin()]]


def without_single_shadows(result: TextAxes) -> TextAxes:
    return replace(result, words=[], word_examples=Examples([], []))


def without_top_texts(result: TextAxes) -> TextAxes:
    return replace(result, top_texts=[[] for _ in result.top_texts])
