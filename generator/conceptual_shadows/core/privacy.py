"""Which single words of private texts may be published."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from conceptual_shadows.core.texts import Sentence, folded

FEWEST_TEXTS = 5
# Tokenizers cut these up, so they are found in the running text: mail, handles, links and paths.
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:@| @ |://|\w\.\w\w|\w[/\\]\w\S*[/\\])\S*")
_WORD = re.compile(r"[^\W\d_]\D*")  # `isalpha` refuses the vowel signs of Hindi or Thai
_HINT = re.compile(r"[@/\\]|\.\w\w")  # far quicker, and in every address


@dataclass(frozen=True)
class CommonWords:
    """The words that enough different texts hold. `word in these` says whether it may be shown."""

    words: list[str]

    def __contains__(self, word: str) -> bool:
        return folded(word) in self._set

    @cached_property
    def _set(self) -> set[str]:
        return set(self.words)

    def among(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if word in self]


def common_words(texts: Iterable[Iterable[str]]) -> CommonWords:
    """Each text is given as its words. Copies count once, whatever their case, marks or numbers."""
    counts: Counter[str] = Counter()
    seen: set[int] = set()
    for words in texts:
        held = frozenset(map(folded, set(words)))
        if (key := hash(frozenset(filter(_WORD.fullmatch, held)))) not in seen:
            seen.add(key)
            counts.update(held)
    common = (word for word, count in counts.items() if count >= FEWEST_TEXTS)
    return CommonWords(sorted(word for word in common if is_plain_word(word)))


def is_plain_word(word: str) -> bool:
    """Neither an address, nor a number, nor several words."""
    return not (any(c.isnumeric() or c.isspace() for c in word) or _ADDRESS.search(word))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(" ", text) if _HINT.search(text) else text


def words_outside_addresses(sentence: Sentence) -> Iterator[str]:
    spans = [match.span() for match in _ADDRESS.finditer(sentence.text)]
    lengths = map(sum, zip(map(len, sentence.words), sentence.spaces, strict=True))
    for word, at in zip(sentence.words, accumulate(lengths, initial=0), strict=False):
        if not any(start <= at < stop for start, stop in spans):
            yield word
