"""Stage results on disk, as JSON and plain arrays, and the code that they depend on.

Nothing is pickled.
"""

import contextlib
import dataclasses
import importlib
import json
import os
import re
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.records import fields_of
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.storage import cache_folder, content_hash, digest, remove, staged

MAX_BYTES = 8 << 30
SMALL_BYTES = 1 << 16  # a result has hundreds of such arrays, so they share one file
MAPPED_BYTES = 1 << 26  # larger arrays are mapped, so a lookup does not read them whole
PLAIN = (str, int, float, bool, type(None))
PACKAGE = Path(__file__).parents[1]
IMPORT = re.compile(r"from (conceptual_shadows[\w.]*) import (\([^)]*\)|.*)")
# Those that shape results. One that is installed or upgraded makes every stage run again.
LIBRARIES = (
    "numpy scipy scikit-learn numba minisom spacy thinc nltk pyarrow conllu gensim torch "
    "transformers tokenizers sentence-transformers"
)


def load(key: str) -> Any:
    """The stored value. Raises KeyError if there is none, or if it is damaged."""
    entry = cache_folder("stages") / key
    try:
        if (entry / ".checksum").read_text() != content_hash(entry):
            raise ValueError(key)
        decode = partial(_decode, entry, (entry / "bytes").read_bytes())
        value = json.loads((entry / "value.json").read_bytes(), object_hook=decode)
    except (OSError, ValueError, TypeError, ShadowsError) as error:
        raise KeyError(key) from error
    with contextlib.suppress(OSError):
        os.utime(entry)
    return value


def save(key: str, value: object) -> None:
    """Store a value. A cache that cannot be written costs time, not the result."""
    entry = cache_folder("stages") / key
    arrays: list[np.ndarray] = []
    blob = bytearray()
    text = json.dumps(_encode(value, arrays, blob))
    try:
        with staged(entry) as draft:
            draft.mkdir()
            (draft / "value.json").write_text(text)
            (draft / "bytes").write_bytes(blob)
            for number, array in enumerate(arrays):
                np.save(draft / f"{number}.npy", array, allow_pickle=False)
            (draft / ".checksum").write_text(content_hash(draft))
            remove(entry)
    except ShadowsError as error:
        say(f"Not cached: {error}")


def prune(max_bytes: int = MAX_BYTES) -> None:
    """Drop the entries that were used longest ago, until the rest fit."""
    with contextlib.suppress(OSError):
        total, entries = 0, filter(Path.is_dir, cache_folder("stages").iterdir())
        for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime):
            with os.scandir(entry) as files:  # every command does this, and `glob` is slow
                total += sum(file.stat().st_size for file in files)
            if total > max_bytes:
                remove(entry)


def _encode(value: Any, arrays: list[np.ndarray], blob: bytearray) -> Any:
    """JSON's own types stay as they are. Anything else is an object with one key."""
    kind = type(value)
    if isinstance(value, PLAIN) and not isinstance(value, np.generic):
        return value
    if isinstance(value, list | tuple):
        items = [item if type(item) in PLAIN else _encode(item, arrays, blob) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if dataclasses.is_dataclass(value):
        fields = [getattr(value, field.name) for field in fields_of(kind)]
        return {f"{kind.__module__}:{kind.__name__}": _encode(fields, arrays, blob)}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        if value.nbytes <= SMALL_BYTES and value.flags.c_contiguous and value.dtype.kind in "biuf":
            return {"small": _encode([value.dtype.str, value.shape, value.tobytes()], arrays, blob)}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, dict):
        return {"dict": _encode([list(value), list(value.values())], arrays, blob)}
    if isinstance(value, bytes):
        blob += value
        return {"bytes": [len(blob) - len(value), len(blob)]}
    raise TypeError(f"A stage cannot store a {kind.__name__}")


def _decode(entry: Path, blob: bytes, data: dict[str, Any]) -> Any:
    ((kind, content),) = data.items()
    match kind:
        case "array":
            file = entry / f"{int(content)}.npy"
            mapped = file.stat().st_size > MAPPED_BYTES
            return np.asarray(np.load(file, mmap_mode="c" if mapped else None))
        case "small":
            return np.frombuffer(content[2], content[0]).reshape(content[1]).copy()
        case "tuple":
            return tuple(content)
        case "dict":
            return dict(zip(*content, strict=True))
        case "bytes":
            return blob[slice(*content)]
    record = _record_type(kind)
    return record(**{f.name: item for f, item in zip(fields_of(record), content, strict=True)})


@cache
def _record_type(path: str) -> type:
    module, name = path.split(":")
    ours = module.startswith("conceptual_shadows.")
    kind = getattr(importlib.import_module(module), name, None) if ours else None
    if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
        raise ValueError(name)
    return kind


@cache
def package_version() -> str:
    """Of all our code, as this process first saw it."""
    return content_hash(PACKAGE)


@cache
def code_version(module: str) -> str:
    """A hash of one of our modules, of all ours that it imports, and of the libraries' versions."""
    texts = (_read(name)[0] for name in sorted(imported_modules(module)))
    return digest(*library_versions(), *texts)


@cache
def library_versions() -> list[str]:
    found = (next(iter(metadata.distributions(name=name)), None) for name in LIBRARIES.split())
    # Asking for `version` would parse each library's whole description.
    texts = (one and (one.read_text("METADATA") or one.read_text("PKG-INFO")) for one in found)
    return [(text or "").partition("\nVersion: ")[2].partition("\n")[0] for text in texts]


def imported_modules(module: str) -> set[str]:
    seen: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen.add(name)
            waiting += _read(name)[1]
    return seen


@cache
def _read(module: str) -> tuple[str, list[str]]:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    text = file.read_text(encoding="utf-8") if file.is_file() else ""
    imported = []
    for parent, names in IMPORT.findall(text):
        imported += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return text, [name for name in imported if name != "conceptual_shadows"]
