"""Named entities as whole spans. Token accuracy flatters a tagger, since most tokens are O."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

Span = tuple[int, int, str]  # start, end and type


@dataclass(frozen=True)
class EntityScore:
    gold: int
    predicted: int
    right: int  # the same words, and the same type
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Entities:
    overall: EntityScore
    types: dict[str, EntityScore]  # those that the tagger knows, commonest first


def spans(tags: Sequence[str]) -> set[Span]:
    """As conlleval reads IOB1, IOB2, BIOES and BILOU: an I that continues nothing starts a span."""
    found: list[Span] = []
    is_open = False
    for at, tag in enumerate(tags):
        prefix, _, kind = tag.partition("-")
        if kind and is_open and prefix in ("I", "E", "L") and found[-1][2] == kind:
            found[-1] = found[-1][0], at + 1, kind
        elif kind:
            found.append((at, at + 1, kind))
        is_open = bool(kind) and prefix in ("B", "I")
    return set(found)


class EntityCounter:
    def __init__(self) -> None:
        self._counts = Counter[str](), Counter[str](), Counter[str]()
        self.same_span: Counter[tuple[str, str]] = Counter()  # differing tags, in a right entity

    def add(self, gold: Sequence[str | None], predicted: Sequence[str]) -> None:
        """One sentence. A token without a gold tag is outside on both sides."""
        true = [tag or "O" for tag in gold]
        given = [tag if known else "O" for known, tag in zip(gold, predicted, strict=True)]
        sides = spans(true), spans(given)
        right = sides[0] & sides[1]
        for counts, found in zip(self._counts, (*sides, right), strict=True):
            counts.update(kind for _, _, kind in found)
        inside = (at for start, end, _ in right for at in range(start, end))
        self.same_span.update((true[at], given[at]) for at in inside if true[at] != given[at])

    def result(self, labels: Sequence[str]) -> Entities | None:
        gold, predicted, _ = self._counts
        known = {label.partition("-")[2] for label in labels} & {*gold, *predicted}
        types = {
            kind: _score(*(counts[kind] for counts in self._counts))
            for kind in sorted(known, key=lambda kind: (-gold[kind], kind))
        }
        return Entities(_score(*(c.total() for c in self._counts)), types) if gold else None


def _score(gold: int, predicted: int, right: int) -> EntityScore:
    shares = right / (predicted or 1), right / (gold or 1), 2 * right / (gold + predicted)
    return EntityScore(gold, predicted, right, *shares)
