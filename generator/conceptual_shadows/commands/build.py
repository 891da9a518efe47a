import shlex
from typing import Annotated

import typer

from conceptual_shadows.commands._options import Config, EmbeddingsSpec, Labels, Out, TaggerSpec

Only = Annotated[
    str | None,
    typer.Option(metavar="SECTION,...", help="Build these sections and those that they need."),
]


def register(app: typer.Typer) -> None:
    app.command()(build)


def build(
    config: Config = None,
    embeddings: EmbeddingsSpec = None,
    labels: Labels = None,
    tagger: TaggerSpec = None,
    only: Only = None,
    out: Out = None,
) -> None:
    """Build the report and its site."""
    from conceptual_shadows.build import build as build_project

    flags = {"embeddings.source": embeddings, "embeddings.labels": labels, "tagger.source": tagger}
    sections = (only or "").lower().replace(",", " ").split() or None
    project = build_project(out, config, flags, sections)
    where = f" --out {shlex.quote(str(out))}" if out else ""
    print(f"The site is in {project.site.path}")
    print(f"To open it, run `shadows serve{where}` and visit http://127.0.0.1:8000/")
