"""Running a Hugging Face transformer on the CPU. Neither its own code nor a pickle is ever run."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.errors import ShadowsError, import_extra, require_extra
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.subwords import Subwords, Window

BATCH_SUBWORDS = 1024
USUAL_LENGTH, LONGEST_WINDOW = 512, 4096
_SAFELY = {"trust_remote_code": False, "local_files_only": True}


class Transformer:
    """A model with its tokenizer. `auto_class` names the class of transformers that loads it."""

    def __init__(self, model: str, auto_class: str) -> None:
        self._torch = import_extra("torch", "transformers")
        library = import_extra("transformers", "transformers")
        folder = hub.model_folder(model)
        hub.require_safetensors(model, folder)
        with _loading(model, folder, library):
            tokenizer = library.AutoTokenizer.from_pretrained(folder, **_SAFELY)
            self.network, report = getattr(library, auto_class).from_pretrained(
                folder, use_safetensors=True, dtype="float32", output_loading_info=True, **_SAFELY
            )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ShadowsError(
                f"hf:{model}: has no weights for {missing[0]}, so its output would be random. "
                "Choose a model that was trained and saved with that layer."
            )
        if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ShadowsError(
                f"hf:{model}: has no tokenizer that can align words with subwords. Save a fast "
                "tokenizer (tokenizer.json) beside the weights, with save_pretrained."
            )
        if self.network.config.is_encoder_decoder and auto_class == "AutoModel":
            self.network = self.network.get_encoder()
        self._padding = tokenizer.pad_token_id or 0
        self.subwords = Subwords(tokenizer, _max_length(self.network, tokenizer))

    def batches(self, sentences: Sequence[Sentence]) -> Iterator[list[Window]]:
        """Windows of like length, so that little is padding. Words are numbered throughout."""
        windows, offset = [], 0
        for sentence in sentences:
            if sentence.words:
                windows += [
                    replace(w, words=w.words + offset) for w in self.subwords.windows(sentence)
                ]
                offset += len(sentence.words)
        windows.sort(key=lambda window: -len(window.ids))
        start = 0
        while start < len(windows):
            size = max(1, BATCH_SUBWORDS // len(windows[start].ids))
            yield windows[start : start + size]
            start += size

    def run(self, batch: Sequence[Window], **options: Any) -> Any:
        torch, longest = self._torch, len(batch[0].ids)
        ids = [w.ids + [self._padding] * (longest - len(w.ids)) for w in batch]
        mask = torch.arange(longest) < torch.tensor([[len(w.ids)] for w in batch])
        with torch.inference_mode():
            return self.network(input_ids=torch.tensor(ids), attention_mask=mask.long(), **options)


def read_config(model: str) -> dict[str, Any]:
    """A model's config.json, without fetching its weights."""
    require_extra("transformers", "transformers")  # before any download
    file = hub.model_folder(model, hub.DESCRIPTION_FILES) / "config.json"
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ShadowsError(
            f"hf:{model}: has no readable config.json. Give a model saved with save_pretrained."
        ) from error


def _max_length(network: Any, tokenizer: Any) -> int:
    limits = [tokenizer.model_max_length] if tokenizer.model_max_length < 1e9 else []
    if (positions := getattr(network.config, "max_position_embeddings", None) or 0) > 0:
        # RoBERTa and its kin count positions on from the padding token's id.
        skipped = getattr(getattr(network.base_model, "embeddings", None), "padding_idx", None)
        limits.append(positions if skipped is None else positions - skipped - 1)
    return int(min(*limits or [USUAL_LENGTH], LONGEST_WINDOW))


@contextmanager
def _loading(model: str, folder: Path, library: Any) -> Iterator[None]:
    """Keeps the library's notes off the terminal, and turns its failures into messages."""
    logging = library.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # the library passes on the errors of many parsers
        if "trust_remote_code" in str(error):
            raise ShadowsError(
                f"hf:{model}: needs code of its own, which is never run. Choose a model whose "
                "architecture is part of the transformers library."
            ) from error
        cause = " ".join(str(error).replace(str(folder), model).split())[:300]
        raise ShadowsError(
            f"hf:{model}: cannot be loaded ({type(error).__name__}: {cause}). Check that it is a "
            "text model, saved whole with save_pretrained."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
