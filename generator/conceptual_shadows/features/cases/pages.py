"""The Case studies pages."""

from dataclasses import replace

from conceptual_shadows.features.cases.study import CasesStudy
from conceptual_shadows.features.mistakes.playground import publish_head
from conceptual_shadows.features.mistakes.study import MistakesStudy
from conceptual_shadows.pipeline.publishing import without_head
from conceptual_shadows.pipeline.stages import shown
from conceptual_shadows.render.site import Site

INLINE_WORDS = 2  # each further word has a page, so that none grows heavy


def write(site: Site, result: CasesStudy, mistakes: MistakesStudy | None = shown("errors")) -> None:
    publish_head(site, result)
    folders: dict[int, str] = {}  # of the page that has each case
    for place, group in enumerate(result.words):
        folder = "cases" if place < INLINE_WORDS else f"cases/{group.numbers[0]}"
        folders |= dict.fromkeys(group.numbers, folder)
        if place >= INLINE_WORDS:
            site.page(folder, "case", group=group)
    tested = bool(mistakes and mistakes.mended.tokens)
    site.page("cases", "cases", inline=result.words[:INLINE_WORDS], folders=folders, tested=tested)


def without_texts(result: CasesStudy) -> CasesStudy:
    """The cases themselves are there to be shown. What a corpus lent them is not."""
    cases = [
        replace(case, contrast=replace(case.contrast, word=case.token, quote=None))
        if case.contrast and case.contrast.own
        else case
        for case in result.cases
    ]
    words = [
        replace(word, prototypes=[replace(tag, common_words=[]) for tag in word.prototypes])
        for word in result.words
    ]
    return replace(result, cases=cases, words=words)


PUBLIC = {"tagger": without_head, "texts": without_texts}
