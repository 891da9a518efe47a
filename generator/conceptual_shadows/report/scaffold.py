"""The files that a new project starts with."""

from collections.abc import Sequence
from typing import Any

from conceptual_shadows.report.environment import default_templates, make_environment


def project_files(sections: Sequence[Any]) -> dict[str, bytes]:
    """Each template in `templates/project/`, by its name without `.j2`."""
    environment = make_environment(None).overlay(autoescape=False, finalize=None)
    return {
        file.stem: environment.get_template(f"project/{file.name}")
        .render(sections=sections)
        .encode()
        for file in sorted((default_templates() / "project").glob("*.j2"))
    }
