"""Reading a word as its strongest named axes, and finding words that light several regions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.analysis.axes.basis import ReadableAxes
from conceptual_shadows.analysis.axes.regions import Region
from conceptual_shadows.analysis.examples import Example
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.neighbours import top_indices, unit_rows
from conceptual_shadows.analysis.vocabulary import Vocabulary

LIT = 3.0  # standard deviations
SENSES = ("bass", "apple", "jaguar", "python")
COMMON_WORDS = 5000


@dataclass(frozen=True)
class Light:
    label: str  # of a region
    axis: int  # the brightest there
    patch: list[int]  # the region's axes that touch it


@dataclass(frozen=True)
class Reading:
    word: str
    raw: np.ndarray
    values: np.ndarray
    strongest: list[int]  # named axes
    lights: list[Light]  # brightest first


def read(example: Example, readable: ReadableAxes, regions: Sequence[Region]) -> Reading:
    values = readable.axes.transform(example.vector)
    homes = {axis: (r.label, patch) for r in regions for patch in r.patches for axis in patch}
    lights: dict[str, Light] = {}
    for axis in readable.strongest(values, len(values)):
        if values[axis] >= LIT and axis in homes:
            label, patch = homes[axis]
            lights.setdefault(label, Light(label, axis, patch))
    strongest = readable.strongest(values, 4)
    return Reading(example.word, example.vector, values, strongest, list(lights.values()))


def second_lights(vectors: np.ndarray, readable: ReadableAxes, regions: list[Region]) -> np.ndarray:
    """How bright each vector's second brightest region is."""
    values = readable.axes.transform(vectors)
    brightest = [values[:, region.axes].max(axis=1) for region in regions]
    return np.sort([*np.zeros((2, len(values))), *brightest], axis=0)[-2]


def words_with_senses(vocabulary: Vocabulary, second: np.ndarray) -> list[str]:
    """The well-known English ones; then the words whose `second` region is brightest."""
    known = _known(SENSES, vocabulary)
    found = (vocabulary.words[row] for row in top_indices(second, 50) if second[row] >= LIT)
    return list(dict.fromkeys([*known, *filter(_is_plain, found)]))[: len(SENSES)]


def words_with_topics(
    vocabulary: Vocabulary, readable: ReadableAxes, regions: list[Region], defaults: Sequence[str]
) -> list[str]:
    """The defaults; in place of missing ones, the common words that light a region most."""
    known = _known(defaults, vocabulary)
    common = enumerate(vocabulary.words[:COMMON_WORDS])
    rows = [row for row, word in common if len(word) > 4 and _is_plain(word)]
    if len(known) == len(defaults) or not rows:
        return known
    # At length one, or the longest vectors would win, and fill their pictures with dark pixels.
    values = unit_rows(readable.axes.transform(vocabulary.vectors[rows]))
    lights = sorted((values[:, r.axes].max(axis=1) for r in regions), key=lambda v: -v.max())
    found = [vocabulary.words[rows[light.argmax()]] for light in lights]
    return list(dict.fromkeys(known + found))[: len(defaults)]


def _known(english: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    return [word for word in english if vocabulary.english and vocabulary.find(word) is not None]


def _is_plain(word: str) -> bool:
    return word.isalpha() and len(word) > 2 and not is_explicit(word)
