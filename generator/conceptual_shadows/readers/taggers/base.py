"""What every tagger offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence

Tagset = Literal["xpos", "upos", "morphology", "ner"]
UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


class Tagger(ABC):
    """An encoder that gives each token a vector, and a linear head that tags the vector."""

    name: str
    kind: Literal["spacy", "transformer"]
    head: LinearHead
    language: str | None  # an ISO code, where the model states one
    placeholder: str  # a word that stands in for a hidden one

    @property
    def tagset(self) -> Tagset:
        return tagset_of(self.head.labels)

    @abstractmethod
    def tokenize(self, text: str) -> Sentence:
        """Split a text into the words that this model tags."""

    def vectors(self, sentences: Iterable[Sentence | str] | Sentence) -> np.ndarray:
        """Float32, one row for each word. A Sentence keeps its own tokens; a text is tokenized."""
        given = [sentences] if isinstance(sentences, str | Sentence) else sentences
        return self._vectors([self.tokenize(s) if isinstance(s, str) else s for s in given])

    @abstractmethod
    def _vectors(self, sentences: list[Sentence]) -> np.ndarray: ...


def tagset_of(labels: Sequence[str]) -> Tagset:
    """The kind of tags, by what most labels look like."""

    def most(test: Iterable[bool]) -> bool:
        return sum(test) > len(labels) / 2

    if most("=" in label for label in labels):
        return "morphology"
    if most(label == "O" or label[:2] in ("B-", "I-", "E-", "S-", "L-", "U-") for label in labels):
        return "ner"
    return "upos" if most(label in UPOS.split() for label in labels) else "xpos"
