"""A trained convolution, and the embedding made from it, as `.npz` files. Nothing is pickled."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.convolution.dataset import Scale
from conceptual_shadows.features.convolution.network import Network
from conceptual_shadows.features.convolution.training import History, Model
from conceptual_shadows.readers.files import DAMAGE, reading
from conceptual_shadows.storage import staged

MODEL_FORMAT = 1
MAX_BYTES = 2 << 30
ARRAYS = ("kernels", "weights", "centre", "probe")


class _Format(BaseModel, defer_build=True):
    format: int


class _Header(_Format, allow_inf_nan=False):
    bias: float
    scale: Scale
    history: History
    words: list[str] = Field(min_length=1)
    embeddings: str


def model_bytes(model: Model) -> bytes:
    model = model.in_unit(1)
    network = model.network
    header = _Header(
        format=MODEL_FORMAT,
        bias=network.bias,
        scale=model.scale,
        history=model.history,
        words=model.words,
        embeddings=model.embeddings_name,
    )
    arrays = network.kernels, network.weights, network.centre, model.probe
    text = np.frombuffer(header.model_dump_json().encode(), np.uint8)
    return _npz(header=text, **dict(zip(ARRAYS, arrays, strict=True)))


def embedding_bytes(embeddings: Embeddings) -> bytes:
    return _npz(words=np.array(embeddings.words), vectors=embeddings.vectors.astype(np.float16))


def save_model(model: Model, path: Path) -> None:
    """An earlier model is replaced; any other file is not."""
    if path.exists():
        try:
            load_model(path)
        except ShadowsError as error:
            raise ShadowsError(
                f"{path}: exists, and is no saved model. Choose another name."
            ) from error
    with staged(path) as draft:
        draft.write_bytes(model_bytes(model))


def save_embedding(embeddings: Embeddings, path: Path) -> None:
    if path.exists():
        raise ShadowsError(f"{path}: exists already. Remove it, or choose another name.")
    with staged(path) as draft:
        draft.write_bytes(embedding_bytes(embeddings))


def load_model(path: Path) -> Model:
    with reading(path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                text = _array(archive, "header").tobytes()
                if _Format.model_validate_json(text).format > MODEL_FORMAT:
                    raise ShadowsError(f"{path} was saved by a newer version. Upgrade this one.")
                arrays = [np.ascontiguousarray(_array(archive, n), np.float32) for n in ARRAYS]
                return _assemble(_Header.model_validate_json(text), *arrays)
        except (KeyError, ValueError, TypeError, RuntimeError, MemoryError, *DAMAGE) as error:
            raise ShadowsError(
                f"{path}: is not a saved convolution, or is damaged. Save it again with "
                "`shadows cnn save`."
            ) from error


def _npz(**arrays: Any) -> bytes:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    if archive.getinfo(f"{name}.npy").file_size > MAX_BYTES:
        raise ValueError("too large")
    # Reading it whole checks the checksum before the header is parsed.
    return np.lib.format.read_array(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)


def _assemble(header: _Header, *arrays: np.ndarray) -> Model:
    """The compiled loops trust these shapes."""
    kernels, weights, centre, probe = arrays
    _, count, dimensions = kernels.shape
    fitting = weights.shape == (count,) and centre.shape == probe.shape == (dimensions,)
    finite = all(np.isfinite(array).all() for array in arrays)
    scale = header.scale
    ordered = scale.low < scale.high and (scale.log_offset is None or scale.low > -scale.log_offset)
    if not (kernels.size and fitting and finite and ordered):
        raise ValueError("inconsistent")
    network = Network(kernels, weights, header.bias, centre)
    return Model(network, header.scale, header.history, header.words, header.embeddings, probe)
