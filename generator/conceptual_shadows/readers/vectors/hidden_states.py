"""A transformer's hidden states as an embedding: each word once, in one sentence of Brown."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.texts import Sentence, Token
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.downloads import corpus_folder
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
