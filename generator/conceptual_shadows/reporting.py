"""`space.report(folder)`: a project like any other, which `shadows build` can build again."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.units import times
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.overview import stages as overview
from conceptual_shadows.features.texts import stages as texts
from conceptual_shadows.pipeline.build import build
from conceptual_shadows.pipeline.owned import in_the_way
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose
from conceptual_shadows.pipeline.sections import kind_of, select
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.storage import digest, staged


def build_report(run: Run, folder: Path, only: Sequence[str] | None) -> Path:
    project, settings = Project.locate(folder), run.settings
    project.check_ours()
    select(only, kind_of(settings))
    present = choose(project).settings
    if present.texts.file and not settings.texts.file:
        raise ShadowsError(f"{project.root} is a report on texts. Choose another folder.")
    flags: dict[str, Any] = {}
    if present != settings:
        flags = settings.model_dump(mode="json", exclude_defaults=True)
        flags |= {"seed": settings.seed, "embeddings.source": settings.embeddings.source}
    if run.is_given(overview.embeddings):
        flags["embeddings.source"] = _keep(project, "vectors.npz", _vectors(run))
    if run.is_given(texts.table):
        content, columns = _texts(run)
        flags["texts"] = columns | {"file": _keep(project, "texts.parquet", content)}
    return build(project.root, None, flags, only, look_nearby=False).site.path


def _vectors(run: Run) -> bytes:
    table = run.get(overview.embeddings)
    np.savez(file := io.BytesIO(), words=table.words, vectors=times(table.vectors, table.unit))
    return file.getvalue()


def _texts(run: Run) -> tuple[bytes, dict[str, str]]:
    """A Parquet file, and the settings that name its columns."""
    import pyarrow
    import pyarrow.parquet

    table = run.get(texts.table)
    columns, names = table.other_columns(), {"text_column": table.text.name or "text"}
    if table.vectors:
        matrix = table.matrix(np.arange(len(columns[names["text_column"]])))
        names["vector_column"] = name = table.vectors[0].name or "vector"
        columns[name] = pyarrow.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
    pyarrow.parquet.write_table(pyarrow.table(columns), file := io.BytesIO())
    return file.getvalue(), names


def _keep(project: Project, name: str, content: bytes) -> str:
    """Data that was in memory goes where no site and no commit takes it, under its own hash."""
    folder = project.root / "inputs" / digest(content)[:12]
    for file, data in ((folder / ".gitignore", b"*\n"), (folder / name, content)):
        if not file.exists():
            with staged(file) as draft:
                draft.write_bytes(data)
        elif not file.is_file() or file.read_bytes() != data:
            raise in_the_way(file)
    return str(folder / name)
