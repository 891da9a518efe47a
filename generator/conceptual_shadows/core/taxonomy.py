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
    senses: np.ndarray  # the synsets of each lemma in turn, its commonest sense first
    starts: np.ndarray  # where each lemma's senses start, and where the last one's end
    heads: np.ndarray  # each synset's first lemma
    parts: str  # each synset's part of speech: n, v, a or r
    categories: np.ndarray  # each synset's place in `category_names`
    category_names: list[str]
    hypernyms: np.ndarray  # rows of (synset, the synset above it)
    domains: np.ndarray  # rows of (synset, the subject in which it is a term)
    usages: np.ndarray  # rows of (synset, a kind of usage that it has, such as obscenity.n.02)

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    def meanings(self, lemma: str, part: str) -> list[int]:
        synsets = self.senses_of([lemma])[:, 1].tolist()
        return [synset for synset in synsets if self.parts[synset] == part]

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
        return self._below([self._find(name)])

    def with_terms(self, names: Sequence[str]) -> np.ndarray:
        """The synsets of any of these classes, and their terms: `music.n.01` brings `allegro`."""
        inside = np.any([self.synsets(name) for name in names], axis=0)
        subjects = [self._find(name) for name in names if SYNSET_NAME.fullmatch(name)]
        inside[self.domains[self._below(subjects)[self.domains[:, 1]], 0]] = True
        return inside

    def senses_of(self, words: Sequence[str]) -> np.ndarray:
        """Rows of (place in `words`, synset), by place, with a word's commonest sense first."""
        keys = (word.lower().replace(" ", "_") for word in words)
        lemmas = np.array([self.positions.get(key, -1) for key in keys], np.intp)
        counts = np.where(lemmas < 0, 0, self.starts[lemmas + 1] - self.starts[lemmas])
        places = np.repeat(np.arange(len(words)), counts)
        at = np.arange(len(places)) + (self.starts[lemmas + 1] - np.cumsum(counts))[places]
        return np.stack([places, self.senses[at]], axis=1)

    def _below(self, synsets: list[int]) -> np.ndarray:
        inside = np.zeros(len(self.heads), bool)
        while synsets:
            inside[synsets] = True
            starts, children = self._children
            reached = (c for s in synsets for c in children[starts[s] : starts[s + 1]])
            synsets = list({child for child in reached if not inside[child]})
        return inside

    @cached_property
    def _children(self) -> tuple[list[int], list[int]]:
        """Where each synset's children start, in a list of all children."""
        children, parents = self.hypernyms[np.argsort(self.hypernyms[:, 1], kind="stable")].T
        return np.searchsorted(parents, np.arange(len(self.heads) + 1)).tolist(), children.tolist()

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
