"""The last layer of a classifier, and its labels as users name them.

A morphologizer's labels are composite, such as `Case=Acc|Number=Sing|POS=NOUN`. A tag is one of a
head's labels, or the part of speech that several share.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from conceptual_shadows.errors import ShadowsError, did_you_mean

LISTED_TAGS = 100


@dataclass(frozen=True, eq=False, init=False)
class LinearHead:
    """`softmax(weights @ vector + bias)`, with `weights` of shape labels x dimensions."""

    weights: np.ndarray = field(repr=False)
    bias: np.ndarray = field(repr=False)
    labels: list[str]

    def __init__(
        self, weights: ArrayLike, bias: ArrayLike | None, labels: Iterable[object]
    ) -> None:
        matrix = _numbers(weights, "weights").copy()
        if matrix.ndim != 2 or not matrix.size:
            raise ShadowsError(
                f"The weights must be a matrix of labels x dimensions, not of shape {matrix.shape}."
            )
        offsets = np.zeros(len(matrix)) if bias is None else _numbers(bias, "bias").copy()
        names = _label_names(labels)
        if len(matrix) != len(names):
            raise ShadowsError(
                f"The weights have shape {matrix.shape}, but need one row for each of the "
                f"{len(names)} labels.{_shape_remedy(matrix.shape, len(names))}"
            )
        if offsets.shape != (len(names),):
            raise ShadowsError(
                f"The bias has shape {offsets.shape}, but needs one value for each of the "
                f"{len(names)} labels. Pass None for a layer without a bias."
            )
        vars(self).update(weights=matrix, bias=offsets, labels=names)

    @property
    def dimensions(self) -> int:
        return self.weights.shape[1]

    def checked(self, vectors: ArrayLike) -> np.ndarray:
        """A caller's vector, or rows of vectors, as an array that this head can read."""
        array = _numbers(vectors, "vectors")
        if array.shape[-1:] != (self.dimensions,):
            raise ShadowsError(
                f"The vectors have shape {array.shape}, but this head reads {self.dimensions} "
                "values per token. Give one row per token, from the layer below the head."
            )
        return array

    def logits(self, vectors: ArrayLike) -> np.ndarray:
        values = self.checked(vectors).astype(np.float64, copy=False)
        return values @ self.weights.T.astype(np.float64, copy=False) + self.bias

    def probabilities(self, vectors: ArrayLike) -> np.ndarray:
        return softmax(self.logits(vectors))


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _numbers(values: ArrayLike, what: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype != np.float32:
            array = array.astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ShadowsError(
            f"The {what} must be an array or lists of real numbers, with rows of equal length. "
            "For a PyTorch tensor, pass tensor.detach().float().cpu()."
        ) from error
    if array.size and not np.isfinite([array.min(), array.max()]).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ShadowsError(f"The value at {place} of the {what} is not finite. Correct it.")
    return array


def _label_names(labels: Iterable[object]) -> list[str]:
    if isinstance(labels, dict) and set(labels) == set(range(len(labels))):
        labels = [labels[row] for row in range(len(labels))]
    if isinstance(labels, str | set | dict) or not isinstance(labels, Iterable):
        raise ShadowsError("The labels must be a list of names, in the order of the weights' rows.")
    names = [str(label) for label in labels]
    if len(names) < 2:
        raise ShadowsError(f"A head needs at least two labels, and this one has {len(names)}.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise ShadowsError(f"The label {name!r} is there {times} times. Give each row its own.")
    return names


def _shape_remedy(shape: tuple[int, ...], labels: int) -> str:
    if shape[0] == 1 and labels == 2:
        return " For a sigmoid, put a row of zeros, and a bias of zero, first."
    return " Transpose them." if shape[1] == labels else ""


def part_of_speech(label: str) -> str:
    """NOUN for a composite label that holds POS=NOUN. Any other label is its own."""
    return next((part[4:] for part in label.split("|") if part.startswith("POS=")), label)


def known_tags(labels: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*map(part_of_speech, labels), *labels]))


def labels_with(tag: str, labels: Sequence[str]) -> np.ndarray:
    """Whether each label counts as this tag."""
    return np.array([tag in (label, part_of_speech(label)) for label in labels])


def find_tag(typed: str, labels: Sequence[str]) -> str:
    """The tag that a user means, in any letter case."""
    tags, typed = known_tags(labels), typed.strip()
    if typed in tags:
        return typed
    if len(same := [tag for tag in tags if tag.casefold() == typed.casefold()]) == 1:
        return same[0]
    short = sorted(set(map(part_of_speech, labels)))
    more = f" and {len(short) - LISTED_TAGS:,} more" if len(short) > LISTED_TAGS else ""
    if len(tags) > len(labels):
        more += f", or a whole label such as {max(labels, key=len)}"
    raise ShadowsError(
        f"The tagger has no tag {typed!r}.{did_you_mean(typed, tags, 2)} "
        f"Its tags are: {' '.join(short[:LISTED_TAGS])}{more}"
    )
