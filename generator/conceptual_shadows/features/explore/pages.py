"""The explorer's pages. Its files are small, so that a page fetches only what its reader uses."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.explicit import is_explicit, split_explicit
from conceptual_shadows.core.rankings import RankedWord
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.features.axes.stages import axes_basis
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.explore.study import NEIGHBOURS, Explorer, Quantised, round_rows
from conceptual_shadows.features.explore.texts import QUOTED, TextExplorer
from conceptual_shadows.features.explore.views import BasisViews, View, tagger_views
from conceptual_shadows.features.pos.study import PosStudy
from conceptual_shadows.features.register.study import RegisterStudy
from conceptual_shadows.pipeline.stages import shown, use
from conceptual_shadows.render.data_files import to_json
from conceptual_shadows.render.site import Site

FORMAT = 1
WORDS_PER_FILE = 1024
BYTES_PER_FILE = 1 << 16
VIEWS_PER_FILE = 32
TOOLTIP_WORDS, TOOLTIP_CHARACTERS = 3, 50


Files = Iterator[tuple[str, bytes | str]]


def write(
    site: Site,
    result: Explorer | TextExplorer,
    axes: Basis = use(axes_basis),
    atlas: AxesStudy | None = shown("axes"),
    register: RegisterStudy | None = shown("register"),
    pos: PosStudy | None = shown("pos"),
    compared: object = shown("compare"),
) -> None:
    if isinstance(result, TextExplorer):
        files, unit = _text_files(result, axes), "text"
        linked = [excerpt("".join(text), QUOTED) for text in result.pieces]
        site.page("explore", "explore_texts", atlas=atlas, compared=compared)
    else:
        files, unit, linked = _word_files(result, axes), "word", result.index.words
        pair = register and register.pair
        site.page("explore", "explore", atlas=atlas, register_pair=pair, compared=compared)
    for path, content in files:
        site.file(f"explore/{path}", content)
    bases = dict(result.bases)
    if pos and pos.head_is_public:
        bases["tagger"] = BasisViews(pos.layout, pos.scale, pos.mask, tagger_views(pos.head))
    for name, basis in bases.items():
        of_items = name in result.bases
        for path, content in _view_files(basis.views, linked if of_items else []):
            site.file(f"explore/{name}/{path}", content)
        site.csv(f"explore/{name}/ends.csv", _ends_table(basis.views, unit if of_items else "tag"))
    site.page(
        "explore/dimensions",
        "explore_dimensions",
        bases=bases,
        atlas=atlas,
        per_file=VIEWS_PER_FILE,
    )


def _word_files(explorer: Explorer, axes: Basis) -> Files:
    index = explorer.index
    for number, part in _parts(len(index.words), WORDS_PER_FILE):
        entries = {name: column[part] for name, column in vars(index).items()}
        yield f"words/{number}.json", json.dumps(entries, separators=(",", ":"))
    about = {
        "firstWords": index.words[::WORDS_PER_FILE],
        "opening": explorer.examples[0].word,
        "nearest": [
            {"word": near.word, "cosine": near.value, "explicit": is_explicit(near.word)}
            for near in explorer.nearest
        ],
    }
    yield from _vector_files(explorer.vectors, axes, about)


def _text_files(explorer: TextExplorer, axes: Basis) -> Files:
    """An entry is a text's row in the user's table, and then its pieces."""
    numbers, pieces = explorer.numbers.tolist(), explorer.pieces
    ends = np.cumsum([sum(map(len, text)) + 10 for text in pieces])
    firsts = np.unique(ends // (BYTES_PER_FILE // 2), return_index=True)[1].tolist()
    for number, span in enumerate(pairwise([*firsts, len(pieces)])):
        entries = [[numbers[row], *pieces[row]] for row in range(*span)]
        yield f"texts/{number}.json", json.dumps(entries, separators=(",", ":"), ensure_ascii=False)
    nearest = [
        {"row": row, "number": numbers[row], "cosine": cosine}
        | {"pieces": split_explicit(excerpt("".join(pieces[row]), QUOTED))}
        for row, cosine in explorer.nearest.items()
    ]
    about = {
        "firstRows": firsts,
        "firstNumbers": explorer.numbers[firsts],
        "axisSpread": axes.spread,
        "opening": explorer.opening,
        "nearest": nearest,
    }
    yield from _vector_files(explorer.vectors, axes, about)


def _vector_files(vectors: Quantised, axes: Basis, about: dict[str, Any]) -> Files:
    """Paths and contents. Binary files hold little-endian float32 per row, then the rows' codes."""
    height = BYTES_PER_FILE // len(vectors.mean)
    for number, part in _parts(len(vectors.codes), height):
        numbers = np.concatenate([vectors.steps[part], vectors.lengths[part]]).astype("<f4")
        yield f"vectors/{number}.bin", numbers.tobytes() + vectors.codes[part].tobytes()
    for name in ("unmixing", "mixing"):
        steps, codes = round_rows(getattr(axes, name), np.int16)
        yield f"{name}.bin", steps.astype("<f4").tobytes() + codes.astype("<i2").tobytes()
    summary = {
        "format": FORMAT,
        "count": len(vectors.codes),
        "rowsPerFile": height,
        "mean": vectors.mean,
        "spread": vectors.spread,
        "axes": len(axes.names),
        "neighbours": NEIGHBOURS,
    }
    yield "index.json", to_json(summary | about)


def _view_files(views: list[View], published: list[str]) -> Files:
    """The words among `published` become links to the Words page."""
    linked = set(published)
    full = [vars(v) | {"high": _end(v.high, linked), "low": _end(v.low, linked)} for v in views]
    for number, part in _parts(len(views), VIEWS_PER_FILE):
        yield f"{number}.json", to_json(full[part])
    summaries = [{"name": v.name, "high": _gist(v.high), "low": _gist(v.low)} for v in views]
    yield "pixels.json", to_json(summaries)


def _ends_table(views: list[View], unit: str) -> dict[str, list[Any]]:
    rows = [
        (pixel, end, entry.word, entry.value)
        for pixel, view in enumerate(views)
        for end, entries in (("high", view.high), ("low", view.low))
        for entry in entries
    ]
    names = ("pixel", "end", unit, "value")
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}


def _parts(count: int, size: int) -> Iterator[tuple[int, slice]]:
    return enumerate(slice(start, start + size) for start in range(0, count, size))


def _end(entries: list[RankedWord], linked: set[str]) -> list[list[Any]]:
    return [
        [e.value, e.word in linked, *map(_quoted, (e.word, ", ".join(e.variants[:3]), e.context))]
        for e in entries
    ]


def _quoted(text: str | None) -> str | list[str] | None:
    """A text that holds explicit words comes in pieces, of which they are every second."""
    return split_explicit(text) if text and is_explicit(text) else text


def _gist(entries: list[RankedWord]) -> list[str | None]:
    """The first words that may be shown, with None for each hidden one on the way."""
    words: list[str | None] = []
    for entry in entries:
        shown = list(filter(None, words))
        if len(shown) < TOOLTIP_WORDS and sum(map(len, shown)) < TOOLTIP_CHARACTERS:
            words.append(None if is_explicit(entry.word) else entry.word)
    return words
