"""Words and concepts by name, as shadows in both bases."""

from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.core.embeddings import unknown_word
from conceptual_shadows.core.taxonomy import is_class_name
from conceptual_shadows.features.axes.stages import readable_axes
from conceptual_shadows.features.layout.stages import dimension_map
from conceptual_shadows.features.overview.stages import embeddings, likely_words
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.render.picture import Shadow


@dataclass(frozen=True)
class WordShadows:
    raw: Shadow
    axes: Shadow
    topics: list[tuple[int, str]]  # the strongest named axes


def word_shadows(names: list[str], settings: Settings) -> list[WordShadows]:
    run = Run(settings)
    # Words first, so that a typo fails before anything is fitted.
    words = {name: _look_up(name, run) for name in names if not _is_concept(name, run)}
    return [_word(*words[name], run) if name in words else _concept(name, run) for name in names]


def _word(word: str, vector: np.ndarray, run: Run) -> WordShadows:
    dimensions = run.get(dimension_map)
    raw = Shadow(vector, dimensions.layout, word, dimensions.scale)
    readable = run.get(readable_axes)
    values = readable.axes.transform(vector)
    topics = [(axis, str(readable.names[axis])) for axis in readable.strongest(values)]
    return WordShadows(raw, Shadow(values, readable.axes.layout, word, readable.scale), topics)


def _concept(name: str, run: Run) -> WordShadows:
    """On the words' colour scales, so that the two can stand side by side."""
    from conceptual_shadows.features.concepts.api import draw_concept

    found = draw_concept(run, name)
    raw = replace(found.raw, scale=run.get(dimension_map).scale)
    return WordShadows(raw, replace(found.axes, scale=run.get(readable_axes).scale), found.topics)


def _is_concept(name: str, run: Run) -> bool:
    return is_class_name(name) and name not in run.get(likely_words)


def _look_up(word: str, run: Run) -> tuple[str, np.ndarray]:
    likely = run.get(likely_words)
    if word in likely:
        return word, likely[word]
    table = run.get(embeddings)
    if (position := table.find(word)) is None:
        raise unknown_word(word, table.words, table.name)
    return table.words[position], table.take([position])[0]
