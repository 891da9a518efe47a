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
TaggerSpec = Annotated[
    str | None, typer.Option("--tagger", metavar="SPEC", help="A spaCy pipeline or hf:MODEL.")
]
Out = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="The project's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
