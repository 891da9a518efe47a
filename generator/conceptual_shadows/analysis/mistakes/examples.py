"""Choosing the tokens to work through, and finding their sentences again."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from conceptual_shadows.analysis.explaining.contrast import Corpus
from conceptual_shadows.analysis.explaining.tokens import Model, Token
from conceptual_shadows.analysis.explaining.worked import Question, Worked, work_through
from conceptual_shadows.analysis.explicit import is_explicit
from conceptual_shadows.analysis.mistakes.tally import Rows

EASY_LENGTH = 10  # words: enough for a context, and quick to read


def typical(rows: Rows, count: int) -> Rows:
    """One token for each of the commonest words, from the sentence that is easiest to read."""
    by_word: dict[str, list[int]] = {}
    for row, word in enumerate(rows.word):
        by_word.setdefault(word.lower(), []).append(row)
    words = (word for word, _ in Counter(map(str.lower, rows.word)).most_common())
    return rows.take(
        min(by_word[word], key=lambda row: abs(rows.length[row] - EASY_LENGTH))
        for word in islice((word for word in words if not is_explicit(word)), count)
    )


def work_examples(
    groups: Sequence[Rows], corpus: Corpus, model: Model, seed: int
) -> list[list[Worked]]:
    numbers = {number for rows in groups for number in rows.sentence}
    opening = islice(corpus.sentences(()), max(numbers, default=0))
    sentences = {n: sentence for n, sentence in enumerate(opening, 1) if n in numbers}
    questions = [
        Question(Token(sentences[number], position - 1), expected)
        for rows in groups
        for number, position, expected in zip(
            rows.sentence, rows.position, rows.expected, strict=True
        )
    ]
    worked = iter(work_through(questions, model, [corpus], seed, quote=corpus.quotable))
    return [list(islice(worked, len(rows.word))) for rows in groups]
