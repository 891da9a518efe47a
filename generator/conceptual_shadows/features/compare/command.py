"""`shadows compare`."""

from pathlib import Path
from typing import Annotated

import typer

from conceptual_shadows.options import (
    SPEC_HELP,
    Config,
    Json,
    Labels,
    Pairs,
    Queries,
    Texts,
    VectorColumn,
    WordColumn,
    embedding_flags,
)


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=SPEC_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="Another, of any width.")],
    texts: Texts = None,
    pairs: Pairs = None,
    queries: Queries = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Compare two embeddings: how alike they are, what moved, and which is better."""
    from conceptual_shadows.features.compare.stages import study
    from conceptual_shadows.features.compare.terminal import summary
    from conceptual_shadows.pipeline.project_settings import current_settings
    from conceptual_shadows.readers.vectors.labels import files_beside
    from conceptual_shadows.render.data_files import plain, to_json
    from conceptual_shadows.space import Space

    flags = embedding_flags(first, labels, word_column, vector_column, texts=texts)
    has_list = any(Path(second).stem in file.name for file in files_beside(Path(second)))
    flags |= {"compare.labels": None if has_list else labels, "compare.word_column": word_column}
    flags |= {"compare.vector_column": vector_column}
    flags |= {"compare.against": second, "compare.pairs": pairs, "compare.queries": queries}
    found = Space(current_settings(config, flags)).get(study)
    print(to_json(plain(found) | {"moved": found.moved}) if json else summary(found))
