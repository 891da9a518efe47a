"""The input table of a Hugging Face model, without PyTorch and from one shard only.

Its rows are named by the tokenizer's pieces: "the" starts a word and "##the" continues one.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.files import expecting, read_json
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors.labels import words_for
from conceptual_shadows.readers.vectors.rows import Rows
from conceptual_shadows.readers.vectors.tensors import (
    input_table,
    matrix_names,
    read_safetensors,
    read_series,
)
from conceptual_shadows.readers.word_lists import read_list_text

WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"
TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "added_tokens.json")
SMALL_FILES = ("config.json", INDEX, *TOKENIZER_FILES)
STATIC_TABLES = ("embeddings", "embedding.weight")  # model2vec's, in its two layouts
OUTPUT_TABLE = "lm_head.weight"
JOINS = "##"
SPECIAL = re.compile(r"<[/|]?\w+\|?>")
_PRINTED = [*range(33, 127), *range(161, 173), *range(174, 256)]
_MOVED = [byte for byte in range(256) if byte not in _PRINTED]
BYTE_OF = {chr(b): b for b in _PRINTED} | {chr(256 + n): b for n, b in enumerate(_MOVED)}


def identify(model: str) -> Provenance:
    return hub.identify(model, "embeddings", _needed_files(model))


def load(model: str, labels: Path | None, column: str | int | None) -> Embeddings:
    """`labels` names the rows in place of the tokenizer."""
    files = _needed_files(model)
    folder = hub.model_folder(model, files)
    hub.require_safetensors(model, folder)
    weights = folder / files[-1]
    name = _table_name(model, folder, matrix_names(weights))
    rows = read_safetensors(weights, name)
    if name in STATIC_TABLES:
        rows = _as_model2vec_uses(rows, weights)
    if labels:
        rows.words = words_for(weights, rows.count, labels, column)
    else:
        _name_rows(model, folder, rows)
    rows.check_finite()
    return rows.finish(hub.model_name(model))


def _as_model2vec_uses(rows: Rows, file: Path) -> Rows:
    """There, a token's vector is the row that `mapping` gives it, times its entry in `weights`."""
    mapping, weights = read_series(file, "mapping"), read_series(file, "weights")
    with expecting(file, "a row and a weight for each token"), np.errstate(all="ignore"):
        if mapping is not None:
            shared, rows = rows.table, Rows(file, rows.dimensions, len(mapping))
            rows.add([], shared[mapping])
        if weights is not None:
            rows.table *= weights.reshape(rows.count, 1)
    return rows


def _name_rows(model: str, folder: Path, rows: Rows) -> None:
    names, needed = _read_pieces(folder)
    if needed > rows.count:
        raise ShadowsError(
            f"hf:{model}: the tokenizer has {needed:,} tokens, but the table only {rows.count:,} "
            "rows. Save the model together with its own tokenizer."
        )
    named = [at for at in names if 0 <= at < rows.count]  # tables are often padded
    rows.keep(named)
    rows.words = [names[at] for at in named]


def _needed_files(model: str) -> tuple[str, ...]:
    """The last one holds the table."""
    folder = hub.model_folder(model, SMALL_FILES)
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return (*SMALL_FILES, WEIGHTS)
    with expecting(folder / INDEX, "an index of shards"):
        shard_of = read_json(folder / INDEX)["weight_map"]
        return (*SMALL_FILES, Path(shard_of[_table_name(model, folder, list(shard_of))]).name)


def _table_name(model: str, folder: Path, names: list[str]) -> str:
    if name := input_table(names):
        return name
    if OUTPUT_TABLE in names:
        with expecting(folder / "config.json", "a model's settings"):
            if read_json(folder / "config.json").get("tie_word_embeddings", True):
                return OUTPUT_TABLE
    raise ShadowsError(
        f"hf:{model}: has no table of token vectors under a known name. If it is a text model, "
        f"name the tensor, as in {WEIGHTS}/NAME, and give its words with `labels`."
    )


