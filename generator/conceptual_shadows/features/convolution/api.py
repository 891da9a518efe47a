"""`train_cnn` and `load_cnn`: a text convolution that scores, explains and dreams."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.convolution.comparison import Comparison, compare
from conceptual_shadows.features.convolution.dataset import Dataset, Scale, prepare
from conceptual_shadows.features.convolution.dreams import Dream, dream
from conceptual_shadows.features.convolution.files import load_model, save_embedding, save_model
from conceptual_shadows.features.convolution.network import predict, sigmoid
from conceptual_shadows.features.convolution.reading import TextExplanation, explain
from conceptual_shadows.features.convolution.tokens import encode
from conceptual_shadows.features.convolution.training import (
    Lexicon,
    Model,
    Recipe,
    check_embeddings,
    lexicon_of,
    train_model,
)
from conceptual_shadows.features.convolution.transfer import export_size, transfer
from conceptual_shadows.pipeline.settings import Settings, parse_settings
from conceptual_shadows.readers.reviews import read_reviews
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts, scored_lists
from conceptual_shadows.readers.vectors import load_embeddings


class TextConvolution:
    """Scores are in the data's own units; for two labels, the probability of the second."""

    def __init__(self, model: Model, embeddings: Embeddings) -> None:
        check_embeddings(model, embeddings)
        self.model, self.embeddings = model, embeddings

    @property
    def scale(self) -> Scale:
        return self.model.scale

    @overload
    def score(self, texts: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, texts: Iterable[str]) -> np.ndarray: ...
    def score(self, texts: str | Iterable[str]) -> float | np.ndarray:
        """The score of one text, or an array for many."""
        if isinstance(texts, str):
            return float(self.score([texts])[0])
        encoded = encode(map(_checked, texts), self.embeddings)
        return self.scale.from_unit(sigmoid(predict(self.model.network, encoded, self.embeddings)))

    def explain(self, text: str) -> TextExplanation:
        """The spans of a text, each with its exact share of the logit."""
        return explain(self.model, self.embeddings, _checked(text))

    def dream(self, text: str, toward: int | str | None = None) -> Dream:
        """Move a text toward 0 or 1, "low" or "high", or a label; by default, the far end."""
        end = None if toward is None else self.scale.end(str(toward))
        return dream(self.model, self.embeddings, self._lexicon, _checked(text), end)

    def transfer(self, words: int | None = None) -> Embeddings:
        """A new embedding with one dimension per kernel. The training texts' words come first."""
        if words is not None and words < 1:
            raise ShadowsError(f"An embedding cannot have {words} words. Ask for more.")
        count = words or export_size(self.model)
        return transfer(self.model, self.embeddings, self.embeddings.words[: 2 * count], count)

    def export(self, path: str | Path, words: int | None = None) -> None:
        """Write `transfer(words)` as an .npz file, which `--embeddings` accepts."""
        save_embedding(self.transfer(words), Path(path))

    def save(self, path: str | Path) -> None:
        save_model(self.model, Path(path))

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_of(self.model, self.embeddings)


class TrainedConvolution(TextConvolution):
    """A model that still has its test texts."""

    def __init__(self, dataset: Dataset, embeddings: Embeddings, recipe: Recipe, seed: int) -> None:
        super().__init__(train_model(dataset, embeddings, recipe, seed), embeddings)
        self._dataset, self._recipe, self._seed = dataset, recipe, seed

    def compare(self) -> Comparison:
        """Train the controls, and measure them and the model on the test texts."""
        return compare(self.model.network, self._dataset, self.embeddings, self._recipe, self._seed)


def train_cnn(
    data: str | Path | Iterable[str] | None = None,
    scores: Iterable[object] | None = None,
    *,
    embeddings: Embeddings | str | Path | None = None,
    seed: int = 0,
    **settings: str | int | Sequence[str],
) -> TrainedConvolution:
    """Train on a table's file, on texts and their `scores`, or on the default corpus.

    `settings` are those of the `[cnn]` table, such as `kernels=1024, width=5` or `score="stars"`.
    """
    cnn = parse_settings({"cnn": settings, "seed": seed}, Path.cwd(), "train_cnn").cnn
    data = cnn.data if data is None else data
    if (data is None or isinstance(data, str | Path)) != (scores is None):
        raise ShadowsError("Give train_cnn either a table's file, or texts and their scores.")
    if data is None:
        scored = read_reviews(cnn.corpus)
    elif isinstance(data, str | Path):
        scored = read_scored_texts(Path(data), Columns(cnn.text, cnn.score, cnn.total, cnn.labels))
    else:
        scored = scored_lists(data, () if scores is None else scores, cnn.labels)
    table = _loaded(embeddings)
    dataset = prepare(scored, table, cnn.scale, seed)
    return TrainedConvolution(dataset, table, Recipe(cnn.kernels, cnn.width, cnn.epochs), seed)


def load_cnn(
    path: str | Path, embeddings: Embeddings | str | Path | None = None
) -> TextConvolution:
    """A saved model. The file holds no embedding: give the one it was trained on."""
    return TextConvolution(load_model(Path(path)), _loaded(embeddings))


def _loaded(embeddings: Embeddings | str | Path | None) -> Embeddings:
    if isinstance(embeddings, Embeddings):
        return embeddings
    return load_embeddings(embeddings or Settings().embeddings.source)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise ShadowsError(f"A text must be a string, and {text!r:.40} is not.")
    return text
