"""Taggers: a spaCy pipeline's tagger or morphologizer, or a Hugging Face token classifier."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from conceptual_shadows.core.head import LinearHead
from conceptual_shadows.core.texts import Sentence, in_batches
from conceptual_shadows.core.threads import in_parallel
from conceptual_shadows.errors import ShadowsError, did_you_mean, import_extra
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.downloads import pipeline_folder
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.specs import Source, parse_spec
from conceptual_shadows.readers.transformer import Transformer, read_config
from conceptual_shadows.storage import content_hash, digest

Tagset = Literal["xpos", "upos", "morphology", "ner"]
UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
TAGGERS = ("tagger", "morphologizer")
TRANSFORMERS = ("transformer", "curated_transformer")
BATCH_WORDS = 1000  # larger batches fall out of the processor's cache
PROBE = Sentence(["A", "probe", "."], [True, False, False])


class Tagger(ABC):
    """An encoder that gives each token a vector, and a linear head that tags the vector."""

    name: str
    kind: Literal["spacy", "transformer"]
    head: LinearHead
    language: str | None  # an ISO code, where the model states one
    placeholder: str  # a word that stands in for a hidden one

    @property
    def tagset(self) -> Tagset:
        return tagset_of(self.head.labels)

    @abstractmethod
    def tokenize(self, text: str) -> Sentence:
        """Split a text into the words that this model tags."""

    def vectors(self, sentences: Iterable[Sentence | str] | Sentence) -> np.ndarray:
        """Float32, one row for each word. A Sentence keeps its own tokens; a text is tokenized."""
        given = [sentences] if isinstance(sentences, str | Sentence) else sentences
        return self._vectors([self.tokenize(s) if isinstance(s, str) else s for s in given])

    @abstractmethod
    def _vectors(self, sentences: list[Sentence]) -> np.ndarray: ...


def tagset_of(labels: Sequence[str]) -> Tagset:
    """The kind of tags, by what most labels look like."""

    def most(test: Iterable[bool]) -> bool:
        return sum(test) > len(labels) / 2

    if most("=" in label for label in labels):
        return "morphology"
    if most(label == "O" or label[:2] in ("B-", "I-", "E-", "S-", "L-", "U-") for label in labels):
        return "ner"
    return "upos" if most(label in UPOS.split() for label in labels) else "xpos"


def identify_tagger(spec: str) -> Provenance:
    """Name and hash the model, downloading it if need be, without loading a heavy library."""
    source = _tagger_source(spec)
    return (_identify_classifier if source.kind == "model" else _identify_pipeline)(source.place)


def load_tagger(spec: str | Path, component: str | None = None) -> Tagger:
    """`component` picks among a spaCy pipeline's taggers and morphologizers."""
    source = _tagger_source(spec)
    if source.kind != "model":
        return PipelineTagger(source.place, component)
    if component is not None:
        raise ShadowsError(f"{spec}: only a spaCy pipeline has components. Remove `component`.")
    return ClassifierTagger(source.place)


def _tagger_source(spec: str | Path) -> Source:
    source = parse_spec(spec)
    if source.layer is not None:
        raise ShadowsError(f"{spec}: a tagger is read at its last layer. Use hf:{source.place}.")
    return source


class _Piece(str):
    """A word for which the tokenizer set the model's NORM feature: "can" for the "ca" of "can't".

    As part of the word, the feature outlives any cutting or editing of its sentence.
    """

    norm: str


def _identify_pipeline(spec: str) -> Provenance:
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


def _identify_classifier(model: str) -> Provenance:
    _require_classifier(model)
    found = hub.identify(model, "tagger")
    return replace(found, hash=digest(found.hash, str(_language(model))))


class ClassifierTagger(Tagger):
    """A word's vector is that of its first subword."""

    kind = "transformer"

    def __init__(self, model: str) -> None:
        import_extra("transformers", "transformers")
        _require_classifier(model)
        self._model = Transformer(model, "AutoModelForTokenClassification")
        self.name, self.language = hub.model_name(model), _language(model)
        self.placeholder = self._model.subwords.placeholder
        self.head = self._find_head(model)

    def tokenize(self, text: str) -> Sentence:
        return self._model.subwords.split(text)

    def _vectors(self, sentences: list[Sentence]) -> np.ndarray:
        count = sum(len(sentence.words) for sentence in sentences)
        vectors = np.empty((count, self.head.dimensions), np.float32)
        for batch in self._model.batches(sentences):
            self._model.run(batch)
            for window, states in zip(batch, self._below_head, strict=True):
                vectors[window.words] = states[window.starts]
        return vectors

    def _find_head(self, model: str) -> LinearHead:
        """The last linear layer, provided that it gives the model's own logits."""
        from torch.nn import Linear

        network = self._model.network
        layer = [module for module in network.modules() if isinstance(module, Linear)][-1]
        layer.register_forward_pre_hook(self._keep_input)
        logits = self._model.run(next(self._model.batches([PROBE]))).logits.numpy()
        weights = layer.weight.detach().numpy()
        bias = None if layer.bias is None else layer.bias.detach().numpy()
        if len(weights) == network.config.num_labels:
            head = LinearHead(weights, bias, network.config.id2label)
            if np.allclose(head.logits(self._below_head), logits, rtol=1e-3, atol=1e-3):
                return head
        raise ShadowsError(
            f"hf:{model}: does not end in one linear layer, so a tag's score is no sum over "
            "dimensions. Choose a token classifier that does."
        )

    def _keep_input(self, layer: Any, inputs: Any) -> None:
        self._below_head = inputs[0].numpy()


def _require_classifier(model: str) -> None:
    kinds = [str(kind) for kind in read_config(model).get("architectures") or []]
    if kinds and not any(kind.endswith("ForTokenClassification") for kind in kinds):
        raise ShadowsError(
            f"hf:{model}: is a {kinds[0]}, not a token classifier, so it has no tags. Choose a "
            f"tagger such as hf:dslim/bert-base-NER, or see this model's hidden states with "
            f"--embeddings hf:{model}@LAYER."
        )


def _language(model: str) -> str | None:
    """From the model card. A model for several languages, English among them, counts as English."""
    library = import_extra("huggingface_hub", "transformers")
    stated = None
    with suppress(Exception):  # the card is optional, and so is valid YAML in it
        card = hub.model_folder(model, ("config.json", "README.md")) / "README.md"
        stated = library.metadata_load(card)["language"]
    codes = [
        str(code).lower() for code in (stated if isinstance(stated, list) else [stated]) if code
    ]
    if not codes or "multilingual" in codes:
        return None
    return "en" if any(code[:2] == "en" for code in codes) else codes[0]
