"""The explorer's data files. Each is small, so that a page fetches only what its reader uses."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from conceptual_shadows.core.explicit import is_explicit
from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.features.explore.study import NEIGHBOURS, Explorer, round_rows
from conceptual_shadows.features.explore.views import BasisViews, View, tagger_views
from conceptual_shadows.render.data_files import to_json

FORMAT = 1
WORDS_PER_FILE = 1024
BYTES_PER_FILE = 1 << 16
VIEWS_PER_FILE = 32
TOOLTIP_WORDS = 3
MANY = 3


Files = Iterator[tuple[str, bytes | str]]


def word_files(explorer: Explorer) -> Files:
    """Paths and contents. Binary files hold little-endian float32 per row, then the rows' codes."""
    index, vectors = explorer.index, explorer.vectors
    for number, part in _parts(len(index.words), WORDS_PER_FILE):
        entries = {name: column[part] for name, column in vars(index).items()}
        yield f"words/{number}.json", json.dumps(entries, separators=(",", ":"))
    height = BYTES_PER_FILE // len(vectors.mean)
    for number, part in _parts(explorer.words, height):
        numbers = np.concatenate([vectors.steps[part], vectors.lengths[part]]).astype("<f4")
        yield f"vectors/{number}.bin", numbers.tobytes() + vectors.codes[part].tobytes()
    for name, matrix in {"unmixing": explorer.unmixing, "mixing": explorer.mixing}.items():
        if matrix is not None:
            steps, codes = round_rows(matrix, np.int16)
            yield f"{name}.bin", steps.astype("<f4").tobytes() + codes.astype("<i2").tobytes()
    summary = {
        "format": FORMAT,
        "count": explorer.words,
        "rowsPerFile": height,
        "firstWords": index.words[::WORDS_PER_FILE],
        "mean": vectors.mean,
        "spread": vectors.spread,
        "axes": 0 if explorer.unmixing is None else len(explorer.unmixing),
        "neighbours": NEIGHBOURS,
        "opening": explorer.examples[0].word,
        "nearest": [
            {"word": near.word, "cosine": near.value, "explicit": is_explicit(near.word)}
            for near in explorer.nearest
        ],
    }
    yield "index.json", to_json(summary)


def view_files(views: list[View], published: list[str]) -> Files:
    """The words among `published` become links to the Words page."""
    linked = set(published)
    full = [vars(v) | {"high": _end(v.high, linked), "low": _end(v.low, linked)} for v in views]
    for number, part in _parts(len(views), VIEWS_PER_FILE):
        yield f"{number}.json", to_json(full[part])
    summaries = [
        {"name": view["name"], "high": _gist(view["high"]), "low": _gist(view["low"])}
        for view in full
    ]
    yield "pixels.json", to_json(summaries)


def ends_table(views: list[View], unit: str) -> dict[str, list[Any]]:
    rows = [
        (pixel, end, entry.word, entry.value)
        for pixel, view in enumerate(views)
        for end, entries in (("high", view.high), ("low", view.low))
        for entry in entries
    ]
    names = ("pixel", "end", unit, "value")
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def tagger_basis(head: LinearHead, layout: Layout, scale: float, sizes: np.ndarray) -> BasisViews:
    """Made here, from another section's result, so that the explorer itself needs no tagger."""
    return BasisViews(layout, scale, sizes, tagger_views(head))


def views_per_file() -> int:
    return VIEWS_PER_FILE


def _parts(count: int, size: int) -> Iterator[tuple[int, slice]]:
    return enumerate(slice(start, start + size) for start in range(0, count, size))


def _end(entries: list[RankedWord], linked: set[str]) -> dict[str, Any]:
    rows = [[e.word, e.value, e.variants[:3], e.context, e.word in linked] for e in entries]
    quoted = (text for e in entries for text in (e.word, *e.variants[:3], e.context or ""))
    return {"explicit": is_explicit(" ".join(quoted)), "entries": rows}


def _gist(end: dict[str, Any]) -> list[str] | None:
    """None if a first word is explicit, or so many later ones that the first may be too."""
    words = [row[0] for row in end["entries"]]
    flags = [is_explicit(word) for word in words] if end["explicit"] else []
    return None if any(flags[:TOOLTIP_WORDS]) or sum(flags) >= MANY else words[:TOOLTIP_WORDS]
