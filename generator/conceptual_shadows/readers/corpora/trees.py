"""The tagged words of Penn Treebank trees, as in NLTK's treebank sample."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from conceptual_shadows.readers.corpora.gold import Annotated
from conceptual_shadows.readers.corpora.lines import MAX_BLOCK_LINES, Line, broken

_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+) ?\)")
_OPENING = re.compile(r"\s*\((?:[A-Z]+\b)?\s*(?:\([A-Z]|$)")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
TRACE = "-NONE-"


def looks_like(sample: list[str]) -> bool:
    trees = [text for text in sample if not text.startswith("*x*")]  # the copyright notice
    return bool(trees and _OPENING.match(trees[0]) and any(map(_LEAF.search, trees[:9])))


def read(lines: Iterable[Line], file: Path) -> Iterator[Annotated]:
    leaves: list[tuple[str, str]] = []
    depth = start = 0
    for number, text in lines:
        start = start if depth else number
        depth += text.count("(") - text.count(")")
        leaves += [(tag, word) for tag, word in _LEAF.findall(text) if tag != TRACE]
        if depth < 0 or len(leaves) > MAX_BLOCK_LINES:
            break
        if leaves and not depth:
            words = [BRACKETS.get(word) or word.replace("\\", "") or word for _, word in leaves]
            yield Annotated(words, [True] * len(words), {"TAG": [tag for tag, _ in leaves]})
            leaves = []
    if depth:
        raise broken(
            file, start, "the brackets of the tree that starts here do not match. Mend them."
        )
