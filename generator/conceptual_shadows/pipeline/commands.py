"""`shadows build`, `serve` and `fetch`."""

import os
from typing import Annotated

import typer

from conceptual_shadows.options import (
    Config,
    EmbeddingsSpec,
    Labels,
    Out,
    TaggerSpec,
    Texts,
    VectorColumn,
    WordColumn,
    embedding_flags,
)

Only = Annotated[
    str | None,
    typer.Option(metavar="SECTION,...", help="Build these sections and those that they need."),
]

Against = Annotated[
    str | None, typer.Option(metavar="SPEC", help="A second embedding to compare with.")
]


def register(app: typer.Typer) -> None:
    for command in (build, serve, fetch):
        app.command()(command)


def build(
    config: Config = None,
    embeddings: EmbeddingsSpec = None,
    texts: Texts = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    tagger: TaggerSpec = None,
    against: Against = None,
    only: Only = None,
    out: Out = None,
) -> None:
    """Build the report and its site."""
    from conceptual_shadows.pipeline.build import build as build_project

    flags = embedding_flags(embeddings, labels, word_column, vector_column, texts=texts)
    flags |= {"tagger.source": tagger, "compare.against": against}
    sections = (only or "").lower().replace(",", " ").split() or None
    build_project(out, config, flags, sections, tell=print)


def serve(
    out: Out = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The local port.")] = 8000,
) -> None:
    """Preview the whole report, refreshing it when a setting, an input or a template changes."""
    from conceptual_shadows.errors import ShadowsError
    from conceptual_shadows.pipeline.build import build
    from conceptual_shadows.pipeline.project import Project

    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    from mkdocs.commands.serve import serve as mkdocs_serve
    from mkdocs.exceptions import MkDocsException

    project = Project.locate(out)
    if not project.config_file.exists():
        build(out, tell=lambda closing_line: None)
    project.check_ours()
    try:
        mkdocs_serve(str(project.config_file), dev_addr=f"127.0.0.1:{port}")
    except MkDocsException as error:
        raise ShadowsError(f"{project.config_file}: MkDocs stopped: {error}") from error
    except OSError as error:
        raise ShadowsError(f"Port {port}: {error.strerror}. Choose another with --port.") from error


def fetch(
    config: Config = None,
    embeddings: EmbeddingsSpec = None,
    texts: Texts = None,
    tagger: TaggerSpec = None,
) -> None:
    """Download the models and corpora that a build needs, so that it can run offline."""
    from conceptual_shadows.pipeline.project_settings import current_settings
    from conceptual_shadows.pipeline.sections import kind_of, sections_for
    from conceptual_shadows.pipeline.stages import Run
    from conceptual_shadows.readers.downloads import CORPORA, corpus_folder
    from conceptual_shadows.storage import cache_folder

    flags = {"embeddings.source": embeddings, "texts.file": texts, "tagger.source": tagger}
    run = Run(current_settings(config, flags))
    for section in sections_for(kind := kind_of(run.settings)):
        run.key(section.study)  # a key needs each model's hash, and so its files
    for name in CORPORA if kind == "words" else ():
        corpus_folder(name)
    print(f"Everything is here. The cache is {cache_folder('')}")
