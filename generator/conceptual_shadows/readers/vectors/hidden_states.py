"""A transformer's hidden states as an embedding: each word once in Brown, or whole texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.texts import Sentence, Token
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.encoders import Encoded, Encoder
from conceptual_shadows.readers.nltk_corpora import as_printed, read_brown
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.transformer import Transformer, read_config
from conceptual_shadows.storage import digest

SENTENCE_STRIDE = 80  # about 700 sentences, from all of Brown's genres
QUOTED_WORDS = 6  # on each side
_DEPTH_KEYS = ("num_hidden_layers", "n_layer", "n_layers", "num_layers", "encoder_layers")
_WORD = re.compile(r"[A-Za-z]+(['-][A-Za-z]+)*")


def identify(model: str, layer: int) -> Provenance:
    _check_stated_depth(model, layer)
    found = hub.identify(model)
    return replace(found, name=f"{found.name}@{layer}", hash=digest(found.hash, str(layer)))


def load(model: str, layer: int, labels: Path | None) -> Embeddings:
    """Layer 0 is the input to the first block. A word's vector is the mean of its subwords'."""
    identity = identify(model, layer)
    if labels:
        say(f"{identity.name} takes its words from Brown, so {labels.name} is not used.")
    texts = islice(read_brown(corpus_folder("brown"), None), 0, None, SENTENCE_STRIDE)
    sentences = [as_printed(text) for text in texts]
    places = _first_uses(sentences)
    numbers = [number for number, _ in places.values()]
    table, layer_rms = _encode(model, layer, sentences, numbers)
    return Embeddings(
        name=identity.name,
        words=list(places),
        table=table,
        language="en",
        contexts=[context for _, context in places.values()],
        layer_rms=layer_rms,
        layer=layer,
    )


@dataclass(frozen=True)
class LayerEncoder(Encoder):
    """A text's vector is the mean of its subwords' states in one layer."""

    layer: int = 0

    @property
    def name(self) -> str:
        return f"{super().name}@{self.layer}"

    def run(self, texts: Sequence[str], query: bool = False) -> Encoded:
        transformer = self._loaded
        prompt = (self.query_prompt if query else None) or self.prompt or ""
        sentences = [transformer.subwords.split(prompt + text) for text in texts]
        owners = np.repeat(range(len(texts)), [len(sentence.words) for sentence in sentences])
        parts: list[list[np.ndarray]] = [[] for _ in texts]
        for batch in transformer.batches(sentences):
            states = transformer.run(batch, output_hidden_states=True).hidden_states
            _check_depth(self.model, self.layer, len(states) - 1)
            for window, state in zip(batch, states[self.layer].numpy(), strict=True):
                # Not the very first position, where decoders park huge values.
                own = state[window.starts[0] or int(window.stops[-1] > 1) : window.stops[-1]]
                parts[owners[window.words[0]]].append(np.append(own.sum(axis=0), len(own)))
        totals = np.array([np.sum(part, axis=0) for part in parts], np.float32)
        return Encoded(totals[:, :-1] / totals[:, -1:], np.zeros(len(texts), bool))

    @cached_property
    def _loaded(self) -> Transformer:
        return Transformer(self.model, "AutoModel")


def _encode(
    model: str, layer: int, sentences: list[Sentence], numbers: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of the words with these numbers, and their root mean squares in every layer."""
    transformer = Transformer(model, "AutoModel")
    batches = list(transformer.batches(sentences))
    wanted, vectors, squares = set(numbers), {}, np.zeros(1)
    with step(f"Reading {len(sentences):,} sentences", len(batches)) as advance:
        for batch in batches:
            states = transformer.run(batch, output_hidden_states=True).hidden_states
            if not states:
                raise ShadowsError(f"hf:{model}: gives no hidden states. Choose another model.")
            _check_depth(model, layer, len(states) - 1)
            for at, window in enumerate(batch):
                layers = np.stack([state[at].numpy() for state in states])
                for number, start, stop in np.c_[window.words, window.starts, window.stops]:
                    if number in wanted:
                        word = layers[:, start:stop].mean(axis=1)
                        vectors[number] = word[layer].copy()
                        squares = squares + np.square(word, dtype=np.float64)
            advance(1)
    return np.stack([vectors[number] for number in numbers]), np.sqrt(squares / len(numbers))


def _first_uses(sentences: list[Sentence]) -> dict[str, tuple[int, str]]:
    """Each word's number in the text, and its context.

    Never a sentence's first word: decoders park huge values there, whatever the word is.
    """
    places: dict[str, tuple[int, str]] = {}
    offset = 0
    for sentence in sentences:
        for position, word in enumerate(sentence.words):
            if position and word not in places and _WORD.fullmatch(word):
                context = Token(sentence, position).quote(QUOTED_WORDS).text
                places[word] = offset + position, context
        offset += len(sentence.words)
    return places


def _check_stated_depth(model: str, layer: int) -> None:
    """Where the settings give the depth, a wrong layer is refused before any weights load."""
    config = read_config(model)
    if isinstance(config.get("text_config"), dict):  # beside an image encoder's, as in CLIP
        config = config["text_config"]
    depth = next((config[key] for key in _DEPTH_KEYS if key in config), None)
    if isinstance(depth, int):
        _check_depth(model, layer, depth)


def _check_depth(model: str, layer: int, depth: int) -> None:
    if not 0 <= layer <= depth:
        raise ShadowsError(
            f"hf:{model}@{layer}: this model has the layers 0 (its input) to {depth}. "
            "Choose one of them."
        )
