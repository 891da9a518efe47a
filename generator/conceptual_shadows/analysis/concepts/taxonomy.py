"""WordNet as arrays: which words belong to a synset and all below it, or to a category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptual_shadows.errors import ShadowsError, did_you_mean

SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
CATEGORY_NAME = re.compile(r"(noun|verb|adj|adv)\.[a-z]+")
PARTS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


@dataclass(frozen=True, eq=False)
class Taxonomy:
    lemmas: list[str]
    senses: np.ndarray  # rows of (lemma, synset); a lemma's commonest sense comes first
    heads: np.ndarray  # each synset's first lemma
    parts: str  # each synset's part of speech: n, v, a or r
    categories: np.ndarray  # each synset's place in `category_names`
    category_names: list[str]
    hypernyms: np.ndarray  # rows of (synset, the synset above it)
    domains: np.ndarray  # rows of (synset, the subject in which it is a term)

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    def meanings(self, lemma: str, part: str) -> list[int]:
        synsets = self.senses[self.senses[:, 0] == self.positions.get(lemma, -1), 1]
        return [synset for synset in synsets.tolist() if self.parts[synset] == part]

    def name(self, synset: int) -> str:
        lemma, part = self.lemmas[self.heads[synset]], self.parts[synset]
        return f"{lemma}.{part}.{self.meanings(lemma, part).index(synset) + 1:02}"

    def synsets(self, name: str) -> np.ndarray:
        """A true or false per synset, for a name like `dog.n.01`, `noun.food` or `noun`."""
        name = name.strip().lower().replace(" ", "_")
        if name in PARTS:
            return np.frombuffer(self.parts.encode(), np.uint8) == ord(PARTS[name])
        if name in self.category_names:
            return self.categories == self.category_names.index(name)
        inside = np.zeros(len(self.heads), bool)
        inside[self._find(name)] = True
        below, above = self.hypernyms.T
        while len(reached := below[inside[above] & ~inside[below]]):
            inside[reached] = True
        return inside

    def terms(self, synsets: np.ndarray) -> np.ndarray:
        """These synsets, with the terms of any that is a subject: `music` brings `allegro`."""
        inside = synsets.copy()
        inside[self.domains[synsets[self.domains[:, 1]], 0]] = True
        return inside

    def senses_of(self, words: Sequence[str]) -> np.ndarray:
        """Rows of (place in `words`, synset), by place, with a word's commonest sense first."""
        lemmas = np.array([self.positions.get(w.lower().replace(" ", "_"), -1) for w in words])
        order = np.argsort(self.senses[:, 0], kind="stable")
        first, last = np.searchsorted(self.senses[order, 0], [lemmas, lemmas + 1])
        places = np.repeat(np.arange(len(words)), last - first)
        at = np.arange(len(places)) + (last - np.cumsum(last - first))[places]
        return np.stack([places, self.senses[order[at], 1]], axis=1)

    def _find(self, name: str) -> int:
        match = SYNSET_NAME.fullmatch(name)
        meanings = self.meanings(match[1], match[2].replace("s", "a")) if match else []
        if match and 1 <= int(match[3]) <= len(meanings):
            return meanings[int(match[3]) - 1]
        word = match[1] if match else name
        known = [
            f"{word}.{part}.{number + 1:02}"
            for part in PARTS.values()
            for number in range(len(self.meanings(word, part)))
        ]
        hint = f" Its senses of {word!r} are: {', '.join(known[:12])}." if known else ""
        raise ShadowsError(
            f"WordNet has no class {name!r}.{hint or did_you_mean(name, self.category_names, 1)} "
            "Name a synset such as dog.n.01, or a category such as noun.food."
        )


def is_class_name(text: str) -> bool:
    """Whether a text has the form of `dog.n.01` or `noun.food`."""
    return bool(SYNSET_NAME.fullmatch(text.lower()) or CATEGORY_NAME.fullmatch(text.lower()))


def members(senses: np.ndarray, synsets: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` words, whether any of its `senses` is one of `synsets`."""
    return np.bincount(senses[synsets[senses[:, 1]], 0], minlength=count) > 0
