"""One token worked through: its explanation, a contrast with a right use, and its context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from conceptual_shadows.core.head import LinearHead, find_tag, labels_with
from conceptual_shadows.core.records import BULK
from conceptual_shadows.core.texts import Corpus, Quote, Sentence, Token, folded
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.mistakes.explanation import Explanation, explain_vectors

MAX_HIDDEN_WORDS = 40
MAX_TAGGED_TOKENS = 50_000
MAX_PIXELS = 3
TAGGED_CANDIDATES = 8
UNTAGGED_CANDIDATES = 100  # any of these may have another tag
MAX_SENTENCE_WORDS = 1000
RANDOM_SETS = 10_000


class TaggingModel(Protocol):
    """What explanations need of a tagger."""

    head: LinearHead
    placeholder: str

    def tokenize(self, text: str) -> Sentence: ...

    def vectors(self, sentences: Iterable[Sentence]) -> np.ndarray: ...


def vectors_of(tokens: Sequence[Token], model: TaggingModel) -> np.ndarray:
    lengths = np.array([len(token.sentence.words) for token in tokens], int)
    rows = lengths.cumsum() - lengths + np.array([token.index for token in tokens], int)
    return model.vectors([token.sentence for token in tokens])[rows]


def find_token(sentence: Sentence, word: str | None, position: int | None) -> Token:
    """The token that a user names by its text, by its position (from 1), or by both."""
    words = sentence.words
    listed = ", ".join(f"{n} {text!r}" for n, text in enumerate(words[:80], 1)) or "none"
    tokens = f"The sentence's tokens are: {listed}{' ...' * (len(words) > 80)}"
    if position is not None and not 1 <= position <= len(words):
        raise ShadowsError(f"There is no token at position {position}. {tokens}")
    if word is None:
        if position is None:
            raise ShadowsError(f"Name the token to explain, or give its position. {tokens}")
        return Token(sentence, position - 1)
    word = word.strip()
    alike = [n for n, text in enumerate(words, 1) if folded(text) == folded(word)]
    if not alike:
        raise ShadowsError(f"{word!r} is not a token of the sentence. {tokens}")
    places = [n for n in alike if words[n - 1] == word] or alike
    if position is None and len(places) == 1:
        return Token(sentence, places[0] - 1)
    if position is not None and position in alike:
        return Token(sentence, position - 1)
    cause = f"occurs {len(places)} times" if position is None else f"is not token {position}"
    choices = " or ".join(map(str, alike[:80]))
    raise ShadowsError(f"{word!r} {cause} in the sentence. Give its position: {choices}.")


@dataclass(frozen=True)
class HiddenWord:
    word: str
    position: int  # from 1
    values: list[float]  # of the watched pixels, with this word hidden
    margin_change: float  # below zero, the word had pushed toward the rival
    pixel_change: float  # the watched pixels' part of that change
    predicted: str
    right: bool
    expected_probability: float


@dataclass(frozen=True)
class Context:
    placeholder: str
    pixels: list[int]
    words: list[HiddenWord]  # in the sentence's order

    def strongest(self, count: int) -> list[HiddenWord]:
        moving = [word for word in self.words if abs(word.margin_change) > 1e-3]
        return sorted(moving, key=lambda word: -abs(word.margin_change))[:count]


def hide_each_word(token: Token, explanation: Explanation, model: TaggingModel) -> Context:
    """A placeholder stands in for the word, so that the others keep their places."""
    head, words = model.head, token.sentence.words
    others = sorted(set(range(len(words))) - {token.index}, key=lambda n: (abs(n - token.index), n))
    places = sorted(others[: min(MAX_HIDDEN_WORDS, MAX_TAGGED_TOKENS // len(words))])
    masked = [[*words[:n], model.placeholder, *words[n + 1 :]] for n in places]
    variants = [Token(replace(token.sentence, words=each), token.index) for each in masked]
    vectors = vectors_of(variants, model)
    pixels = _watched_pixels(explanation)
    changes = (vectors - explanation.vector.astype(np.float64)) * explanation.direction(head)
    wanted = labels_with(explanation.expected, head.labels)
    hidden = [
        HiddenWord(
            word=words[place],
            position=place + 1,
            values=vector[pixels].tolist(),
            margin_change=float(change.sum()),
            pixel_change=float(change[pixels].sum()),
            predicted=head.labels[probabilities.argmax()],
            right=bool(wanted[probabilities.argmax()]),
            expected_probability=float(probabilities[wanted].max()),
        )
        for place, vector, change, probabilities in zip(
            places, vectors, changes, head.probabilities(vectors), strict=True
        )
    ]
    return Context(model.placeholder, pixels, hidden)


def _watched_pixels(explanation: Explanation) -> list[int]:
    if not explanation.inversions:
        return explanation.largest_shares(MAX_PIXELS)
    return sorted(explanation.leading_inversions(MAX_PIXELS))


@dataclass(frozen=True, eq=False)
class Contrast:
    source: str
    word: str
    quote: Quote | None
    gold: bool  # the corpus confirms the tag; otherwise it is the tagger's word alone
    label: str
    probability: float
    pixels: list[int]  # the most telling differences, as many as must be copied to mend the tag
    vector: np.ndarray = field(repr=False)
    own: bool = field(default=False, metadata=BULK)  # from the user's corpus


def find_contrasts(
    mistakes: Sequence[tuple[str, Explanation]], corpora: Iterable[Corpus], model: TaggingModel
) -> list[Contrast | None]:
    """For each word, the most similar right use in the first corpus that has one."""
    found: list[Contrast | None] = [None] * len(mistakes)
    for corpus in corpora:
        keys = {
            number: (folded(word), explanation.expected)
            for number, (word, explanation) in enumerate(mistakes)
            if not (found[number] or explanation.right)
        }
        if not keys:
            break
        uses = _uses(corpus, set(keys.values()))
        for number, key in keys.items():
            if uses[key]:
                found[number] = _nearest(mistakes[number][1], uses[key], corpus, model)
    return found


def _uses(corpus: Corpus, keys: set[tuple[str, str]]) -> dict[tuple[str, str], list[Token]]:
    """Each word's first uses that have the tag, or no tag at all."""
    uses: dict[tuple[str, str], list[Token]] = {key: [] for key in keys}
    open_tags = {word: {tag for other, tag in keys if other == word} for word, _ in keys}
    for sentence in corpus.sentences(set(open_tags)):
        if len(sentence.words) > MAX_SENTENCE_WORDS:
            continue
        for index, word in enumerate(map(folded, sentence.words)):
            for tag in list(open_tags.get(word, ())):
                gold = sentence.tags[index] if sentence.tags else None
                if gold in (tag, None):
                    uses[word, tag].append(Token(sentence, index))
                    if len(uses[word, tag]) >= (TAGGED_CANDIDATES if gold else UNTAGGED_CANDIDATES):
                        open_tags[word].remove(tag)
        if not any(open_tags.values()):
            break
    return uses


