"""Each section's files, kept in the stage cache so that a rebuild makes only those that change."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.render.site import Outcome, Site
from conceptual_shadows.render.wording import Answers, Surroundings, word_pages


@dataclass(frozen=True)
class Recipe:
    outcome: Outcome
    write: Callable[[], Site]


@dataclass(frozen=True)
class SectionFiles:
    data: dict[str, bytes]
    pages: dict[str, bytes]
    answers: Answers


def files_of(recipes: Mapping[str, Recipe], around: Surroundings) -> dict[str, bytes]:
    """A recipe's key changes whenever its outcome, or what it writes, could."""
    kept: dict[str, SectionFiles] = {}
    for key in recipes:
        with suppress(KeyError):
            kept[key] = stage_cache.load(key)
    sites = {key: recipe.write() for key, recipe in recipes.items() if key not in kept}
    for key in recipes:  # a page may ask for any section's data
        around.paths.update(kept[key].data if key in kept else sites[key].files)
    for key, recipe in recipes.items():
        if key not in kept or not around.still_give(kept[key].answers):
            site = sites.pop(key, None) or recipe.write()
            kept[key] = SectionFiles(site.files, *word_pages(recipe.outcome, site.pages, around))
            stage_cache.save(key, kept[key])
    return {
        name: text for key in recipes for name, text in (kept[key].data | kept[key].pages).items()
    }
