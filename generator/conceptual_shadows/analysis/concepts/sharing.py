"""Which concepts rely on the same pixels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from conceptual_shadows.analysis.concepts.pixels import Pixels

BUSIEST = 6
CLOSEST = 10


@dataclass(frozen=True)
class Pair:
    concepts: tuple[int, int]
    pixels: list[int]  # among the strongest of both, with the same sign


@dataclass(frozen=True)
class SharedPixel:
    pixel: int
    high: list[int]  # concepts, strongest first
    low: list[int]


@dataclass(frozen=True)
class Sharing:
    users: np.ndarray  # per pixel, the concepts that have it among their strongest
    busiest: list[SharedPixel]
    closest: list[Pair]
    partners: list[list[Pair]]  # per concept, its own closest pairs, with itself first
    mean_shared: float  # over all pairs
    by_chance: float  # if pixels and signs were drawn at random


def find_sharing(concepts: Sequence[Pixels]) -> Sharing:
    width = len(concepts[0].shadow)
    carried = [(c.effect, c.pixel, n) for n, found in enumerate(concepts) for c in found.strongest]
    users = defaultdict(list)
    for effect, pixel, number in sorted(carried, key=lambda entry: -abs(entry[0])):
        users[pixel, effect > 0].append(number)
    shared = defaultdict(list)
    for (pixel, _), numbers in users.items():
        for pair in combinations(sorted(numbers), 2):
            shared[pair].append(pixel)
    pairs = sorted((Pair(*item) for item in shared.items()), key=lambda pair: -len(pair.pixels))
    partners: list[list[Pair]] = [[] for _ in concepts]
    for entry in pairs:
        for own, other in (entry.concepts, entry.concepts[::-1]):
            if len(partners[own]) < 3 and len(entry.pixels) > 1:
                partners[own].append(Pair((own, other), entry.pixels))
    counts = np.bincount([pixel for _, pixel, _ in carried], minlength=width)
    busiest = [p for p in np.argsort(-counts, kind="stable")[:BUSIEST].tolist() if counts[p] > 1]
    sizes = [len(found.strongest) for found in concepts]
    possible = max(1, len(sizes) * (len(sizes) - 1) // 2)
    return Sharing(
        users=counts,
        busiest=[SharedPixel(pixel, users[pixel, True], users[pixel, False]) for pixel in busiest],
        closest=pairs[:CLOSEST],
        partners=partners,
        mean_shared=sum(len(pair.pixels) for pair in pairs) / possible,
        by_chance=sum(a * b for a, b in combinations(sizes, 2)) / (2 * width * possible),
    )
