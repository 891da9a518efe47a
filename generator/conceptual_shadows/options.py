"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SPEC_HELP = "A spaCy pipeline, a vector file, hf:MODEL or hf:MODEL@LAYER."


Config = Annotated[
    Path | None, typer.Option("--config", "-c", metavar="FILE", help="The settings file.")
]
EmbeddingsSpec = Annotated[str | None, typer.Option("--embeddings", metavar="SPEC", help=SPEC_HELP)]
Labels = Annotated[
    Path | None,
    typer.Option("--labels", metavar="FILE", help="The word of each row, for a bare matrix."),
]
WordColumn = Annotated[
    str | None,
    typer.Option(
        "--word-column",
        "--text-column",
        metavar="COLUMN",
        help="A table's words, if it leaves a choice.",
    ),
]
VectorColumn = Annotated[
    str | None,
    typer.Option("--vector-column", metavar="COLUMN", help="Its vectors: NAME, FIRST:LAST or d*."),
]
Texts = Annotated[
    str | None,
    typer.Option(
        "--texts",
        metavar="FILE",
        help="Analyse texts: a table, a text on each line, or the built-in product_reviews.",
    ),
]
TaggerSpec = Annotated[
    str | None, typer.Option("--tagger", metavar="SPEC", help="A spaCy pipeline or hf:MODEL.")
]
Pairs = Annotated[
    Path | None,
    typer.Option("--pairs", metavar="FILE", help="Score on these pairs, rated for likeness."),
]
Queries = Annotated[
    Path | None,
    typer.Option("--queries", metavar="FILE", help="Score on these queries and their answers."),
]
Out = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="The project's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def embedding_flags(*values: object, texts: str | None = None) -> dict[str, object]:
    """The settings that SPEC, --labels, --word-column, --vector-column and --texts stand for."""
    names = ["embeddings.source", "embeddings.labels"]
    if texts:
        names += ["texts.text_column", "texts.vector_column"]
    else:
        names += ["embeddings.word_column", "embeddings.vector_column"]
    return dict(zip(names, values, strict=True)) | {"texts.file": texts}
