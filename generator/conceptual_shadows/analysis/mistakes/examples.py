"""Finding the sentences of the tokens to work through, which the tally does not keep."""

from collections.abc import Sequence
from itertools import islice

from conceptual_shadows.analysis.explaining.contrast import Corpus
from conceptual_shadows.analysis.explaining.tokens import Model, Token
from conceptual_shadows.analysis.explaining.worked import Question, Worked, work_through

Place = tuple[int, int, str]  # a token's sentence and position, both from 1, and its expected tag


def work_examples(
    groups: Sequence[list[Place]], corpus: Corpus, model: Model, seed: int
) -> list[list[Worked]]:
    numbers = {number for places in groups for number, _, _ in places}
    opening = islice(corpus.sentences(()), max(numbers, default=0))
    sentences = {n: sentence for n, sentence in enumerate(opening, 1) if n in numbers}
    questions = [
        Question(Token(sentences[number], position - 1), expected)
        for places in groups
        for number, position, expected in places
    ]
    worked = iter(work_through(questions, model, [corpus], seed, quote=corpus.quotable))
    return [list(islice(worked, len(places))) for places in groups]
