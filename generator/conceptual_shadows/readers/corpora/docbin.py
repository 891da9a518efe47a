"""spaCy's DocBin."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora.gold import Annotated
from conceptual_shadows.readers.files import reading

MAX_UNPACKED_BYTES = 1 << 30  # about ten million tokens; a DocBin can only be read whole


def read(file: Path) -> Iterator[Annotated]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with reading(file):
        _check_size(file)
        content = file.read_bytes()
    try:
        for doc in DocBin().from_bytes(content).get_docs(Vocab()):
            for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc]:
                if len(sentence):
                    yield _annotated(sentence)
    except Exception as error:  # spaCy, NumPy and msgpack each have their own
        raise ShadowsError(
            f"{file}: not a spaCy DocBin, or a damaged one. Save it again with DocBin.to_disk."
        ) from error


def _check_size(file: Path) -> None:
    unpacker, size = zlib.decompressobj(), 0
    with file.open("rb") as stream:
        while not unpacker.eof and (block := stream.read(1 << 14)):
            size += len(unpacker.decompress(block))
            if size > MAX_UNPACKED_BYTES:
                raise ShadowsError(
                    f"{file}: unpacks to over {MAX_UNPACKED_BYTES >> 30} GB. Save it as several "
                    "smaller DocBins in one folder, and name that folder."
                )


def _annotated(tokens: Any) -> Annotated:
    entities = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type_ else t.ent_iob_ for t in tokens]
    return Annotated(
        [token.text for token in tokens],
        [bool(token.whitespace_) for token in tokens],
        {"XPOS": [t.tag_ for t in tokens], "UPOS": [t.pos_ for t in tokens], "ENTITY": entities},
    )
