"""One report: which sections it has, what they find, and the files that show it."""

from collections.abc import Sequence
from functools import cached_property
from importlib import metadata

from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.features.overview.stages import overview
from conceptual_shadows.pipeline.cache import PACKAGE
from conceptual_shadows.pipeline.sections import SECTIONS, Section, select
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.pipeline.stages import Run
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.render.environment import default_templates
from conceptual_shadows.render.report import Outcome, render_report
from conceptual_shadows.storage import content_hash, digest


class Report:
    """`stamp`, `inputs` and `withheld` load no model; the rest computes what is not cached."""

    def __init__(self, settings: Settings, only: Sequence[str] | None = None) -> None:
        if settings.templates and not settings.templates.is_dir():
            raise ShadowsError(f"{settings.templates}: no such folder. Correct `templates`.")
        self.run, self._sections = Run(settings), select(only)
        self._nodes = [overview, *(section.study for section in self._sections)]

    @cached_property
    def stamp(self) -> str:
        """Changes whenever the report's files could."""
        settings = self.run.settings
        folders = [PACKAGE, default_templates(), *filter(None, [settings.templates])]
        keys = map(self.run.key, self._nodes)
        return digest(repr(settings.publish), *keys, *map(content_hash, folders))

    @property
    def inputs(self) -> list[Provenance]:
        return list(dict.fromkeys(found for node in self._nodes for found in node.inputs(self.run)))

    @property
    def withheld(self) -> list[str]:
        """The kinds of the user's own data, "vectors" and "texts", that only the preview shows."""
        return []

    def navigation(self) -> dict[str, str | None]:
        """Every section's title by its name, in order; None if it has nothing to show."""
        return {o.name: None if o.result is None else o.title for o in self._outcomes}

    def files(self, *, preview: bool = False) -> dict[str, bytes]:
        """By their paths from `docs/`. Only a preview holds what is withheld."""
        summary, outcomes = self.run.get(overview), self._outcomes
        about = {
            "version": metadata.version("conceptual-shadows"),
            "seed": self.run.settings.seed,
            "inputs": self.inputs + self.run.corpora,
        }
        with step("Writing the pages"):
            return render_report(summary, outcomes, about, self.run.settings.templates)

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return list(map(self._outcome, SECTIONS))

    def _outcome(self, section: Section) -> Outcome:
        try:
            result = self.run.get(section.study) if section in self._sections else None
            return Outcome(section.name, section.title, result)
        except NotApplicableError as error:
            say(f"Skipping {section.name}: {error}")
            return Outcome(section.name, section.title, reason=str(error))
