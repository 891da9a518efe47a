"""WordNet's words and hierarchy, straight from its files: NLTK's reader takes far longer."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.readers.files import expecting, reading

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_POINTER = re.compile(r"(@i?|;c) (\d{8}) ([nv])")  # hypernyms, and subject domains


def read_lemmas(folder: Path) -> set[str]:
    """Every lemma, in lower case."""
    return {line.partition(" ")[0] for part in PARTS for line in _lines(folder / f"index.{part}")}


def read_taxonomy(folder: Path) -> Taxonomy:
    with expecting(folder, "WordNet's tables"):
        return _parse_taxonomy(folder)


def _parse_taxonomy(folder: Path) -> Taxonomy:
    """The format is that of the manual page wndb(5)."""
    numbers: dict[str, int] = {}  # by part of speech and offset
    heads: list[str] = []
    categories = []
    pointers: list[tuple[int, str, str, str]] = []
    for part, letter in PARTS.items():
        for line in _lines(folder / f"data.{part}"):
            offset, category, _, _, head, rest = line.partition("|")[0].split(" ", 5)
            number = numbers[letter + offset] = len(heads)
            heads.append(head.partition("(")[0].lower())  # adjectives may end in (a), (p) or (ip)
            categories.append(int(category))
            pointers += [(number, kind, to, pos) for kind, to, pos in _POINTER.findall(rest)]
    lemmas: dict[str, int] = {}
    owners, senses = [], []
    for part, letter in PARTS.items():
        for line in _lines(folder / f"index.{part}"):
            fields = line.split()
            lemma = lemmas.setdefault(fields[0], len(lemmas))
            for offset in fields[-int(fields[2]) :]:
                owners.append(lemma)
                senses.append(numbers[letter + offset])

    def links(symbol: str) -> np.ndarray:
        pairs = [(n, numbers[part + to]) for n, kind, to, part in pointers if kind[0] == symbol]
        return np.array(pairs, np.int32).reshape(-1, 2)

    return Taxonomy(
        lemmas=list(lemmas),
        senses=np.array(senses, np.int32)[np.argsort(owners, kind="stable")],
        starts=np.append(0, np.bincount(owners).cumsum()),
        heads=np.array([lemmas[head] for head in heads], np.int32),
        parts="".join(key[0] for key in numbers),
        categories=np.array(categories, np.uint8),
        category_names=[line.split()[1].lower() for line in _lines(folder / "lexnames")],
        hypernyms=links("@"),
        domains=links(";"),
    )


def _lines(file: Path) -> Iterator[str]:
    """Without the licence, whose lines are indented."""
    with reading(file):
        lines = file.read_text(encoding="utf-8").splitlines()
    return (line for line in lines if not line.startswith(" "))
