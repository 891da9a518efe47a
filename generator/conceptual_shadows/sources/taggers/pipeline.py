"""The tagger or morphologizer of a spaCy pipeline."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.analysis.head import LinearHead
from conceptual_shadows.analysis.sentences import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.sources.downloads import pipeline_folder
from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.sources.taggers.base import Tagger
from conceptual_shadows.storage import content_hash

TAGGERS = ("tagger", "morphologizer")
ENCODERS = ("tok2vec", "transformer", "curated_transformer")
BATCH_SENTENCES = 64


def identify(spec: str) -> Provenance:
    folder = pipeline_folder(spec)
    meta = json.loads((folder / "meta.json").read_bytes())
    name = f"{meta['lang']}_{meta['name']}"
    return Provenance("tagger", name, meta["version"], content_hash(folder))


class PipelineTagger(Tagger):
    kind = "spacy"
    placeholder = "_"

    def __init__(self, spec: str, component: str | None) -> None:
        self._nlp, self.component = _load(spec, pipeline_folder(spec), component)
        self.name = f"{self._nlp.lang}_{self._nlp.meta['name']}"
        self.language = self._nlp.lang
        pipe = self._nlp.get_pipe(self.component)
        layer = pipe.model.get_ref("softmax")
        self._encoder = pipe.model.get_ref("tok2vec")
        self.head = LinearHead(layer.get_param("W"), layer.get_param("b"), pipe.labels)

    def tokenize(self, text: str) -> Sentence:
        doc = self._nlp.make_doc(" ".join(text.split()))
        return Sentence([token.text for token in doc], [bool(token.whitespace_) for token in doc])

    def vectors(self, sentences: Iterable[Sentence]) -> np.ndarray:
        from spacy.tokens import Doc
        from spacy.util import minibatch

        docs = (Doc(self._nlp.vocab, s.words, s.spaces) for s in sentences if s.words)
        docs = self._nlp.pipe(docs, batch_size=BATCH_SENTENCES, disable=[self.component])
        rows = [np.empty((0, self.head.dimensions), np.float32)]
        for batch in minibatch(docs, BATCH_SENTENCES):
            rows += self._encoder.predict(batch)
        return np.concatenate(rows)


def _load(spec: str, folder: Path, component: str | None) -> tuple[Any, str]:
    """The pipeline with one tagging component, and with only what that one reads."""
    import spacy

    config = spacy.util.load_config(folder / "config.cfg", interpolate=False)
    factories = {n: config["components"][n].get("factory") for n in config["nlp"]["pipeline"]}
    chosen = _choose(spec, factories, component)
    earlier = list(factories)[: list(factories).index(chosen)]
    needed = [chosen, *(name for name in earlier if factories[name] in ENCODERS)]
    return spacy.load(folder, exclude=[n for n in factories if n not in needed]), chosen


def _choose(spec: str, factories: dict[str, str], component: str | None) -> str:
    offered = [name for kind in TAGGERS for name in factories if factories[name] == kind]
    if not offered:
        raise ShadowsError(
            f"{spec} has no tagger or morphologizer; its components are: "
            f"{', '.join(factories) or 'none'}. Choose a pipeline that tags, like en_core_web_sm."
        )
    if component is None:
        return offered[0]
    if component not in offered:
        raise ShadowsError(f"{spec} has no tagging component {component!r}.")
    return component
