"""A tokenizer's pieces, made readable: "the" starts a word and "##the" continues one."""

import json
import re
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import expecting, read_json
from conceptual_shadows.readers.word_lists import read_list_text

TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "added_tokens.json")
JOINS = "##"
SPECIAL = re.compile(r"<[/|]?\w+\|?>")
_PRINTED = [*range(33, 127), *range(161, 173), *range(174, 256)]
_MOVED = [byte for byte in range(256) if byte not in _PRINTED]
BYTE_OF = {chr(b): b for b in _PRINTED} | {chr(256 + n): b for n, b in enumerate(_MOVED)}


def read_pieces(folder: Path) -> tuple[dict[int, str], int]:
    """A distinct name for each token id, and how many ids the model must have rows for."""
    path = next(filter(Path.is_file, (folder / name for name in TOKENIZER_FILES[:3])), None)
    if path is None:
        raise ShadowsError(
            f"{folder}: has no tokenizer.json, vocab.txt or vocab.json to name the rows. Write "
            "one: AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER)"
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
