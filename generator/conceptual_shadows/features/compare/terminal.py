"""A comparison in plain text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from conceptual_shadows.core.rankings import Ends
from conceptual_shadows.features.compare.study import AtlasView, EmbeddingComparison
from conceptual_shadows.features.compare.yardsticks import MEASURES, Difference
from conceptual_shadows.render.markup import visible

FEW = 5


def summary(found: EmbeddingComparison) -> str:
    views, noun = {"A": found.first, "B": found.second}, f"{found.kind}s"
    lines = [
        f"{letter}: {view.name}, {view.total:,} {noun} of {view.dimensions:,} dimensions"
        + (f"; {view.only_here:,} only here" if view.only_here is not None else "")
        + f", such as {_some(view.only_here_examples[:3])}" * bool(view.only_here)
        for letter, view in views.items()
    ]
    lines += [
        f"Compared: {found.shared:,} shared {noun}"
        + (", sampled" if found.in_both is None else f", of {found.in_both:,}"),
        "",
        f"Neighbour overlap  {found.overlap:.3f} (rows shuffled: {found.shuffled_overlap:.3f})",
        f"CKA                {found.cka:.3f} (rows shuffled: {found.shuffled_cka:.3f})",
    ]
    if found.kind == "word" and all(s.label.count(" ") > 1 for s in found.first.shadows):
        lines.append("These look like texts. With --texts TABLE, its columns become yardsticks.")
    if found.same:
        lines.append("The two are the same, apart from rotation, scale and the order of rows.")
    if large := found.dominated:
        a, b = (view.variance_shares[0] for view in views.values())
        links = "".join(f" It follows {link.name}." for link in large.directions[0].follows)
        verb = "grew" if b > a else "shrank"
        lines.append(f"One direction {verb}: from {a:.0%} to {b:.0%} of the variance.{links}")
    if found.most_moved:
        lines += ["", "Moved most (1 means that the old neighbours are now as far as any item)"]
    for move in found.most_moved[:FEW]:
        lines.append(f"  {move.distance:.2f} {move.label[:70]}")
        lines += [f"       A: {_some(move.before[:3])}", f"       B: {_some(move.after[:3])}"]
    for letter, other in ("AB", "BA"):
        lines += ["", *_view(views[letter], letter, other)]
    verdicts = {"first": "A is better", "second": "B is better", None: "no clear difference"}
    rows = [
        [
            label(d),
            *(f"{v:z.3f}" for v in (d.chance, d.first, d.second)),
            interval(d),
            verdicts[d.better],
        ]
        for d in found.scores
    ]
    head = ["Which is better", "chance", "A", "B", "B less A (95%)", ""]
    lines += ["", *(table([head, *rows]) if rows else [NO_YARDSTICK])]
    return "\n".join(map(visible, lines))


NO_YARDSTICK = (
    "Nothing here tells better from worse. Give rated pairs (--pairs), queries (--queries) or "
    "[[concepts]]."
)


def _view(view: AtlasView, letter: str, other: str) -> Iterator[str]:
    yield (
        f"{letter}'s axes as predicted from {other}: median R² {view.median_reproduced:z.2f} "
        f"(rows shuffled: {view.shuffled_reproduced:z.2f})"
    )
    if lost := [axis for axis in view.axes_by_loss()[:FEW] if view.reproduced[axis] < 0.9]:
        names = (f"{view.axis_names[a] or f'axis {a}'} {view.reproduced[a]:z.2f}" for a in lost)
        yield f"  Most lost: {'; '.join(names)}"
    sizes = ", ".join(f"{outlier.dimension} ({outlier.size:.1f}x)" for outlier in view.outliers)
    yield f"{letter}'s outliers: {sizes or 'none'}" + ", ..." * (view.outlier_count > FEW)
    for outlier in view.outliers[:1]:
        yield from _ends(outlier.ends)
    shares = ", ".join(f"{share:.1%}" for share in view.variance_shares[:FEW])
    top = view.directions[0]
    yield f"{letter}'s leading directions hold {shares} of its variance"
    yield f"  What goes with the first holds {top.share_in_other:.1%} in {other}."
    for link in top.follows:
        yield f"  It follows {link.name}: {link.explained:.0%} explained, in {link.items:,} items."
    if any(top.keywords):
        yield f"  Keywords: {' against '.join(_some(words) or 'none' for words in top.keywords)}"
    yield from _ends(top.ends)


def _ends(ends: Ends | None) -> Iterator[str]:
    for name, entries in [("high", ends.high), ("low", ends.low)] if ends else []:
        if entries[0].context or " " in entries[0].word:
            quoted = (": ".join(filter(None, [entry.word, entry.context])) for entry in entries)
            yield from (f"  {name:<4} {text[:100]}" for text in islice(quoted, 4))
        else:
            yield f"  {name:<4} {_some(entry.word for entry in entries)}"


def _some(labels: Iterable[str]) -> str:
    return ", ".join(repr(label[:60]) if " " in label else label[:60] for label in labels)


def label(difference: Difference) -> str:
    unused = f", {difference.unused:,} unused" * bool(difference.unused)
    return f"{difference.name[:40]} ({MEASURES[difference.kind]}, n={difference.units:,}{unused})"


def interval(d: Difference) -> str:
    return f"{d.second - d.first:+z.3f} [{d.low:+z.3f}, {d.high:+z.3f}]"


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
