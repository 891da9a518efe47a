"""What defines a concept, and which rows of vectors belong to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings, row_hashes
from conceptual_shadows.core.items import Items
from conceptual_shadows.core.taxonomy import PARTS, Taxonomy, is_class_name, members
from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.features.register.words import FORMAL, INFORMAL

TREE = ("animal.n.01", "mammal.n.01", "dog.n.01", "cat.n.01", "bird.n.01", "fish.n.01")
MIN_WORDS = 3
MIN_RATED = 10
HIGH_RATINGS = 2 / 3  # the quantile above which a rated word is a member, in combinations


@dataclass(frozen=True)
class Definition:
    """One of `wordnet`, `words`, `pairs`, `ratings`, `all_of` and `any_of` is set."""

    name: str
    group: str = "yours"  # or "tree", "combined", "categories"; "parts" are only referred to
    wordnet: str | None = None
    words: list[str] | None = None
    ratings: dict[str, float] | None = None
    all_of: list[str] | None = None
    any_of: list[str] | None = None
    against: str | None = None
    pairs: list[list[str]] | None = None
    targets: list[str | list[str]] | None = None  # two concepts or lists, for WEAT

    @property
    def is_own(self) -> bool:
        return self.group == "yours"

    @property
    def parts(self) -> list[str]:
        """The names that its members follow from."""
        return [*(self.all_of or self.any_of or ()), *filter(None, [self.against])]

    @property
    def listed(self) -> list[str]:
        lists = [*(self.pairs or ()), *(t for t in self.targets or () if isinstance(t, list))]
        return [*(self.words or self.ratings or ()), *(word for each in lists for word in each)]


def default_definitions(taxonomy: Taxonomy, items: Items) -> list[Definition]:
    """Register comes from word lists. Taken from the vectors, it would find its own pixels."""
    formal, informal = ([w for w in ws if w in items.positions] for ws in (FORMAL, INFORMAL))
    return [
        *(Definition(name.partition(".")[0], "tree", wordnet=name) for name in TREE),
        Definition("formal", "parts", words=formal),
        Definition("informal", "parts", words=informal),
        Definition("cat against dog", "combined", wordnet="cat.n.01", against="dog.n.01"),
        Definition("formal against informal", "combined", any_of=["formal"], against="informal"),
        Definition("formal nouns", "combined", all_of=["formal", "noun"]),
        Definition("informal verbs", "combined", all_of=["informal", "verb"]),
        *(Definition(name, "categories", name) for name in sorted(taxonomy.category_names)),
    ]


class TooFewWordsError(ShadowsError):
    """A concept is well defined, but the embedding lacks its words."""


@dataclass(frozen=True)
class Membership:
    definition: Definition
    rows: np.ndarray  # in the pool
    ratings: np.ndarray | None = None  # of those rows
    rivals: np.ndarray | None = None  # none: the rest of the analysed words
    missing: list[str] = field(default_factory=list)
    in_both: int = 0  # words on both sides of a contrast, which count for the narrower side
    paired: bool = False  # each row has the rival at its own place
    reused: int = 0  # pairs left out, since they repeat a word
    targets: list[np.ndarray] = field(default_factory=list)  # rows, none of them on either side


class Resolver:
    """`pool` is the analysed words, followed by the other words that the definitions list."""

    def __init__(
        self,
        definitions: Sequence[Definition],
        items: Items,
        embeddings: Callable[[], Embeddings],
        taxonomy: Callable[[], Taxonomy],
    ) -> None:
        self.analysed, self._taxonomy = len(items), taxonomy
        self._by_name = {definition.name.casefold(): definition for definition in definitions}
        self._known: dict[str, np.ndarray] = {}
        listed = (word for d in definitions for word in d.listed)
        self.pool = _extended(items, listed, embeddings)

    def resolve(self, definition: Definition) -> Membership:
        found = self._members(definition)
        if not definition.targets or found.rivals is None:
            return found
        first, second = (
            self._rows(t) if isinstance(t, list) else np.flatnonzero(self._named(t, ()))
            for t in definition.targets
        )
        taken = np.r_[found.rows, found.rivals, np.intersect1d(first, second)]
        targets = [np.setdiff1d(rows, taken) for rows in (first, second)]
        _require(definition, min(map(len, targets)), MIN_WORDS, "words of its own in each target")
        return replace(found, targets=targets)

    def _members(self, definition: Definition) -> Membership:
        missing = [w for w in dict.fromkeys(definition.listed) if w not in self.pool.positions]
        if definition.pairs is not None:
            return replace(self._paired(definition), missing=missing)
        if definition.ratings is not None:
            rows, ratings = self._rated(definition.ratings)
            _require(definition, len(rows), MIN_RATED, "rated words")
            if ratings.min() == ratings.max():
                raise ShadowsError(
                    f"All words of the concept {definition.name!r} have the same rating. "
                    "Check the column."
                )
            return Membership(definition, rows, ratings, missing=missing)
        inside = self._inside(definition, ())
        if definition.against is None:
            _require(definition, inside.sum(), MIN_WORDS, "words")
            _require(definition, (~inside[: self.analysed]).sum(), MIN_WORDS, "words outside it")
            return Membership(definition, np.flatnonzero(inside), missing=missing)
        other = self._named(definition.against, ())
        both = inside & other
        if inside.sum() <= other.sum():
            other = other & ~both
        else:
            inside = inside & ~both
        rows, rivals = np.flatnonzero(inside), np.flatnonzero(other)
        _require(definition, min(len(rows), len(rivals)), MIN_WORDS, "different words on each side")
        return Membership(definition, rows, None, rivals, missing, int(both.sum()))

    def _inside(self, definition: Definition, trail: tuple[Definition, ...]) -> np.ndarray:
        """A true or false for each word of the pool."""
        if any(definition is earlier for earlier in trail):
            raise ShadowsError(f"The concept {definition.name!r} is defined by itself. Rename it.")
        if definition.wordnet:
            synsets = self._taxonomy().synsets(definition.wordnet)
            return members(self._senses, synsets, len(self.pool.labels))
        if parts := definition.all_of or definition.any_of:
            combine = np.logical_and if definition.all_of else np.logical_or
            return reduce(combine, (self._named(part, (*trail, definition)) for part in parts))
        inside = np.zeros(len(self.pool.labels), bool)
        if definition.ratings:
            rows, ratings = self._rated(definition.ratings)
            if len(rows):
                high = (ratings >= np.quantile(ratings, HIGH_RATINGS)) & (ratings > ratings.min())
                inside[rows[high]] = True
        else:
            firsts = (first for first, _ in definition.pairs or ())
            inside[self._rows(definition.words or firsts)] = True
        return inside

    def _paired(self, definition: Definition) -> Membership:
        """A word counts in its first pair only: pairs that share one would agree by that alone."""
        whole = [rows for pair in definition.pairs or () if len(rows := self._rows(pair)) == 2]
        kept, used = [], set[int]()
        for rows in whole:
            if len(set(rows) - used) == 2:
                kept.append(rows)
                used.update(rows)
        _require(definition, len(kept), MIN_WORDS, "pairs with no word in common")
        firsts, seconds = np.transpose(kept)
        reused = len(whole) - len(kept)
        return Membership(definition, firsts, rivals=seconds, paired=True, reused=reused)

    def _named(self, name: str, trail: tuple[Definition, ...]) -> np.ndarray:
        key = name.casefold()
        if key not in self._by_name and not (is_class_name(key) or key in PARTS):
            raise ShadowsError(
                f"There is no concept {name!r}.{did_you_mean(name, [*self._by_name, *PARTS], 1)} "
                "Name another concept, or a WordNet class such as dog.n.01."
            )
        if key not in self._known:
            definition = self._by_name.get(key) or Definition(name, wordnet=name)
            self._known[key] = self._inside(definition, trail)
        return self._known[key]

    def _rows(self, words: Iterable[str]) -> np.ndarray:
        positions = self.pool.positions
        return np.array([positions[word] for word in words if word in positions], np.intp)

    def _rated(self, ratings: dict[str, float]) -> tuple[np.ndarray, np.ndarray]:
        """Words that share a vector count once, with their mean rating."""
        values = [rating for word, rating in ratings.items() if word in self.pool.positions]
        rows, groups = np.unique(self._rows(ratings), return_inverse=True)
        return rows, np.bincount(groups, values) / np.bincount(groups)

    @cached_property
    def _senses(self) -> np.ndarray:
        return self._taxonomy().senses_of(self.pool.labels)


def _require(definition: Definition, count: int, least: int, what: str) -> None:
    if count < least:
        remedy = "Add words" if definition.listed else "Choose another"
        raise TooFewWordsError(
            f"The concept {definition.name!r} needs at least {least} {what}, and the embedding has "
            f"vectors for {count}. {remedy}."
        )


def _extended(items: Items, words: Iterable[str], embeddings: Callable[[], Embeddings]) -> Items:
    """With each of `words` that has a vector, as typed. As ever, a vector is there only once."""
    unknown = [word for word in dict.fromkeys(words) if word not in items.positions]
    if not unknown:
        return items
    table = embeddings()
    found = {word: at for word in unknown if (at := table.find(word)) is not None}
    vectors = table.take(list(found.values()))
    row_of = {code: row for row, code in enumerate(row_hashes(items.vectors).tolist())}
    aliases = dict(items.aliases)
    added: dict[str, int] = {}
    for number, (word, code) in enumerate(zip(found, row_hashes(vectors).tolist(), strict=True)):
        if code in row_of:
            aliases[word] = row_of[code]
        elif code:
            row_of[code] = len(items) + len(added)
            added[word] = number
    return replace(
        items,
        labels=items.labels + list(added),
        vectors=np.concatenate([items.vectors, vectors[list(added.values())]]),
        aliases=aliases,
        columns={name: values + [None] * len(added) for name, values in items.columns.items()},
    )
