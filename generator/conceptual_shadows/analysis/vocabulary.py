"""Choosing the words that a report analyses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from conceptual_shadows.analysis.embeddings import Embeddings, spellings
from conceptual_shadows.analysis.paper import is_paper_table
from conceptual_shadows.analysis.records import BULK
from conceptual_shadows.errors import ShadowsError

MAX_CELLS = 1 << 26  # words x dimensions: 256 MB of float32, so that wide models fit in memory
MIN_WORDS = 3
MIN_WORDS_FOR_LANGUAGE = 200
MIN_WORDNET_WORDS = 1000
ENGLISH_SHARE = 0.35  # of the first words; English models reach about 0.6, others about 0.1


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The analysed words. Each vector is there once, and none is zero."""

    name: str
    words: list[str] = field(metadata=BULK, repr=False)
    vectors: np.ndarray = field(metadata=BULK, repr=False)
    source: Literal["wordnet", "model", "list"] = "model"
    candidates: int = 0  # words of that source with a vector, before sharing and the limit
    source_size: int = 0  # words that the source has, with or without a vector
    capped: bool = False
    english: bool = False
    is_paper: bool = False
    aliases: dict[str, int] = field(default_factory=dict, metadata=BULK, repr=False)
    contexts: list[str] | None = field(default=None, metadata=BULK, repr=False)
    missing: list[str] = field(default_factory=list, metadata=BULK)  # from the user's list

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each word's row, with the aliases: words whose vector is that of an earlier word."""
        return {word: row for row, word in enumerate(self.words)} | self.aliases

    def find(self, word: str) -> int | None:
        """The row of a word as typed, or else in another letter case."""
        return next((self.positions[f] for f in spellings(word) if f in self.positions), None)

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """The distinct rows of those words that are here, in the order given."""
        found = dict.fromkeys(row for word in words if (row := self.find(word)) is not None)
        return np.array(list(found), dtype=np.intp)


def choose_vocabulary(
    embeddings: Embeddings,
    wordnet_lemmas: Callable[[], set[str]],
    listed: list[str] | None = None,
    max_words: int = 100_000,
) -> Vocabulary:
    """The user's list; else WordNet's words, if they cover the model well; else the model's."""
    words = embeddings.words
    may_be_english = embeddings.language in (None, "en") and len(words) >= MIN_WORDS_FOR_LANGUAGE
    lemmas = wordnet_lemmas() if may_be_english else set()
    in_wordnet = [at for at, word in enumerate(words) if word in lemmas] if lemmas else []
    first = list(islice(filter(str.isalpha, words), 5000))
    english = bool(lemmas) and (
        embeddings.language == "en"
        or sum(word.lower() in lemmas for word in first) > ENGLISH_SHARE * max(len(first), 100)
    )
    source: Literal["wordnet", "model", "list"]
    missing = []
    if listed is not None:
        found = {word: embeddings.find(word) for word in listed}
        missing = [word for word, at in found.items() if at is None]
        candidates = sorted({at for at in found.values() if at is not None})
        source, size = "list", len(found)
    elif english and len(in_wordnet) >= MIN_WORDNET_WORDS and embeddings.contexts is None:
        source, size, candidates = "wordnet", len(lemmas), in_wordnet
    else:
        source, size, candidates = "model", len(words), list(range(len(words)))
    limit = min(max_words, MAX_CELLS // embeddings.dimensions)
    kept, aliases, capped = _distinct(embeddings, candidates, limit)
    if len(kept) < MIN_WORDS:
        among = " among the listed words" if listed is not None else ""
        raise ShadowsError(
            f"{embeddings.name} has {len(kept)} distinct, non-zero vectors{among}, and a report "
            f"needs at least {MIN_WORDS}. Check the vectors and any word list."
        )
    return Vocabulary(
        name=embeddings.name,
        words=[words[at] for at in kept],
        vectors=embeddings.take(kept),
        source=source,
        candidates=len(candidates),
        source_size=size,
        capped=capped,
        english=english,
        is_paper=is_paper_table(embeddings),
        aliases=aliases,
        contexts=[embeddings.contexts[at] for at in kept] if embeddings.contexts else None,
        missing=missing,
    )


def row_hashes(block: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each float32 row, which is 0 for a zero row."""
    bits = (block + np.float32(0)).view(np.uint32)  # adding zero turns -0.0 into 0.0
    bits ^= bits >> 16  # round numbers differ only in their high bits
    weights = np.random.default_rng(0).integers(1 << 63, size=block.shape[1], dtype=np.uint64)
    return np.einsum("ij,j->i", bits, weights * np.uint64(2) + np.uint64(1))


def _distinct(
    embeddings: Embeddings, candidates: list[int], limit: int
) -> tuple[list[int], dict[str, int], bool]:
    kept: list[int] = []
    aliases: dict[str, int] = {}
    row_of: dict[int, int] = {}
    height = max(1, (1 << 20) // embeddings.dimensions)
    for start in range(0, len(candidates), height):
        chunk = candidates[start : start + height]
        for at, code in zip(chunk, row_hashes(embeddings.take(chunk)).tolist(), strict=True):
            if code in row_of:
                aliases[embeddings.words[at]] = row_of[code]
            elif code and len(kept) == limit:
                return kept, aliases, True
            elif code:
                row_of[code] = len(kept)
                kept.append(at)
    return kept, aliases, False
