"""The page that compares two embeddings, and its downloads."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from conceptual_shadows.core.explicit import split_explicit
from conceptual_shadows.core.texts import excerpt
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.features.compare.study import AtlasView, EmbeddingComparison, Movements
from conceptual_shadows.pipeline.publishing import findings_only
from conceptual_shadows.pipeline.stages import shown, use
from conceptual_shadows.render import charts
from conceptual_shadows.render.site import Site

LISTED = {"word": 10, "text": 3}  # neighbours; each is another copy of the vocabulary or corpus
QUOTED = 100
ITEMS_PER_FILE = 400


def write(
    site: Site,
    result: EmbeddingComparison,
    explorer: object = shown("explore"),
    _: AxesStudy = use(axes.study),
) -> None:
    """Asking for the axes keeps their page, to which A's pictures link, in any `--only`."""
    site.layout("axes-b", result.second.axes.layout)
    for letter, view in (("a", result.first), ("b", result.second)):
        numbers = range(len(view.reproduced))
        columns: dict[str, Any] = {"axis": numbers, "name": view.axis_names}
        site.csv(f"compare/axes-{letter}.csv", columns | {"reproduced": view.reproduced})
    if result.movements:
        site.csv("compare/moved.csv", _download(result.movements, result.kind))
    if result.movements and explorer:
        for number, file in enumerate(
            _lookup_files(result.movements, result.kind, item_files(result))
        ):
            site.file(f"compare/items/{number}.json", json.dumps(file, separators=(",", ":")))
    site.page("compare", "compare")


def _download(found: Movements, kind: str) -> dict[str, Any]:
    order, quoted = found.order, [excerpt(label, QUOTED) for label in found.labels]
    columns = {kind: [found.labels[row] for row in order]}
    for name, near in (("before", found.before), ("after", found.after)):
        lists = near[order, : LISTED[kind]].tolist()
        columns[name] = [" | ".join([quoted[row] for row in rows]) for rows in lists]
    return columns | {"distance": found.distance[order], "overlap": found.overlap[order]}


def _lookup_files(found: Movements, kind: str, count: int) -> list[list[Any]]:
    """For the explorer, which finds an item's file by the sum of its characters' numbers."""
    pieces = [split_explicit(excerpt(label, QUOTED)) for label in found.labels]
    lists = (near[:, : LISTED[kind]].tolist() for near in (found.before, found.after))
    figures = (values.round(2).tolist() for values in (found.distance, found.overlap))
    files: list[list[Any]] = [[] for _ in range(count)]
    for label, distance, overlap, *both in zip(found.labels, *figures, *lists, strict=True):
        near = ([pieces[row] for row in rows] for rows in both)
        files[sum(map(ord, label)) % count].append([label, distance, overlap, *near])
    return files


def item_files(result: EmbeddingComparison) -> int:
    return result.shared // ITEMS_PER_FILE + 1


def without_vocabulary(result: EmbeddingComparison) -> EmbeddingComparison:
    result = _in_both_views(result, lambda view: replace(view, only_here_examples=[]))
    return replace(result, movements=None)


def without_shadows(result: EmbeddingComparison) -> EmbeddingComparison:
    return _in_both_views(result, lambda view: replace(view, shadows=[]))


def without_texts(result: EmbeddingComparison) -> EmbeddingComparison:
    def cut(view: AtlasView) -> AtlasView:
        directions = [replace(direction, ends=None) for direction in view.directions]
        outliers = [replace(outlier, ends=None) for outlier in view.outliers]
        return replace(view, directions=directions, outliers=outliers, shadows=[])

    return replace(_in_both_views(without_vocabulary(result), cut), most_moved=[])


def _in_both_views(
    result: EmbeddingComparison, cut: Callable[[AtlasView], AtlasView]
) -> EmbeddingComparison:
    return replace(result, first=cut(result.first), second=cut(result.second))


def variance_chart(result: EmbeddingComparison) -> Markup:
    with charts.chart("The share of the variance on each leading direction, in A and B") as chart:
        sides = ("A", result.first, -0.2, charts.BLUE), ("B", result.second, 0.2, charts.ORANGE)
        for letter, view, offset, colour in sides:
            places = [number + 1 + offset for number in range(len(view.variance_shares))]
            chart.axes.bar(places, 100 * view.variance_shares, 0.4, color=colour, label=letter)
        chart.axes.locator_params(axis="x", integer=True, nbins=11)
        chart.axes.set(xlabel="principal direction", ylabel="% of the variance")
        chart.axes.legend()
    return chart.html


PUBLIC = {
    "embedding": without_vocabulary,
    "lists": findings_only,
    "texts": without_texts,
    "text_vectors": without_shadows,
}
FIGURES = variance_chart, item_files
