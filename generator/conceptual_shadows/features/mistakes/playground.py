"""What the `playground` macro hands to its script."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptual_shadows.core.head import LinearHead, labels_with
from conceptual_shadows.core.neighbours import top_indices
from conceptual_shadows.features.pos.occlusion import removal_curve
from conceptual_shadows.render.site import Site
from conceptual_shadows.storage import digest

SHOWN_TAGS = 6


@dataclass(frozen=True)
class Setup:
    id: str  # stays the same from build to build, so that shared links last
    head: str
    vector: str
    label: int
    order: list[int]
    stop: int
    expected: list[int]  # rows of the head
    shown: list[tuple[int, float]]


def setup(vector: np.ndarray, head: LinearHead, expected: str | None, threshold: float) -> Setup:
    removals = removal_curve(vector, head)
    probabilities = head.probabilities(vector)
    right = np.flatnonzero(labels_with(expected, head.labels)).tolist() if expected else []
    shown = top_indices(probabilities, SHOWN_TAGS).tolist()
    if right and not set(right) & set(shown):
        shown[-1] = max(right, key=lambda row: probabilities[row])
    return Setup(
        id="token-" + digest(np.sign(vector).astype(np.int8).tobytes(), str(expected))[:6],
        head=_head_name(head),
        vector=exact(vector),
        label=removals.label,
        order=removals.order.tolist(),
        stop=removals.stop(threshold),
        expected=right,
        shown=[(row, float(probabilities[row])) for row in shown],
    )


def exact(vector: np.ndarray) -> str:
    """Base64 of float32: int16 would blur the probabilities."""
    return base64.b64encode(np.asarray(vector, "<f4").tobytes()).decode()


def publish_head(site: Site, result: Any) -> None:
    """For a result with a `head` and a `layout`: the files that its pictures' scripts load."""
    site.layout("tagger", result.layout)
    if result.head_is_public:
        site.json(f"heads/{_head_name(result.head)}.json", result.head.labels)
        site.file(f"heads/{_head_name(result.head)}.bin", _weights(result.head))


def _head_name(head: LinearHead) -> str:
    return digest(_weights(head), *head.labels)[:12]


def _weights(head: LinearHead) -> bytes:
    """Float32: the biases, then the weights label by label."""
    return np.concatenate([head.bias, head.weights.ravel()]).astype("<f4").tobytes()
