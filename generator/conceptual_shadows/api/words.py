"""Words and concepts by name, as shadows in both bases."""

from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.embeddings import unknown_word
from conceptual_shadows.config import Settings
from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.report.picture import Shadow
from conceptual_shadows.sections.axes import readable_axes
from conceptual_shadows.sections.inputs import embeddings, vocabulary
from conceptual_shadows.sections.layout import dimension_map
from conceptual_shadows.stages import Run


@dataclass(frozen=True)
class WordShadows:
    raw: Shadow
    axes: Shadow | None  # none if the embedding is too small to have axes
    topics: list[tuple[int, str]]  # the strongest named axes


def word_shadows(words: list[str], settings: Settings) -> list[WordShadows]:
    run = Run(settings)
    found = [_look_up(word, run) for word in words]  # a typo fails before anything is fitted
    raw = run.get(dimension_map)
    shadows = [Shadow(vector, raw.layout, word, raw.scale) for word, vector in found]
    try:
        readable = run.get(readable_axes)
    except NotApplicableError:
        return [WordShadows(shadow, None, []) for shadow in shadows]
    result = []
    for shadow in shadows:
        values = readable.axes.transform(shadow.values)
        topics = [(axis, str(readable.names[axis])) for axis in readable.strongest(values)]
        turned = Shadow(values, readable.axes.layout, shadow.label, readable.scale)
        result.append(WordShadows(shadow, turned, topics))
    return result


def _look_up(word: str, run: Run) -> tuple[str, np.ndarray]:
    """The analysed words are cached, so most words need no model."""
    analysed = run.get(vocabulary)
    if word in analysed.positions:
        return word, analysed.vectors[analysed.positions[word]]
    table = run.get(embeddings)
    if (position := table.find(word)) is None:
        raise unknown_word(word, table.words, table.name)
    return table.words[position], table.take([position])[0]
