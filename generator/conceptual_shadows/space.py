"""The user's handle on one embedding. Commands, pages and notebooks all read the same stages."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import is_class_name
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.layout.stages import raw_basis
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.features.search import stages as search
from conceptual_shadows.features.search.index import Neighbour, Query
from conceptual_shadows.features.texts import stages as text_stages
from conceptual_shadows.pipeline.sections import kind_of
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Node, Run
from conceptual_shadows.readers.tables import as_typed
from conceptual_shadows.render.display import Records
from conceptual_shadows.render.picture import Shadows, Sheet, shadows_in

if TYPE_CHECKING:
    from conceptual_shadows.features.compare.api import Compared
    from conceptual_shadows.features.edit.api import Edited
    from conceptual_shadows.features.search.why import Why
    from conceptual_shadows.opening import Source
    from conceptual_shadows.render.atlas_picture import AtlasPicture

T = TypeVar("T")


class Space:
    """An embedding's items and bases. Each is computed when first asked for, and cached."""

    def __init__(self, settings: Settings, given: Mapping[Node[Any], Any] | None = None) -> None:
        self.settings, self.run = settings, Run(settings, given)

    def __repr__(self) -> str:
        items = self.items
        size = f"{len(items):,} {kind_of(self.settings)} of {items.dimensions:,} dimensions"
        return f"Space({items.name!r}: {size})"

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

    def nearest(self, query: str, top: int = 10) -> Records[Neighbour]:
        """(label, cosine) pairs from every row, without the query's own words or text."""
        if top < 1:
            raise ShadowsError(f"`top` is {top}. Ask for at least one.")
        index = self.get(search.index)
        found = self._query(query, lambda text: index.row(text) is not None)
        return Records(index.nearest(found, top, any_case=not self._of_texts))

    def why(self, first: str, second: str) -> "Why":
        """Their cosine, split among the axes; and with an encoder, the words responsible."""
        from conceptual_shadows.features.search.why import explain_match

        a, b = map(self._query, (first, second))
        encode = self._encode if self._of_texts and self.get(text_stages.encoder) else None
        return explain_match(a, b, self.get(axes.axes_basis), encode)

    @property
    def _of_texts(self) -> bool:
        return kind_of(self.settings) == "texts"

    def _query(self, typed: str, is_known: Callable[[str], bool] | None = None) -> Query:
        """An encoder reads a text that the table lacks as a query, and any other as a document."""
        if not isinstance(typed, str) or not typed.strip():
            raise ShadowsError(f"{typed!r:.60} is no query. Give a word or a text.")
        if not self._of_texts:
            found = self.get(search.index).words(typed.strip())
        elif self.get(text_stages.encoder):
            text = as_typed(typed)
            is_new = not (is_known(text) if is_known else text in self.items.positions)
            found = Query(text, self._encode([text], is_new)[0], [text], is_new)
        else:
            found = self.get(search.index).text(as_typed(typed))
        if not found.vector.any():
            raise ShadowsError(f"{typed!r:.80} has a zero vector, and so no cosine. Try another.")
        return found

    def _encode(self, texts: list[str], as_queries: bool) -> np.ndarray:
        encoder = self.get(text_stages.encoder)
        assert encoder
        return times(encoder.encode(texts, as_queries).vectors, 1 / self.get(search.unit))

    def shadows(self, *names: str) -> list[Shadows]:
        """Texts, words, sums of words or WordNet classes such as `dog.n.01`, in every basis."""
        if self._of_texts:
            return [self._drawn(excerpt(q.label, 28), q.vector) for q in map(self._query, names)]
        # Words first, so that a typo fails before anything is fitted.
        words = {name: self._look_up(name) for name in names if not self._is_class(name)}
        return [self._word(*words[name]) if name in words else self._class(name) for name in names]

    def show(self, *names: str) -> Sheet:
        """The same shadows as one picture, with the named axes that each is high on."""
        if not names or not all(isinstance(name, str) for name in names):
            raise ShadowsError('Name what to show, as in show("garlic", "violin") or show(*words).')
        return Sheet(self.shadows(*names))

    def atlas(self) -> "AtlasPicture":
        """The map of the readable axes."""
        from conceptual_shadows.features.axes.api import atlas_of

        return atlas_of(self.get(axes.study))

    def report(self, folder: str | os.PathLike[str], only: Sequence[str] | None = None) -> Path:
        """Build a project there, with all sections or `only` some. Gives the site's folder."""
        from conceptual_shadows.reporting import build_report

        return build_report(self.run, Path(folder), [only] if isinstance(only, str) else only)

    def compare(self, other: "Space | Edited | Source") -> "Compared":
        """How alike the two are on the items that both have, what moved, and which is better."""
        from conceptual_shadows.features.compare.api import Compared
        from conceptual_shadows.features.compare.stages import compare_with, contender
        from conceptual_shadows.opening import rival_of

        return Compared(**vars(self.run.call(compare_with, rival_of(self, other).get(contender))))

    def edit(self, **steps: Any) -> "Edited":
        """The options of `shadows edit`: zero, center, remove_top, erase, keep and quantize."""
        from conceptual_shadows.features.edit.api import Edited, EditSteps

        return Edited(self.run, EditSteps(**steps))

    def _word(self, word: str, table: Embeddings) -> Shadows:
        return replace(self._drawn(word, table[word]), shares_with=table.shares_with(word))

    def _drawn(self, label: str, vector: np.ndarray) -> Shadows:
        bases = self.get(axes.bases)
        values = {name: basis.encode(vector) for name, basis in bases.items()}
        return shadows_in(bases, values, label, self.get(search.unit))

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
        if (position := table.find(word)) is None:  # it may be a sum of words
            found = self._query(word)
            return found.label, Embeddings(table.name, [found.label], found.vector[None])
        return table.words[position], table
