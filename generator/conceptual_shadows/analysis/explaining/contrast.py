"""A mistake's contrast: the same word where the tagger gives it the expected tag."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptual_shadows.analysis.explaining.tokens import Model, Quote, Token, folded, vectors_of
from conceptual_shadows.analysis.explaining.vector import Explanation
from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.sentences import Sentence
from conceptual_shadows.analysis.tags import labels_with

TAGGED_CANDIDATES = 8
UNTAGGED_CANDIDATES = 100  # any of these may have another tag
MAX_SENTENCE_WORDS = 1000


@dataclass(frozen=True)
class Corpus:
    name: str
    # Given folded words, at least the sentences that hold one of them. Given none, all.
    sentences: Callable[[Collection[str]], Iterable[Sentence]]
    quotable: bool = True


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


def find_contrasts(
    mistakes: Sequence[tuple[str, Explanation]], corpora: Iterable[Corpus], model: Model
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
    mistake: Explanation, uses: list[Token], corpus: Corpus, model: Model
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
    )


def _telling_pixels(mistake: Explanation, right: np.ndarray, head: LinearHead) -> list[int]:
    """Copy the right use's values, those that lower the margin most first, until the tag mends."""
    change = right.astype(np.float64) - mistake.vector
    order = np.argsort(change * mistake.direction(head), kind="stable")
    logits = head.logits(mistake.vector) + (change * head.weights).T[order].cumsum(axis=0)
    mended = labels_with(mistake.expected, head.labels)[logits.argmax(axis=1)]
    return order[: int(mended.argmax()) + 1].tolist()
