"""What a SPEC names: a file, a spaCy pipeline, or a Hugging Face model and perhaps its layer.

A SPEC stays a string. `Path` would give a model's name a backslash on Windows, and would turn the
folder ./gpt2 into the name gpt2. Unlike its methods, `os.path` also takes names of any length.
"""

import re
from dataclasses import dataclass
from os.path import expanduser, isdir, isfile
from pathlib import PurePath
from typing import Literal

from conceptual_shadows.errors import ShadowsError

HUB = "hf:"


@dataclass(frozen=True)
class Source:
    kind: Literal["file", "pipeline", "model"]
    place: str  # a name or a path
    layer: int | None = None


def parse_spec(spec: str | PurePath) -> Source:
    text = spec.as_posix() if isinstance(spec, PurePath) else str(spec)
    if not text.strip() or "\0" in text or is_link(text):
        raise ShadowsError(
            f"{text!r} is not a pipeline's name, a file or hf:MODEL. If it is a link, download the "
            "file first."
        )
    if text.lower().startswith(HUB):
        return _model(expanduser(text[len(HUB) :].strip()))
    place = expanduser(text)
    if isfile(f"{place}/config.json") and not isfile(f"{place}/config.cfg"):
        return Source("model", place)
    if isdir(place) or (place.isidentifier() and not isfile(place)):
        return Source("pipeline", place)
    return Source("file", place)


def is_link(spec: str) -> bool:
    return bool(re.search(r"\bhttps?:/", spec))


def _model(body: str) -> Source:
    model, at, layer = body.rpartition("@")
    if not at or isdir(body):
        return Source("model", body)
    if not re.fullmatch(r"-?[0-9]{1,4}", layer.strip()):
        raise ShadowsError(f"hf:{body}: {layer!r} is not a layer's number. Write hf:{model}@6.")
    return Source("model", model, int(layer))
