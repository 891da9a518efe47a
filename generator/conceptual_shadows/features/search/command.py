"""`shadows nearest` and `shadows why`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptual_shadows.options import (
    Config,
    EmbeddingsSpec,
    Json,
    Labels,
    Texts,
    VectorColumn,
    WordColumn,
    embedding_flags,
)

if TYPE_CHECKING:
    from conceptual_shadows.features.search.why import Why
    from conceptual_shadows.space import Space

QUERY_HELP = "A text, a word, or a sum such as 'king - man + woman'."
SHOWN = 5


def register(app: typer.Typer) -> None:
    for command in (nearest, why):
        app.command()(command)


def nearest(
    query: Annotated[str, typer.Argument(metavar="QUERY", help=QUERY_HELP)],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")] = 10,
    embeddings: EmbeddingsSpec = None,
    texts: Texts = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """List the words or texts that are nearest to a query, by cosine."""
    from conceptual_shadows.core.texts import excerpt
    from conceptual_shadows.render.data_files import to_json
    from conceptual_shadows.render.markup import visible

    flags = embedding_flags(embeddings, labels, word_column, vector_column, texts=texts)
    found = _space(config, flags).nearest(query, top)
    if json:
        print(to_json([neighbour._asdict() for neighbour in found]))
    else:
        print("\n".join(f"{cosine:6.3f}  {visible(excerpt(label))}" for label, cosine in found))


def why(
    first: Annotated[str, typer.Argument(metavar="A", help=QUERY_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    embeddings: EmbeddingsSpec = None,
    texts: Texts = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a picture.")] = None,
    json: Json = False,
) -> None:
    """Explain the cosine of two words or texts: the axes that they share, and the words."""
    from conceptual_shadows.progress import say
    from conceptual_shadows.render.data_files import plain, to_json

    flags = embedding_flags(embeddings, labels, word_column, vector_column, texts=texts)
    found = _space(config, flags).why(first, second)
    if png:
        found.save(png)
        say(f"Saved {png}")
    words = [[fall._asdict() for fall in falls] for falls in found.words] if found.words else None
    print(to_json(plain(found) | {"words": words}) if json else _as_text(found))


def _space(config: Path | None, flags: dict[str, object]) -> "Space":
    from conceptual_shadows.pipeline.project_settings import current_settings
    from conceptual_shadows.space import Space

    return Space(current_settings(config, flags))


def _as_text(found: "Why") -> str:
    from conceptual_shadows.core.texts import excerpt
    from conceptual_shadows.render.markup import visible
    from conceptual_shadows.render.picture import side_by_side

    shares, width = found.shares, found.shadows[0].layout.shape[1]
    largest = abs(shares).argsort(kind="stable")[::-1][:SHOWN]
    lines = [
        f"{side}: {visible(excerpt(label))}" for side, label in zip("AB", found.labels, strict=True)
    ]
    pictures, key = side_by_side(found.shadows)
    lines += ["", f"{'A':<{width + 4}}{'B':<{width + 4}}A x B", *pictures, key, ""]
    for axis in largest:
        name = visible(found.names[axis] or "unnamed")
        low = ", both low" * bool(shares[axis] > 0 > found.shadows[0].values[axis])
        lines.append(f"{shares[axis]:+.3f}  {name} (axis {axis}{low})")
    if others := len(shares) - len(largest):
        lines.append(f"{shares.sum() - shares[largest].sum():+z.3f}  the {others:,} other axes")
    lines.append(f"{found.rest:+z.3f}  the rest: the mean vector, and what the axes leave out")
    lines.append(f"{found.cosine:6.3f}  cosine")
    for side, falls in zip("AB", found.words or (), strict=False):
        if listed := [
            f"{visible(word)} {fall:.2f}" for word, fall in falls[:SHOWN] if fall > 0.005
        ]:
            lines.append(f"\nWithout a word of {side}, the cosine falls by: {'; '.join(listed)}")
    return "\n".join(lines)
