"""Which columns of a table hold the word and which the vector."""

import re
from collections import Counter

from conceptual_shadows.readers.delimited import WORD_COLUMNS, plain_name

NOT_DIMENSIONS = re.compile(
    r"(word|token|row)?(id|index|idx|count|freq|frequency|rank)|unnamed0|indexlevel0|"
)


def word_position(names: list[str] | None, texts: list[int]) -> int | None:
    """The column that is named like one of words, or else the first that holds text."""
    plain = [plain_name(name) for name in names or []]
    named = [plain.index(name) for name in WORD_COLUMNS if name in plain]
    usual = [at for at in texts if plain and plain[at] in ("label", "name", "text")]
    return next(iter(named + usual + texts), None)


def value_positions(names: list[str] | None, numeric: list[int]) -> list[int]:
    """Numbered columns such as d0, d1, d2 if there are some; else all but ids and counts."""
    if names is None:
        return numeric
    plain = {at: plain_name(names[at]) for at in numeric}
    stems = {at: name.rstrip("0123456789") for at, name in plain.items() if name[-1:].isdigit()}
    stem, size = max(Counter(stems.values()).items(), key=lambda pair: pair[1], default=("", 0))
    if size < max(2, len(numeric) / 2):
        return [at for at in numeric if not NOT_DIMENSIONS.fullmatch(plain[at])]
    family = [at for at in stems if stems[at] == stem]
    return sorted(family, key=lambda at: (len(plain[at]), plain[at]))  # d2 before d10
