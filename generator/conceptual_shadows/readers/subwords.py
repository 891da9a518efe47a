"""Aligning words with a Hugging Face tokenizer's subwords, and cutting long texts into windows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from conceptual_shadows.core.texts import Sentence, is_punctuation


@dataclass(frozen=True)
class Window:
    """Subwords that the model reads together, and the words whose vectors come from them."""

    ids: list[int]  # with the special tokens
    words: np.ndarray  # by number in the sentence
    starts: np.ndarray  # of each word's subwords in `ids`
    stops: np.ndarray


class Subwords:
    def __init__(self, tokenizer: Any, max_length: int) -> None:
        self._backend = tokenizer.backend_tokenizer
        framed = tokenizer("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self._backend.no_truncation()
        self._backend.no_padding()
        self._before = ids[: special.index(0)]
        self._after = ids[len(ids) - special[::-1].index(0) :]
        self._room = max_length - len(self._before) - len(self._after)
        self._continues = getattr(self._backend.model, "continuing_subword_prefix", None)
        self.placeholder: str = tokenizer.mask_token or tokenizer.unk_token or "_"

    def split(self, text: str) -> Sentence:
        """The tokenizer's own words, with punctuation set apart where it only cuts at spaces."""
        text = " ".join(text.split())
        encoding = self._encode(text)
        pieces = [
            (word, start, is_punctuation(text[start:stop]))
            for word, (start, stop) in zip(encoding.word_ids, encoding.offsets, strict=True)
        ]
        cuts = {b[1] for a, b in pairwise(pieces) if a[0] != b[0] or a[2] != b[2]}
        cuts |= {0, len(text), *(space.end() for space in re.finditer(" ", text))}
        spans = [(a, b) for a, b in pairwise(sorted(cuts)) if text[a:b].strip()]
        words = [text[a:b].strip() for a, b in spans]
        return Sentence(words, [" " in text[b - 1 : b + 1] for _, b in spans])

    def windows(self, sentence: Sentence) -> Iterator[Window]:
        """Long texts get overlapping windows. Each word is read in the one it is deepest inside."""
        ids, starts, stops = self._align(sentence)
        room, stride = self._room, max(1, self._room * 3 // 4)
        last = max(0, len(ids) - room)
        openings = np.array([*range(0, last, stride), last])
        borders = (openings[:-1] + room + openings[1:] + 1) // 2
        edges = [0, *np.searchsorted(starts, borders), len(starts)]
        for opening, (first, end) in zip(openings.tolist(), pairwise(edges), strict=True):
            if first < end:
                shift = len(self._before) - opening
                yield Window(
                    [*self._before, *ids[opening : opening + room], *self._after],
                    np.arange(first, end),
                    starts[first:end] + shift,
                    np.minimum(stops[first:end], opening + room) + shift,
                )

    def _encode(self, text: str) -> Any:
        return self._backend.encode(text, add_special_tokens=False)

    def _align(self, sentence: Sentence) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The sentence's subwords, and the span of them that each word has to itself.

        The text keeps its spacing, unless a word would then begin inside another: "do" + "n't".
        A word that the tokenizer drops, such as a zero-width space, becomes the placeholder.
        """
        words, spaces = list(sentence.words), np.array(sentence.spaces)
        for attempt in range(4):
            encoding, starts, stops, glued = self._spans(Sentence(words, spaces.tolist()))
            glued, dropped = glued[1:] & ~spaces[:-1], starts >= stops
            if not (glued.any() or dropped.any()):
                break
            spaces[:-1] |= glued if attempt < 2 else True
            for position in np.flatnonzero(dropped):
                words[position] = self.placeholder
        return encoding.ids, starts, stops

    def _spans(self, sentence: Sentence) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
        encoding = self._encode(sentence.text)
        lengths = np.array([len(word) for word in sentence.words])
        ends = np.cumsum(lengths + sentence.spaces) - sentence.spaces
        begins = ends - lengths
        left, right = np.array(encoding.offsets, np.intp).reshape(-1, 2).T
        starts, stops = np.searchsorted(right, begins, "right"), np.searchsorted(left, ends)
        glued = np.zeros(len(starts), bool)
        tokens, owners = encoding.tokens, encoding.word_ids
        for word in np.flatnonzero(starts < stops)[1:].tolist():
            at, gap = starts[word], ends[word - 1]
            glued[word] = left[at] < gap or (
                bool(self._continues) and tokens[at].startswith(self._continues)
            )
            if at and left[at - 1] >= gap and owners[at - 1] == owners[at]:
                starts[word] -= 1  # a lone mark for the space before it is its first subword
        return encoding, starts, stops, glued
