"""Dreaming: the model is frozen, a text's vectors move, and they are read back as words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.convolution.network import Batch, Network, centred, sigmoid
from conceptual_shadows.features.convolution.tokens import encode, is_word, tokenize
from conceptual_shadows.features.convolution.training import KnownWords, Model

STRIDE = 0.1  # the largest move in one step, as a share of a vector's length
MAX_STEPS = 80
CLOSE_ENOUGH = 0.03  # to the target, on the scale from 0 to 1
MAX_FRAMES = 10
MAX_TOKENS = 1000


@dataclass(frozen=True)
class Frame:
    """Scores are in the data's own units; for two labels, the probability of the second."""

    step: int
    text: str
    words: list[str]
    spaces: list[bool]  # whether one follows each word
    vector_score: float  # of the moved vectors, which are no words
    word_score: float  # of the nearest words


@dataclass(frozen=True)
class Dream:
    toward: int  # 0 or 1
    spaces: list[bool]  # of the first frame
    frames: list[Frame]  # the start, the step at which the vectors arrive, and changes of words
    reached: bool  # whether the words themselves came close to the target


def dream(
    model: Model, embeddings: Embeddings, lexicon: KnownWords, text: str, toward: int | None = None
) -> Dream:
    """Without `toward`, head for the end of the scale that the text is farther from."""
    network = model.network
    sentence, encoded = tokenize(text, embeddings), encode([text], embeddings)
    if len(sentence.words) > MAX_TOKENS:
        raise ShadowsError(
            f"A dream takes up to {MAX_TOKENS:,} words, and this text has "
            f"{len(sentence.words):,}. Shorten it."
        )
    original = centred(embeddings, encoded.positions[encoded.tokens], network.centre)
    # Punctuation keeps the sentence readable, and an unknown word has no vector to move.
    lengths = np.linalg.norm(original, axis=1, keepdims=True)
    movable = np.array(list(map(is_word, sentence.words)), bool)[:, None] & (lengths > 0)
    barred = np.where(list(map(is_word, lexicon.words)), 0, np.inf).astype(np.float32)
    if toward is None:
        toward = int(_score(network, original)[0] < 0.5)

    vectors, frames, fooled = original, list[Frame](), False
    for step in range(MAX_STEPS + 1):
        score, ends = _score(network, vectors)
        words, decoded = _decode(vectors, sentence.words, original, lexicon, barred)
        word_score = _score(network, decoded)[0]
        first_fooled, fooled = not fooled and _close(score, toward), fooled or _close(score, toward)
        if not frames or words != frames[-1].words or first_fooled:
            scores = model.scale.from_unit(np.array([score, word_score])).tolist()
            dreamt = reworded(sentence, words)
            frames.append(Frame(step, dreamt.text, words, dreamt.spaces, *scores))
        # The logit's slope, unlike the loss's, does not vanish once the vectors have fooled it.
        slope = network.input_gradient(ends, len(vectors)) * movable * (1 if toward else -1)
        if _close(word_score, toward) or not slope.any():
            break
        vectors = _turn(unit_rows(vectors), slope) * lengths
    shown = np.linspace(0, len(frames) - 1, min(len(frames), MAX_FRAMES)).round().astype(int)
    return Dream(toward, sentence.spaces, [frames[at] for at in shown], _close(word_score, toward))


def reworded(sentence: Sentence, words: list[str]) -> Sentence:
    """With other words in its places. A new word is set apart from a clitic or a clitic's host."""
    old, spaces = sentence.words, list(sentence.spaces)
    inside = [False, *(not (a or b) for a, b in pairwise(spaces))]
    clings = [is_word(word) or (word in "'’" and inside[at]) for at, word in enumerate(old)]
    for at in range(len(words) - 1):
        if words[at : at + 2] != old[at : at + 2] and clings[at] and clings[at + 1]:
            spaces[at] = True
    return Sentence(words, spaces)


def _turn(units: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """One step up the slope. The root keeps a single steep word from doing all the moving."""
    across = slope - units * np.einsum("ij,ij->i", slope, units)[:, None]
    pace = np.sqrt(np.linalg.norm(across, axis=1, keepdims=True))
    return unit_rows(units + unit_rows(across) * pace * (STRIDE / (pace.max() or 1)))


def _close(score: float, toward: int) -> bool:
    return abs(score - toward) <= CLOSE_ENOUGH


def _score(network: Network, vectors: np.ndarray) -> tuple[float, np.ndarray]:
    (peaks,), (ends,) = network.peaks(Batch.of_text(vectors))
    return float(sigmoid(network.logits(peaks))), ends


def _decode(
    vectors: np.ndarray,
    words: list[str],
    original: np.ndarray,
    lexicon: KnownWords,
    barred: np.ndarray,
) -> tuple[list[str], np.ndarray]:
    """A word stays itself until a word of the lexicon is nearer to its vector."""
    units = unit_rows(vectors)
    cosines = units @ lexicon.units.T - barred
    nearest = cosines.argmax(axis=1)
    changed = cosines.max(axis=1) > np.einsum("ij,ij->i", units, unit_rows(original)) + 1e-4
    decoded = [lexicon.words[nearest[at]] if changed[at] else w for at, w in enumerate(words)]
    return decoded, np.where(changed[:, None], lexicon.vectors[nearest], original)
