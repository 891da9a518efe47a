"""The tagger or morphologizer of a spaCy pipeline."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence, in_batches
from conceptual_shadows.core.threads import in_parallel
from conceptual_shadows.errors import ShadowsError, did_you_mean
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.taggers.base import Tagger
from conceptual_shadows.storage import content_hash

TAGGERS = ("tagger", "morphologizer")
TRANSFORMERS = ("transformer", "curated_transformer")
BATCH_WORDS = 1000  # larger batches fall out of the processor's cache


class _Piece(str):
    """A word for which the tokenizer set the model's NORM feature: "can" for the "ca" of "can't".

    As part of the word, the feature outlives any cutting or editing of its sentence.
    """

    norm: str


def identify(spec: str) -> Provenance:
    folder = pipeline_folder(spec)
    with _readable(spec):
        meta = json.loads((folder / "meta.json").read_bytes())
        name = f"{meta['lang']}_{meta['name']}"
        return Provenance("tagger", name, meta["version"], content_hash(folder))


class PipelineTagger(Tagger):
    placeholder = "_"

    def __init__(self, spec: str, component: str | None) -> None:
        from thinc.api import NumpyOps

        folder = pipeline_folder(spec)
        with _readable(spec):
            self._nlp, self.component = _load(spec, folder, component)
        self.name = f"{self._nlp.lang}_{self._nlp.meta['name']}"
        self.language = None if self._nlp.lang in ("xx", "mul") else self._nlp.lang
        pipe = self._nlp.get_pipe(self.component)
        self.head = _head(f"{spec}: its {self.component}", pipe)
        self._encoder = pipe.model.get_ref("tok2vec")
        self._earlier = [p for _, p in self._nlp.pipeline if p is not pipe]
        models = [p.model for _, p in self._nlp.pipeline if hasattr(p, "model")]
        layers = [layer for model in models for layer in model.walk()]
        self.kind = "transformer" if any(layer.shims for layer in layers) else "spacy"
        for layer in layers:
            layer.ops = NumpyOps(use_blis=False)  # NumPy's matrix product is the faster one

    def tokenize(self, text: str) -> Sentence:
        tokens = list(self._nlp.tokenizer(" ".join(text.split())))
        words = [token.text for token in tokens]
        for token in tokens:
            if token.norm != token.lex.norm:
                words[token.i] = piece = _Piece(token.text)
                piece.norm = token.norm_
        return Sentence(words, [bool(token.whitespace_) for token in tokens])

    def _vectors(self, sentences: list[Sentence]) -> np.ndarray:
        batches = list(in_batches(sentences, BATCH_WORDS))
        docs = [[self._doc(sentence) for sentence in batch] for batch in batches]
        # PyTorch has threads of its own.
        rows = in_parallel(self._encode, docs) if self.kind == "spacy" else map(self._encode, docs)
        return np.concatenate([np.empty((0, self.head.dimensions), np.float32), *rows])

    def _doc(self, sentence: Sentence) -> Any:
        from spacy.tokens import Doc

        doc = Doc(self._nlp.vocab, list(map(str, sentence.words)), list(sentence.spaces))
        for position, word in enumerate(sentence.words):
            if isinstance(word, _Piece):
                doc[position].norm_ = word.norm
        return doc

    def _encode(self, docs: list[Any]) -> np.ndarray:
        for pipe in self._earlier:
            batched = hasattr(pipe, "pipe")
            docs = list(pipe.pipe(docs, batch_size=len(docs)) if batched else map(pipe, docs))
        return np.concatenate(self._encoder.predict(docs))


def _load(spec: str, folder: Path, component: str | None) -> tuple[Any, str]:
    """The pipeline with one tagging component, and with only what that one reads."""
    import spacy

    config = spacy.util.load_config(folder / "config.cfg", interpolate=False)
    factories = {n: config["components"][n].get("factory") for n in config["nlp"]["pipeline"]}
    chosen = _choose(spec, factories, component)
    annotating = config.get("training", {}).get("annotating_components", [])
    earlier = list(factories)[: list(factories).index(chosen)]
    needed = [n for n in earlier if factories[n] in ("tok2vec", *TRANSFORMERS) or n in annotating]
    unused = [name for name in factories if name not in (chosen, *needed)]
    nlp = spacy.load(folder, exclude=unused)
    if chosen in nlp.disabled:
        nlp.enable_pipe(chosen)
    return nlp, chosen


def _choose(spec: str, factories: Mapping[str, str], component: str | None) -> str:
    offered = [name for kind in TAGGERS for name in factories if factories[name] == kind]
    if not offered:
        raise ShadowsError(
            f"{spec} has no tagger or morphologizer; its components are: "
            f"{', '.join(factories) or 'none'}. Choose a pipeline that tags, like en_core_web_sm."
        )
    if component is None:
        return offered[0]
    typed = component.strip()
    name = typed if typed in factories else typed.lower()
    if name not in offered:
        cause = (
            f"its {name} is not a tagger or morphologizer, which label each token with one "
            "linear layer."
            if name in factories
            else f"it has no component {typed!r}.{did_you_mean(typed, offered, 1)}"
        )
        raise ShadowsError(f"{spec}: {cause} Set `component` to {' or '.join(offered)}.")
    return name


def _head(owner: str, pipe: Any) -> LinearHead:
    """The softmax layer, if the model is an encoder followed by that layer and nothing else."""
    model = pipe.model
    encoder, layer = (model.has_ref(n) and model.get_ref(n) for n in ("tok2vec", "softmax"))
    inside = set(encoder.walk()) if encoder else set()
    after = [node for node in model.walk() if not node.layers and node not in inside]
    if not encoder or after != [layer] or layer.name != "softmax":
        raise ShadowsError(
            f"{owner} is not a token encoder followed by one linear layer, so a tag's score is no "
            "sum over dimensions. Use the spacy.Tagger architecture, or give your last layer's "
            "inputs and weights to LinearHead in Python."
        )
    if not layer.has_param("W"):
        raise ShadowsError(f"{owner} has no weights. Train the pipeline, then save it again.")
    return LinearHead(layer.get_param("W"), layer.get_param("b"), pipe.labels)


@contextmanager
def _readable(spec: str) -> Iterator[None]:
    try:
        yield
    except ShadowsError:
        raise
    except Exception as error:  # spaCy passes on whatever its parsers and plug-ins raise
        cause = " ".join(str(error).split())[:300]
        raise ShadowsError(
            f"{spec}: spaCy cannot load this pipeline ({type(error).__name__}: {cause}). If it "
            "needs a plug-in, install that; if its files are damaged, save or fetch it again."
        ) from error