def _read_pieces(folder: Path) -> tuple[dict[int, str], int]:
    """A distinct name for each token id, and how many ids the model must have rows for."""
    path = next(filter(Path.is_file, (folder / name for name in TOKENIZER_FILES[:3])), None)
    if path is None:
        raise ShadowsError(
            f"{folder}: has no tokenizer.json, vocab.txt or vocab.json to name the rows. Name a "
            "file of words with `labels`, or write one: "
            "AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER)"
        )
    with expecting(path, "a tokenizer's vocabulary"):
        tokenizer = read_json(path) if path.name == "tokenizer.json" else _older_tokenizer(path)
        vocabulary = tokenizer["model"]["vocab"]
        if isinstance(vocabulary, list):  # Unigram: pieces and their scores
            pieces = {at: piece for at, (piece, _) in enumerate(vocabulary)}
        else:
            pieces = {int(at): piece for piece, at in vocabulary.items()}
        names = _readable(pieces, tokenizer)
        for token in tokenizer.get("added_tokens") or []:
            if token.get("special", True) or token["id"] not in names:
                names[int(token["id"])] = _visible(token["content"])
        return _distinct(names), max(pieces) + 1


def _older_tokenizer(path: Path) -> dict[str, Any]:
    """A bare vocabulary, in the layout of tokenizer.json."""
    if path.suffix == ".txt":
        vocabulary: Any = [(p, 0) for p in read_list_text(path).removesuffix("\n").split("\n")]
        return {"model": {"vocab": vocabulary}}
    vocabulary = read_json(path)
    extra = path.with_name("added_tokens.json")
    added = read_json(extra) if extra.is_file() else {}
    added |= {piece: at for piece, at in vocabulary.items() if SPECIAL.fullmatch(piece)}
    ends_words = any(piece.endswith("</w>") for piece in vocabulary)
    return {
        "model": {"vocab": vocabulary, "end_of_word_suffix": "</w>" if ends_words else None},
        "decoder": "ByteLevel" if "Ġ" in vocabulary and "Ċ" in vocabulary else None,
        "added_tokens": [{"id": at, "content": piece} for piece, at in added.items()],
    }


def _readable(pieces: dict[int, str], tokenizer: dict[str, Any]) -> dict[int, str]:
    steps = json.dumps([tokenizer.get("pre_tokenizer"), tokenizer.get("decoder")])
    if "ByteLevel" in steps:
        pieces = {at: _from_bytes(piece) for at, piece in pieces.items()}
    elif sum(piece.startswith("▁") for piece in pieces.values()) > len(pieces) / 100:
        pieces = {at: piece.replace("▁", " ") for at, piece in pieces.items()}
    prefix = tokenizer["model"].get("continuing_subword_prefix")
    suffix = tokenizer["model"].get("end_of_word_suffix")
    spaced = any(piece.startswith(" ") and piece.strip() for piece in pieces.values())

    def name(piece: str) -> str:
        if suffix:
            return piece.removesuffix(suffix) if piece.endswith(suffix) else piece + JOINS
        if prefix and piece.startswith(prefix) and piece != prefix:
            return JOINS + piece.removeprefix(prefix)
        if not spaced or not piece.strip() or (piece.startswith("<0x") and len(piece) == 6):
            return piece
        return piece[1:] if piece.startswith(" ") else JOINS + piece

    return {at: _visible(name(piece)) for at, piece in pieces.items()}


def _from_bytes(piece: str) -> str:
    """Byte-level tokenizers write each byte as a printable character: Ġ is a space."""
    if not all(character in BYTE_OF for character in piece):
        return piece
    return bytes(BYTE_OF[character] for character in piece).decode(errors="backslashreplace")


def _visible(piece: str) -> str:
    shown = (c if c.isprintable() else c.encode("unicode_escape").decode() for c in piece)
    return "".join(shown).replace(" ", "␣")


def _distinct(names: dict[int, str]) -> dict[int, str]:
    """No name holds a space, so one with its id after a space is new."""
    seen = set()
    distinct = {}
    for at, name in sorted(names.items()):
        distinct[at] = name if name and name not in seen else f"{name} ({at})"
        seen.add(name)
    return distinct
