"""The input table of a Hugging Face model, without PyTorch and from one shard only."""

from pathlib import Path

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.files import expecting, read_json
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.readers.vectors.subwords import TOKENIZER_FILES, read_pieces
from conceptual_shadows.readers.vectors.tensors import input_table, matrix_names, read_safetensors

WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"
SMALL_FILES = ("config.json", INDEX, *TOKENIZER_FILES)
OUTPUT_TABLE = "lm_head.weight"


def identify(model: str) -> Provenance:
    return hub.identify(model, "embeddings", _needed_files(model))


def load(model: str) -> Embeddings:
    files = _needed_files(model)
    folder = hub.model_folder(model, files)
    hub.require_safetensors(model, folder)
    weights = folder / files[-1]
    names, needed = read_pieces(folder)
    rows = read_safetensors(weights, _table_name(model, folder, matrix_names(weights)))
    if needed > rows.count:
        raise ShadowsError(
            f"hf:{model}: the tokenizer has {needed:,} tokens, but the table only {rows.count:,} "
            "rows. Save the model together with its own tokenizer."
        )
    named = [at for at in names if 0 <= at < rows.count]  # tables are often padded
    rows.keep(named)
    rows.words = [names[at] for at in named]
    rows.check_finite()
    return rows.finish(hub.model_name(model))


def _needed_files(model: str) -> tuple[str, ...]:
    """The last one holds the table."""
    folder = hub.model_folder(model, SMALL_FILES)
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return (*SMALL_FILES, WEIGHTS)
    with expecting(folder / INDEX, "an index of shards"):
        shard_of = read_json(folder / INDEX)["weight_map"]
        return (*SMALL_FILES, Path(shard_of[_table_name(model, folder, list(shard_of))]).name)


def _table_name(model: str, folder: Path, names: list[str]) -> str:
    if name := input_table(names):
        return name
    if OUTPUT_TABLE in names:
        with expecting(folder / "config.json", "a model's settings"):
            if read_json(folder / "config.json").get("tie_word_embeddings", True):
                return OUTPUT_TABLE
    raise ShadowsError(
        f"hf:{model}: has no table of token vectors under a known name. If it is a text model, "
        f"name the tensor, as in {WEIGHTS}/NAME, and give its words with `labels`."
    )
