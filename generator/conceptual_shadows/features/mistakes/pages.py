"""The Mistakes page, and a page for each main confusion."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from conceptual_shadows.core.head import known_tags, part_of_speech
from conceptual_shadows.core.privacy import CommonWords
from conceptual_shadows.features.mistakes.inversions import EXACT_UP_TO
from conceptual_shadows.features.mistakes.patterns import Convention
from conceptual_shadows.features.mistakes.playground import exact, publish_head, setup
from conceptual_shadows.features.mistakes.stages import publishable_words
from conceptual_shadows.features.mistakes.study import MistakesStudy
from conceptual_shadows.features.mistakes.tally import TokenRows, pack
from conceptual_shadows.features.mistakes.worked import Worked
from conceptual_shadows.pipeline.publishing import without_head
from conceptual_shadows.pipeline.stages import lazily
from conceptual_shadows.render.data_files import to_csv
from conceptual_shadows.render.site import Site

MATRIX_TAGS = 14
PRIVATE_TAG = "(private)"

Cell = tuple[str, str, int]


@dataclass(frozen=True)
class Matrix:
    tags: list[str]
    others: bool  # the last row and column pool the remaining tags' mistakes
    rows: list[list[int]]
    shaded: list[list[int]]  # the same, less the differences of convention
    most: int  # shaded mistakes in one cell


def write(site: Site, result: MistakesStudy) -> None:
    publish_head(site, result)
    folders = {}
    for number, confusion in enumerate(result.confusions, 1):
        folder = folders[confusion.gold, confusion.predicted] = f"errors/{number}"
        site.page(folder, "confusion", confusion=confusion)
    if result.mistakes is not None:
        site.file("mistakes.csv", _tokens_csv(result.all_mistakes, "gold", result.quoted))
        site.csv("confusions.csv", _matrix_columns(result.matrix))
    if doubts := result.all_doubts:
        site.file("least-confident.csv", _tokens_csv([doubts], "runner_up", result.quoted))
    site.page("errors", "errors", folders=folders)


def without_texts(
    whole: MistakesStudy, publishable: Callable[[], CommonWords] = lazily(publishable_words)
) -> MistakesStudy:
    if not whole.own_corpus:
        return whole
    result, common, known = whole.without_sentences(), publishable(), known_tags(whole.head.labels)

    def tag(name: str) -> str:
        return name if name in common or name in known else PRIVATE_TAG

    def rows(tokens: TokenRows) -> TokenRows:
        words = [word if word in common else "" for word in tokens.word]
        return replace(tokens, word=words, expected=list(map(tag, tokens.expected)))

    def examples(worked: list[Worked]) -> list[Worked]:
        return [example for example in worked if example.token in common]

    matrix: Counter[tuple[str, str]] = Counter()
    unknown: Counter[str] = Counter()
    for gold, predicted, count in result.matrix:
        matrix[tag(gold), predicted] += count
    for gold, count in result.sizes.unknown_tags.items():
        unknown[tag(gold)] += count
    return replace(
        result,
        commonest_tag=(top := result.commonest_tag) and (tag(top[0]), top[1]),
        matrix=[(*pair, count) for pair, count in matrix.most_common()],
        sizes=replace(result.sizes, unknown_tags=dict(unknown.most_common())),
        confusions=[
            replace(c, words=[w for w in c.words if w[0] in common], examples=examples(c.examples))
            for c in result.confusions
        ],
        conventions=[
            replace(c, word="") if c.word and c.word not in common else c
            for c in result.conventions
        ],
        least_confident=rows(result.least_confident),
        doubt_examples=examples(result.doubt_examples),
        all_mistakes=pack(map(rows, result.all_mistakes)),
        all_doubts=rows(result.all_doubts),
    )


def short(label: str) -> str:
    """A composite label does not fit in a heading or a cell."""
    return part_of_speech(label)


def in_quotes(words: Iterable[str]) -> list[str]:
    return [f"“{word}”" for word in words]


def matrix(cells: Sequence[Cell], conventions: Sequence[Convention] = ()) -> Matrix:
    """The tags that are most often part of a mistake, in alphabetical order."""
    involved: Counter[str] = Counter()
    for gold, predicted, count in cells:
        involved.update(dict.fromkeys((gold, predicted), count * (gold != predicted)))
    tags = sorted(tag for tag, _ in involved.most_common(MATRIX_TAGS))
    place = {tag: number for number, tag in enumerate(tags)}
    size = len(tags) + (len(involved) > len(tags))
    rows = [[0] * size for _ in range(size)]
    for gold, predicted, count in cells:
        if gold != predicted or gold in place:
            rows[place.get(gold, -1)][place.get(predicted, -1)] += count
    shaded = [row.copy() for row in rows]
    for found in conventions:
        shaded[place.get(found.gold, -1)][place.get(found.predicted, -1)] -= found.tokens
    wrong = (
        n for r, row in enumerate(shaded) for c, n in enumerate(row) if r != c or r == len(tags)
    )
    return Matrix(tags, size > len(tags), rows, shaded, max(1, *wrong))


def _matrix_columns(cells: Sequence[Cell]) -> dict[str, Sequence[Any]]:
    return dict(zip(("gold", "predicted", "tokens"), zip(*cells, strict=True), strict=True))


def _tokens_csv(batches: Iterable[TokenRows], expected: str, quoted: bool) -> bytes:
    """`expected` heads the column of the tag that the inversions lead to."""
    file = io.BytesIO()
    for rows in batches:
        table = to_csv(_columns(rows, expected, quoted))
        file.write(table.partition(b"\n")[2] if file.tell() else table)  # one header in all
    return file.getvalue()


def _columns(rows: TokenRows, expected: str, quoted: bool) -> dict[str, Sequence[Any]]:
    sizes = (len(chosen.split()) for chosen in rows.inversions)
    return {
        **({"sentence": rows.sentence, "position": rows.position} if quoted else {}),
        "word": rows.word,
        expected: rows.expected,
        "predicted": rows.predicted,
        "probability": rows.probability,
        "inversions": rows.inversions,
        "search": [
            "upper bound" if size > EXACT_UP_TO else "smallest" if size else "none found"
            for size in sizes
        ],
        **({"context": rows.context} if quoted else {}),
    }


PUBLIC = {"tagger": without_head, "texts": without_texts}
FIGURES = short, in_quotes, matrix, setup, exact
