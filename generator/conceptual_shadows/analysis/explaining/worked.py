"""Everything about one token: its vector's explanation, its contrast and its context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from conceptual_shadows.analysis.explaining.context import Context, hide_each_word
from conceptual_shadows.analysis.explaining.contrast import Contrast, Corpus, find_contrasts
from conceptual_shadows.analysis.explaining.tokens import (
    Model,
    Quote,
    Token,
    find_token,
    vectors_of,
)
from conceptual_shadows.analysis.explaining.vector import Explanation, explain_vectors
from conceptual_shadows.analysis.tags import find_tag

RANDOM_SETS = 10_000


@dataclass(frozen=True, eq=False)
class Worked(Explanation):
    token: str
    position: int  # from 1
    sentence: str | None  # None, like `quote` and `context`, where sentences are left out
    quote: Quote | None = field(repr=False)
    contrast: Contrast | None = field(repr=False)
    context: Context | None = field(repr=False)


@dataclass(frozen=True)
class Question:
    token: Token
    expected: str


def ask(model: Model, text: str, word: str | None, position: int | None, expected: str) -> Question:
    """Check what a user typed against the tagger's tokens and tags."""
    token = find_token(model.tokenize(text), word, position)
    return Question(token, find_tag(expected, model.head.labels))


def work_through(
    questions: Sequence[Question],
    model: Model,
    corpora: Iterable[Corpus],
    seed: int,
    *,
    quote: bool = True,
) -> list[Worked]:
    tokens = [question.token for question in questions]
    expected = [question.expected for question in questions]
    explained = explain_vectors(vectors_of(tokens, model), model.head, expected, RANDOM_SETS, seed)
    words = [token.word for token in tokens]
    contrasts = find_contrasts(list(zip(words, explained, strict=True)), corpora, model)
    return [
        Worked(
            **vars(explanation),
            token=token.word,
            position=token.index + 1,
            sentence=token.quote(reach=200).text if quote else None,
            quote=token.quote() if quote else None,
            contrast=contrast,
            context=hide_each_word(token, explanation, model) if quote else None,
        )
        for token, explanation, contrast in zip(tokens, explained, contrasts, strict=True)
    ]
