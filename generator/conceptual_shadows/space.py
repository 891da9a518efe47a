"""The user's handle on one embedding. Commands, pages and notebooks all read the same stages."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings, unknown_word
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.statistics import as_matrix
from conceptual_shadows.core.taxonomy import is_class_name
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose
from conceptual_shadows.pipeline.settings import Settings, parse_settings
from conceptual_shadows.pipeline.stages import Node, Run
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.render.picture import Shadows, shadows_in
from conceptual_shadows.storage import digest

T = TypeVar("T")
Source = str | os.PathLike[str] | Embeddings | np.ndarray


class Space:
    """An embedding's items and bases. Each is computed when first asked for, and cached."""

    def __init__(self, settings: Settings, given: Mapping[Node[Any], Any] | None = None) -> None:
        self.settings, self.run = settings, Run(settings, given)

    def get(self, stage: Node[T]) -> T:
        return self.run.get(stage)

    @property
    def items(self) -> Items:
        return self.get(overview.items)

    @property
    def labels(self) -> list[str]:
        """Of the analysed items, in the order of `vectors`."""
        return self.items.labels

    @property
    def vectors(self) -> np.ndarray:
        """As the model has them. `raw` and `axes` read these; `items` has a unit of its own."""
        return times(self.items.vectors, self.items.unit)

    @property
    def raw(self) -> Basis:
        return self.get(raw_basis).scaled(self.items.unit)

    @property
    def axes(self) -> Basis:
        return self.get(axes.axes_basis).scaled(self.items.unit)

    def shadows(self, *names: str) -> list[Shadows]:
        """Words, or WordNet classes such as `dog.n.01`, in every basis and on its colour scale."""
        # Words first, so that a typo fails before anything is fitted.
        words = {name: self._look_up(name) for name in names if not self._is_class(name)}
        return [self._word(*words[name]) if name in words else self._class(name) for name in names]

    def _word(self, word: str, table: Embeddings) -> Shadows:
        bases = self.get(axes.bases)
        values = {name: basis.encode(table[word]) for name, basis in bases.items()}
        found = shadows_in(bases, values, word, self.items.unit)
        return replace(found, shares_with=table.shares_with(word))

    def _class(self, name: str) -> Shadows:
        from conceptual_shadows.features.concepts.membership import Definition
        from conceptual_shadows.features.concepts.stages import draw_concept

        values, members = self.run.call(draw_concept, [Definition(name, wordnet=name)])
        return shadows_in(self.get(axes.bases), values, name, self.items.unit, members)

    def _is_class(self, name: str) -> bool:
        return is_class_name(name) and name not in self.get(overview.likely_words)

    def _look_up(self, word: str) -> tuple[str, Embeddings]:
        if word in (likely := self.get(overview.likely_words)):
            return word, likely
        table = self.get(overview.embeddings)
        if (position := table.find(word)) is None:
            raise unknown_word(word, table.words, table.name)
        return table.words[position], table


def open(
    source: Source | None = None, labels: Iterable[str] | None = None, *, seed: int = 0
) -> Space:
    """Open a SPEC, an `Embeddings`, a matrix with the `labels` of its rows, or a project."""
    if isinstance(source, str | os.PathLike) and Path(source, "mkdocs.yml").is_file():
        return Space(choose(Project.locate(Path(source))).settings)
    if labels is not None or not isinstance(source, str | os.PathLike | Embeddings | None):
        source = _table_of(source, labels)
    return space_of(source, {"seed": seed}, "open")


def space_of(
    embeddings: Source | None,
    settings: Mapping[str, Any],
    caller: str,
    given: Mapping[Node[Any], Any] | None = None,
) -> Space:
    """For a function that takes an embedding by its SPEC or in memory, with some settings."""
    given = dict(given or {})
    if isinstance(embeddings, Embeddings):
        identity = Provenance(
            "embeddings", embeddings.name, None, _hash(embeddings), ("embedding",)
        )
        given |= {
            overview.embeddings: embeddings.for_analysis(),
            overview.embeddings_identity: identity,
        }
    elif isinstance(embeddings, str | os.PathLike):
        settings = {**settings, "embeddings": os.fspath(embeddings)}
    elif embeddings is not None:
        raise ShadowsError("`embeddings` must be a name, a path, or what `load_embeddings` gives.")
    return Space(parse_settings(dict(settings), Path.cwd(), caller), given)


def _table_of(vectors: object, labels: Iterable[str] | None) -> Embeddings:
    if isinstance(vectors, str | os.PathLike | Embeddings | None):
        raise ShadowsError(
            "`labels` go with a matrix. For a file, use load_embeddings(spec, labels)."
        )
    matrix, names = as_matrix(vectors), [str(label) for label in (() if labels is None else labels)]
    if not len(matrix) == len(names) == len(set(names)):
        raise ShadowsError(
            f"The matrix has {len(matrix):,} rows, and `labels` has {len(names):,} entries, of "
            f"which {len(set(names)):,} differ. Give each row a label of its own."
        )
    return Embeddings("the matrix", names, matrix)


def _hash(table: Embeddings) -> str:
    arrays = (np.ascontiguousarray(a).data for a in (table.table, table.rows) if a is not None)
    return digest(repr((table, table.table.shape)), "\0".join(table.words), *arrays)
