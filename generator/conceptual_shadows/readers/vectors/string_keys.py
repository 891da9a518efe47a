"""spaCy's keys for strings, without the seconds that importing spaCy takes."""

import importlib.machinery
import importlib.util
import sys
from functools import cache

import numpy as np

MULTIPLIER = np.uint64(0xC6A4A7935BD1E995)
SHIFT = np.uint64(47)
SEED = np.uint64(1)


def strings_of(keys: np.ndarray, strings: list[str]) -> tuple[list[str], np.ndarray]:
    """The strings behind the keys, and which keys have one in `strings` or spaCy's symbols."""
    symbols = _symbols()
    known = np.concatenate([np.array(list(symbols.values()), np.uint64), hash_strings(strings)])
    order, key_order = np.argsort(known), np.argsort(keys)
    nearest = np.empty(len(keys), np.intp)
    nearest[key_order] = order[np.searchsorted(known[order], keys[key_order]) % len(known)]
    names = np.array([*symbols, *strings], dtype=object)
    found = known[nearest] == keys
    return names[nearest[found]].tolist(), found


def hash_strings(strings: list[str]) -> np.ndarray:
    """MurmurHash64A of each string's UTF-8, for all strings at once."""
    data = ("\0".join(strings) + "\0").encode()
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
    if len(ends) != len(strings):  # some string holds the separator
        ends = np.cumsum([len(string.encode()) + 1 for string in strings], dtype=np.intp) - 1
    lengths = np.diff(ends, prepend=-1) - 1
    eight_bytes_at = np.ndarray(len(data), "<u8", data + bytes(8), strides=(1,))
    hashes = SEED ^ (lengths.astype(np.uint64) * MULTIPLIER)
    at, left = ends - lengths, lengths.copy()
    active = np.flatnonzero(left >= 8)
    while active.size:
        block = eight_bytes_at[at[active]] * MULTIPLIER
        hashes[active] = (hashes[active] ^ (block ^ block >> SHIFT) * MULTIPLIER) * MULTIPLIER
        at[active] += 8
        left[active] -= 8
        active = active[left[active] >= 8]
    tail = eight_bytes_at[at] & ((np.uint64(1) << (8 * left).astype(np.uint64)) - np.uint64(1))
    hashes = np.where(left > 0, (hashes ^ tail) * MULTIPLIER, hashes)
    hashes = (hashes ^ hashes >> SHIFT) * MULTIPLIER
    return hashes ^ hashes >> SHIFT


@cache
def _symbols() -> dict[str, int]:
    """Words such as "number" and "agent" have fixed keys, kept in a module that stands alone."""
    name = "spacy.symbols"
    if name in sys.modules:
        return sys.modules[name].IDS
    package = importlib.util.find_spec("spacy")
    assert package and package.submodule_search_locations
    spec = importlib.machinery.PathFinder.find_spec(name, package.submodule_search_locations)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.pop(name, None)  # so that spaCy still imports it as part of the package
    return module.IDS
