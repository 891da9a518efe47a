import os
from typing import Annotated

import typer

from conceptual_shadows.commands._options import Out


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    out: Out = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The local port.")] = 8000,
) -> None:
    """Browse the report, refreshing it when a setting or a template changes."""
    from conceptual_shadows.build import build
    from conceptual_shadows.errors import ShadowsError
    from conceptual_shadows.project.folder import Project

    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    from mkdocs.commands.serve import serve as mkdocs_serve
    from mkdocs.exceptions import MkDocsException

    project = Project.locate(out)
    if not project.config_file.exists():
        build(out)
    project.check_ours()
    print(f"Serving on http://127.0.0.1:{port}/ once the site is built. Ctrl+C stops.", flush=True)
    try:
        mkdocs_serve(str(project.config_file), dev_addr=f"127.0.0.1:{port}")
    except MkDocsException as error:
        raise ShadowsError(f"{project.config_file}: MkDocs stopped: {error}") from error
    except OSError as error:
        raise ShadowsError(f"Port {port}: {error.strerror}. Choose another with --port.") from error
