"""The vectors of a spaCy pipeline, read without building its components."""

import json

import numpy as np

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.sources.downloads import pipeline_folder
from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.storage import content_hash


def identify(spec: str) -> Provenance:
    folder = pipeline_folder(spec)
    meta = json.loads((folder / "meta.json").read_bytes())
    name = f"{meta['lang']}_{meta['name']}"
    return Provenance("embeddings", name, meta["version"], content_hash(folder / "vocab"))


def load(spec: str) -> Embeddings:
    import srsly
    from spacy.strings import StringStore

    folder = pipeline_folder(spec)
    meta = json.loads((folder / "meta.json").read_bytes())
    strings = StringStore().from_disk(folder / "vocab" / "strings.json")
    row_of_key = srsly.read_msgpack(folder / "vocab" / "key2row")
    return Embeddings(
        name=f"{meta['lang']}_{meta['name']}",
        words=[strings[key] for key in row_of_key],
        table=np.load(folder / "vocab" / "vectors", mmap_mode="c"),
        rows=np.fromiter(row_of_key.values(), np.intp),
        language=meta["lang"],
    )
