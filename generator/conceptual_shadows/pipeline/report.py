"""One report: which sections it has, what they find, and the files that show it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib import metadata
from typing import Any

from conceptual_shadows.errors import NotApplicableError, ShadowsError
from conceptual_shadows.pipeline.cache import package_version
from conceptual_shadows.pipeline.page_cache import files_of
from conceptual_shadows.pipeline.publishing import all_withheld, private_kinds, public_part
from conceptual_shadows.pipeline.sections import (
    OVERVIEW,
    SECTIONS,
    Section,
    kind_of,
    sections_for,
    select,
)
from conceptual_shadows.pipeline.stages import Memory, Run, setting
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.render.colours import palette_bytes
from conceptual_shadows.render.data_files import plain, to_json
from conceptual_shadows.render.environment import assets, default_templates
from conceptual_shadows.render.site import Outcome, Site
from conceptual_shadows.render.wording import Surroundings
from conceptual_shadows.storage import content_hash, digest

RESULTS_FORMAT = 1
NOUNS = {"words": "word", "texts": "text"}  # what templates call an item


class Report:
    """`stamp`, `inputs` and `withheld` load no model; the rest computes what is not cached."""

    def __init__(
        self, settings: Any, only: Sequence[str] | None = None, memory: Memory | None = None
    ) -> None:
        if settings.templates and not settings.templates.is_dir():
            raise ShadowsError(f"{settings.templates}: no such folder. Correct `templates`.")
        self.run, self.kind = Run(settings, memory=memory), kind_of(settings)
        self._sections = [
            section
            for section in (OVERVIEW, *select(only, self.kind))
            if only or not section.asked_by or self.run.get(setting(section.asked_by))
        ]
        self._nodes = [node for section in self._sections for node in section.nodes()]
        self._whole, self._outcome = cache(self._find), cache(self._cut)

    @cached_property
    def stamp(self) -> str:
        """Changes whenever the report's files could."""
        settings = self.run.settings
        folders = [default_templates(), *filter(None, [settings.templates])]
        keys = map(self.run.key, self._nodes)
        return digest(package_version(), repr(self.withheld), *keys, *map(content_hash, folders))

    @property
    def inputs(self) -> list[Provenance]:
        return list(dict.fromkeys(found for node in self._nodes for found in self.run.inputs(node)))

    @property
    def withheld(self) -> list[str]:
        """The settings under [publish] that the site would need to show all of the preview."""
        return list(dict.fromkeys(private_kinds(self.run, self._nodes).values()))

    def navigation(self) -> dict[str, str | None]:
        """Every section's title by its name, in order; None if it has nothing to show."""
        outcomes = (self._outcome(section, False) for section in SECTIONS)
        return {o.name: o.title if o.private or o.result is not None else None for o in outcomes}

    def files(self, *, preview: bool = False) -> dict[str, bytes]:
        """By their paths from `docs/`. Only a preview holds what is withheld."""
        outcomes = {s.name: self._outcome(s, preview) for s in (OVERVIEW, *SECTIONS)}
        sections, templates = sections_for(self.kind), self.run.settings.templates
        around = Surroundings(
            overview=outcomes[OVERVIEW.name],
            sections=[outcomes[section.name] for section in sections],
            about={
                "version": metadata.version("conceptual-shadows"),
                "seed": self.run.settings.seed,
                "inputs": self.inputs + self.run.corpora,
            },
            noun=NOUNS[self.kind],
            figures={s.feature: s.find("pages", "FIGURES", ()) for s in (OVERVIEW, *sections)},
            user_templates=templates,
            preview=preview,
        )
        with step("Writing the preview" if preview else "Writing the pages"):
            whole = Site()
            whole.file("colours.bin", palette_bytes())
            whole.add("results.json", _results_json(list(outcomes.values()), around.about))
            for name, content in assets(templates).items():
                whole.add(f"assets/{name}", content)
            return files_of([OVERVIEW, *sections], outcomes, self.run, around) | whole.files

    def _cut(self, section: Section, preview: bool) -> Outcome:
        if section not in self._sections:
            return Outcome(section.name, section.title)
        is_on = not section.switch or self.run.get(setting(section.switch))
        if is_on and not preview and (left_out := all_withheld(self.run, section)):
            # Only a preview would show it, so only a preview computes it.
            return Outcome(
                section.name, section.title, left_out=left_out, private=True, version=repr(left_out)
            )
        whole = self._whole(section)
        if whole.result is None:
            return whole
        public, left_out = public_part(self.run, section, whole.result)
        return replace(
            whole,
            result=whole.result if preview else public,
            left_out=left_out,
            private=public is None,
            version=repr((whole.version, left_out, preview and bool(left_out))),
        )

    def _find(self, section: Section) -> Outcome:
        outcome = Outcome(section.name, section.title, version=self.run.key(section.study))
        try:
            return replace(outcome, result=self.run.get(section.study))
        except NotApplicableError as error:
            say(f"Skipping {section.name}: {error}")
            return replace(outcome, reason=str(error))


def _results_json(outcomes: Sequence[Outcome], about: dict[str, Any]) -> str:
    results = {outcome.name: outcome.result for outcome in outcomes}
    withheld = {o.name: sorted(set(o.left_out.values())) for o in outcomes if o.left_out}
    return to_json(
        {
            "format": RESULTS_FORMAT,
            **about,
            **results,
            "outliers": results[OVERVIEW.name].outliers,
            "register": plain(results["register"]) or {"pair": None},
            "claims": results["claims"] or [],
            "skipped": {outcome.name: outcome.reason for outcome in outcomes if outcome.reason},
            **({"withheld": withheld} if withheld else {}),
        }
    )
