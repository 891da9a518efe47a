"""Each section's files, kept in the stage cache so that a rebuild makes only those that change."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.pipeline.sections import Section
from conceptual_shadows.pipeline.stages import Run, Shown, needs_of
from conceptual_shadows.render.site import Outcome, Site
from conceptual_shadows.render.wording import Answers, Surroundings, word_pages
from conceptual_shadows.storage import digest


@dataclass(frozen=True)
class SectionFiles:
    data: dict[str, bytes]
    pages: dict[str, bytes]
    answers: Answers


def files_of(
    sections: Sequence[Section], outcomes: Mapping[str, Outcome], run: Run, around: Surroundings
) -> dict[str, bytes]:
    writers = [_Writer(section, outcomes, run, around) for section in sections]
    for writer in writers:  # a page may ask for any section's data
        around.paths.update(writer.kept.data if writer.kept else writer.site.files)
    return {name: content for writer in writers for name, content in writer.files().items()}


class _Writer:
    def __init__(
        self, section: Section, outcomes: Mapping[str, Outcome], run: Run, around: Surroundings
    ) -> None:
        self._outcome, self._run, self._around = outcomes[section.name], run, around
        self._write = section.find("pages", "write")
        self._shown: dict[str, object] = {}
        versions = [self._outcome.version, repr(around.overview.result.unit)]
        for name, need in needs_of(self._write).items() if self._outcome.result is not None else ():
            if not isinstance(need, Shown):
                versions.append(run.key(need))
            elif need.section:
                self._shown[name] = outcomes[need.section].result
                versions.append(outcomes[need.section].version)
            else:
                self._shown[name], version = around.variables["sections"]
                versions.append(version)
        self._key = f"{section.name}.pages-{digest(stage_cache.package_version(), *versions)}"
        self.kept: SectionFiles | None = None
        with suppress(KeyError):
            self.kept = stage_cache.load(self._key)

    @cached_property
    def site(self) -> Site:
        site = Site()
        if self._outcome.result is None:
            site.page(self._outcome.name, "skipped")
        else:
            self._run.call(self._write, site, self._outcome.result, **self._shown)
        return site

    def files(self) -> dict[str, bytes]:
        if not (self.kept and self._around.still_give(self.kept.answers)):
            worded = word_pages(self._outcome, self.site.pages, self._around)
            self.kept = SectionFiles(self.site.files, *worded)
            stage_cache.save(self._key, self.kept)
        return self.kept.data | self.kept.pages