def _nearest(
    mistake: Explanation, uses: list[Token], corpus: Corpus, model: TaggingModel
) -> Contrast | None:
    vectors = vectors_of(uses, model)
    probabilities = model.head.probabilities(vectors)
    right = labels_with(mistake.expected, model.head.labels)[probabilities.argmax(axis=1)]
    if not right.any():
        return None
    best = int(np.where(right, np.square(vectors - mistake.vector).sum(axis=1), np.inf).argmin())
    use = uses[best]
    return Contrast(
        source=corpus.name,
        word=use.word,
        quote=use.quote() if corpus.quotable else None,
        gold=bool(use.sentence.tags and use.sentence.tags[use.index]),
        label=model.head.labels[probabilities[best].argmax()],
        probability=float(probabilities[best].max()),
        pixels=_telling_pixels(mistake, vectors[best], model.head),
        vector=vectors[best].copy(),
        own=corpus.own,
    )


def _telling_pixels(mistake: Explanation, right: np.ndarray, head: LinearHead) -> list[int]:
    """Copy the right use's values, those that lower the margin most first, until the tag mends."""
    change = right.astype(np.float64) - mistake.vector
    order = np.argsort(change * mistake.direction(head), kind="stable")
    logits = head.logits(mistake.vector) + (change * head.weights).T[order].cumsum(axis=0)
    mended = labels_with(mistake.expected, head.labels)[logits.argmax(axis=1)]
    return order[: int(mended.argmax()) + 1].tolist()


@dataclass(frozen=True, eq=False)
class Worked(Explanation):
    token: str
    position: int | None  # from 1; None, like `quote` and `context`, where sentences are left out
    sentence: str | None
    quote: Quote | None = field(repr=False)
    contrast: Contrast | None = field(repr=False)
    context: Context | None = field(repr=False)

    def without_sentence(self) -> "Worked":
        contrast = self.contrast and replace(self.contrast, quote=None)
        return replace(
            self, position=None, sentence=None, quote=None, context=None, contrast=contrast
        )


@dataclass(frozen=True)
class Question:
    token: Token
    expected: str


def ask(
    model: TaggingModel, text: str, word: str | None, position: int | None, expected: str
) -> Question:
    """Check what a user typed against the tagger's tokens and tags."""
    token = find_token(model.tokenize(text), word, position)
    return Question(token, find_tag(expected, model.head.labels))


def work_through(
    questions: Sequence[Question],
    model: TaggingModel,
    corpora: Iterable[Corpus],
    seed: int,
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
            sentence=token.quote(reach=200).text,
            quote=token.quote(),
            contrast=contrast,
            context=hide_each_word(token, explanation, model),
        )
        for token, explanation, contrast in zip(tokens, explained, contrasts, strict=True)
    ]
