"""`space.edit(...)`: an edit that is fitted, with its evidence and a way to save it."""

import os
from functools import cached_property
from pathlib import Path

import numpy as np

from conceptual_shadows.core.statistics import Spectrum
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.compare.sources import knowledge, side
from conceptual_shadows.features.compare.yardsticks import Difference, set_exam
from conceptual_shadows.features.edit import files
from conceptual_shadows.features.edit.stages import every_row, find_target
from conceptual_shadows.features.edit.study import QUERIES, EditEvidence, before_and_after
from conceptual_shadows.features.edit.transform import EditSteps, fit_edit
from conceptual_shadows.pipeline.project_settings import input_paths
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.progress import step
from conceptual_shadows.readers.files import on_disk
from conceptual_shadows.readers.vectors.labels import files_beside
from conceptual_shadows.render.display import Records, paragraph


class Edited:
    """`transform` gives any vector of the model the same edit."""

    def __init__(self, run: Run, recipe: EditSteps) -> None:
        if not recipe.options:
            raise ShadowsError(
                "No edit was asked for. Give one or more of --zero, --center, --remove-top, "
                "--erase, --keep and --quantize."
            )
        self._run, self._recipe = run, recipe
        self._side, self._known = run.get(side), run.get(knowledge)
        items, self._target = self._side.items, None
        if recipe.erase is not None:
            items, self._target = find_target(recipe.erase, self._side, self._known)
        self._spectrum = Spectrum(items.vectors)
        self._fitted = fit_edit(recipe, self._spectrum, self._target)  # in the unit of analysis
        self.transform = self._fitted.scaled(items.unit)

    def __repr__(self) -> str:
        return f"Edited({self._side.items.name!r}: {'; '.join(self.transform.steps)})"

    @property
    def labels(self) -> list[str]:
        """Of the analysed items, as in the `Space`."""
        return self._side.items.labels

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.transform.apply(self._side.items).vectors

    @cached_property
    def evidence(self) -> EditEvidence:
        """Scores before and after, beside a random edit; and the checks on an erasure."""
        seed, edit = self._run.settings.seed, self._fitted
        with step("Scoring the edit"):
            exam = set_exam([self._side.items], [self._side], self._known, seed, QUERIES)
            return before_and_after(self._recipe, edit, self._spectrum, self._target, exam, seed)

    @property
    def table(self) -> Records[Difference]:
        """Each yardstick's score before the edit (`first`) and after it (`second`)."""
        return Records(self.evidence.edited.scores)

    def _repr_html_(self) -> str:
        edited, random = self.evidence.edited, self.evidence.random
        summary = paragraph(
            f"Edited: {'; '.join(self.transform.steps)}. An item keeps {edited.overlap:.0%} "
            f"of its nearest neighbours; after a random edit of that size, {random.overlap:.0%}."
        )
        return summary + (self.table._repr_html_() if self.table else "")

    def save(self, path: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Write every row, and the transform beside them. `force` may replace what is no input."""
        source, inputs = self._run.get(every_row), inputs_of(self._run.settings)
        return files.save(source, self.transform, Path(path).expanduser(), inputs, force)


def inputs_of(settings: Settings) -> list[Path]:
    """What the settings name, and the lists of words that a matrix takes from beside it."""
    named = input_paths(settings, Path.cwd())
    matrix = Path(settings.embeddings.source)
    return [*(on_disk(path)[0] for path in named), *files_beside(matrix) * matrix.is_absolute()]
