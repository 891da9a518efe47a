"""`shadows word`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
    from conceptual_shadows.render.picture import Shadows

WORDS_HELP = "Words, or WordNet concepts such as dog.n.01 and noun.food."
STRONGEST = 3


def register(app: typer.Typer) -> None:
    app.command()(word)


def word(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help=WORDS_HELP)],
    embeddings: EmbeddingsSpec = None,
    texts: Texts = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a picture.")] = None,
    json: Json = False,
) -> None:
    """Draw words in raw dimensions and in readable axes."""
    from conceptual_shadows.pipeline.project_settings import current_settings
    from conceptual_shadows.progress import say
    from conceptual_shadows.render.data_files import to_json
    from conceptual_shadows.render.picture import Sheet
    from conceptual_shadows.space import Space

    settings = current_settings(
        config, embedding_flags(embeddings, labels, word_column, vector_column, texts=texts)
    )
    found = Space(settings).shadows(*words)
    if png:
        Sheet(found).save(png)
        say(f"Saved {png}")
    if json:
        print(to_json({"words": [_as_data(entry) for entry in found]}))
    elif not png:
        print("\n\n".join(map(_as_text, found)))


def _as_data(entry: "Shadows") -> dict[str, Any]:
    return {
        "word": entry.raw.label,
        "shares_with": entry.shares_with,
        "vector": entry.raw.values,
        "layout": entry.raw.layout,
        "axes": {"vector": entry.axes.values, "layout": entry.axes.layout},
        "topics": [{"axis": axis, "name": name} for axis, name in entry.topics],
    }


def _as_text(entry: "Shadows") -> str:
    from conceptual_shadows.render.markup import visible
    from conceptual_shadows.render.picture import side_by_side

    raw, axes = entry.raw, entry.axes
    pictures, key = side_by_side([raw, axes])
    order = abs(raw.values).argsort()[::-1][:STRONGEST]
    strongest = ", ".join(f"{d} {raw.values[d]:+#.3g}" for d in order)
    named = "; ".join(f"{visible(name)} {axes.values[axis]:+.1f}" for axis, name in entry.topics)
    shared = f" (shares its vector with {entry.shares_with})" if entry.shares_with else ""
    lines = [
        visible(raw.label + shared),
        *pictures,
        f"Raw dimensions (left): {strongest}",
        f"Readable axes (right): {named or 'no named axis is high'}",
        key,
    ]
    return "\n".join(lines)
