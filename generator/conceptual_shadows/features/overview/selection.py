"""Choosing the words that a report analyses."""

from collections.abc import Callable
from itertools import islice
from typing import Literal

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.items import Items, Selection, pick_evenly
from conceptual_shadows.core.lexicon import Lexicon, is_alphabetical
from conceptual_shadows.core.units import in_range
from conceptual_shadows.errors import ShadowsError

MAX_CELLS = 1 << 26  # words x dimensions: 256 MB of float32, so that wide models fit in memory
MIN_WORDS = 3
MIN_WORDS_FOR_LANGUAGE = 200
MIN_WORDNET_WORDS = 1000
ENGLISH_SHARE = 0.35  # of the first words; English models reach about 0.6, others about 0.1
# Each word's values times their positions, 1 to 300, summed. Pruning moves the rare words, and
# reordering or flipping dimensions moves all of them.
SIGNATURES = {"garlic": -1802.74, "elucidate": 274.30, "antipope": 3284.63, "tonsured": -1662.67}
PAPER_WIDTH = 300


def choose_words(
    embeddings: Embeddings,
    wordnet_lemmas: Callable[[], set[str]],
    listed: list[str] | None = None,
    max_words: int = 100_000,
) -> Items:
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
    evenly = len(candidates) > limit and is_alphabetical([words[at] for at in candidates])
    kept, aliases, capped = _distinct(embeddings, candidates, len(candidates) if evenly else limit)
    if sampled := len(kept) > limit:
        picks, aliases = pick_evenly(len(kept), limit, aliases)
        kept = [kept[row] for row in picks]
    if len(kept) < MIN_WORDS:
        among = " among the listed words" if listed is not None else ""
        raise ShadowsError(
            f"{embeddings.name} has {len(kept)} distinct, non-zero vectors{among}, and a report "
            f"needs at least {MIN_WORDS}. Check the vectors and any word list."
        )
    contexts = embeddings.contexts
    labels = [words[at] for at in kept]
    return Items(
        name=embeddings.name,
        labels=labels,
        vectors=in_range(embeddings.take(kept), labels),
        columns={"context": [contexts[at] for at in kept]} if contexts else {},
        aliases=aliases,
        unit=embeddings.unit,
        lexicon=Lexicon(english, is_paper_table(embeddings)),
        selection=Selection(source, len(candidates), size, capped or sampled, missing, sampled),
    )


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


def is_paper_table(embeddings: Embeddings) -> bool:
    if embeddings.dimensions != PAPER_WIDTH:
        return False
    present = [at for at, word in enumerate(embeddings.words) if word in SIGNATURES]
    sums = embeddings.take(present) @ np.arange(1, PAPER_WIDTH + 1)
    expected = [SIGNATURES[embeddings.words[at]] for at in present]
    return len(present) == len(SIGNATURES) and bool(np.allclose(sums, expected, rtol=0, atol=0.5))
