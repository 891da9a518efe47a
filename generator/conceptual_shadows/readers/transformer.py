"""Running a Hugging Face transformer on words. Neither its own code nor a pickle is ever run."""

import inspect
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.texts import Sentence, is_punctuation
from conceptual_shadows.errors import ShadowsError, import_extra, require_extra
from conceptual_shadows.readers import hub

BATCH_SUBWORDS = 1024
USUAL_LENGTH, LONGEST_WINDOW = 512, 4096
_SAFELY = {"trust_remote_code": False, "local_files_only": True}


@dataclass(frozen=True)
class Window:
    """Subwords that the model reads together, and the words whose vectors come from them."""

    ids: list[int]  # with the special tokens
    words: np.ndarray  # by number in the sentence
    starts: np.ndarray  # of each word's subwords in `ids`
    stops: np.ndarray


class Subwords:
    """Aligns words with a tokenizer's subwords, and cuts long texts into windows."""

    def __init__(self, tokenizer: Any, max_length: int) -> None:
        self._backend = tokenizer.backend_tokenizer
        framed = tokenizer("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self._backend.no_truncation()
        self._backend.no_padding()
        self._before = ids[: special.index(0)]
        self._after = ids[len(ids) - special[::-1].index(0) :]
        self._room = max_length - len(self._before) - len(self._after)
        self._continues = getattr(self._backend.model, "continuing_subword_prefix", None)
        self.placeholder: str = tokenizer.mask_token or tokenizer.unk_token or "_"

    def split(self, text: str) -> Sentence:
        """The tokenizer's own words, with punctuation set apart where it only cuts at spaces."""
        text = " ".join(text.split())
        encoding = self._encode(text)
        pieces = [
            (word, start, is_punctuation(text[start:stop]))
            for word, (start, stop) in zip(encoding.word_ids, encoding.offsets, strict=True)
        ]
        cuts = {b[1] for a, b in pairwise(pieces) if a[0] != b[0] or a[2] != b[2]}
        cuts |= {0, len(text), *(space.end() for space in re.finditer(" ", text))}
        spans = [(a, b) for a, b in pairwise(sorted(cuts)) if text[a:b].strip()]
        words = [text[a:b].strip() for a, b in spans]
        return Sentence(words, [" " in text[b - 1 : b + 1] for _, b in spans])

    def windows(self, sentence: Sentence) -> Iterator[Window]:
        """Long texts get overlapping windows. Each word is read in the one it is deepest inside."""
        ids, starts, stops = self._align(sentence)
        room, stride = self._room, max(1, self._room * 3 // 4)
        last = max(0, len(ids) - room)
        openings = np.array([*range(0, last, stride), last])
        borders = (openings[:-1] + room + openings[1:] + 1) // 2
        edges = [0, *np.searchsorted(starts, borders), len(starts)]
        for opening, (first, end) in zip(openings.tolist(), pairwise(edges), strict=True):
            if first < end:
                shift = len(self._before) - opening
                yield Window(
                    [*self._before, *ids[opening : opening + room], *self._after],
                    np.arange(first, end),
                    starts[first:end] + shift,
                    np.minimum(stops[first:end], opening + room) + shift,
                )

    def _encode(self, text: str) -> Any:
        return self._backend.encode(text, add_special_tokens=False)

    def _align(self, sentence: Sentence) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The sentence's subwords, and the span of them that each word has to itself.

        The text keeps its spacing, unless a word would then begin inside another: "do" + "n't".
        A word that the tokenizer drops, such as a zero-width space, becomes the placeholder.
        """
        words, spaces = list(sentence.words), np.array(sentence.spaces)
        for attempt in range(4):
            encoding, starts, stops, glued = self._spans(Sentence(words, spaces.tolist()))
            glued, dropped = glued[1:] & ~spaces[:-1], starts >= stops
            if not (glued.any() or dropped.any()):
                break
            spaces[:-1] |= glued if attempt < 2 else True
            for position in np.flatnonzero(dropped):
                words[position] = self.placeholder
        return encoding.ids, starts, stops

    def _spans(self, sentence: Sentence) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
        encoding = self._encode(sentence.text)
        lengths = np.array([len(word) for word in sentence.words])
        ends = np.cumsum(lengths + sentence.spaces) - sentence.spaces
        begins = ends - lengths
        left, right = np.array(encoding.offsets, np.intp).reshape(-1, 2).T
        starts, stops = np.searchsorted(right, begins, "right"), np.searchsorted(left, ends)
        glued = np.zeros(len(starts), bool)
        tokens, owners = encoding.tokens, encoding.word_ids
        for word in np.flatnonzero(starts < stops)[1:].tolist():
            at, gap = starts[word], ends[word - 1]
            glued[word] = left[at] < gap or (
                bool(self._continues) and tokens[at].startswith(self._continues)
            )
            if at and left[at - 1] >= gap and owners[at - 1] == owners[at]:
                starts[word] -= 1  # a lone mark for the space before it is its first subword
        return encoding, starts, stops, glued


class Transformer:
    """A model with its tokenizer. `auto_class` names the class of transformers that loads it."""

    def __init__(self, model: str, auto_class: str) -> None:
        self._torch = import_extra("torch", "transformers")
        library = import_extra("transformers", "transformers")
        folder = hub.model_folder(model)
        hub.require_safetensors(model, folder)
        with _loading(model, folder, library):
            tokenizer = library.AutoTokenizer.from_pretrained(folder, **_SAFELY)
            config = library.AutoConfig.from_pretrained(folder, **_SAFELY)
            whole, report = _model_class(library, config, auto_class).from_pretrained(
                folder, use_safetensors=True, dtype="float32", output_loading_info=True, **_SAFELY
            )
        self.network = _text_encoder(whole) if auto_class == "AutoModel" else whole
        if "input_ids" not in inspect.signature(self.network.forward).parameters:
            raise ShadowsError(f"hf:{model}: its encoder does not read text. Choose a text model.")
        used = set(map(id, self.network.parameters()))
        names = {
            name for name, p in whole.named_parameters(remove_duplicate=False) if id(p) in used
        }
        if missing := sorted(n for n in names & set(report["missing_keys"]) if "pooler" not in n):
            raise ShadowsError(
                f"hf:{model}: has no weights for {missing[0]}, so its output would be random. "
                "Choose a model that was trained and saved with that layer."
            )
        if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ShadowsError(
                f"hf:{model}: has no tokenizer that can align words with subwords. Save a fast "
                "tokenizer (tokenizer.json) beside the weights, with save_pretrained."
            )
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


def _model_class(library: Any, config: Any, auto_class: str) -> Any:
    """A model without a head is loaded as the class that saved it, which `AutoModel` may not be.

    That would give T5's lone encoder a decoder, and take DPR's passage encoder for its other one.
    """
    for name in config.architectures or [] if auto_class == "AutoModel" else []:
        saved_as = getattr(library, name, None) if not re.search("For[A-Z]|Head", name) else None
        if getattr(saved_as, "config_class", None) is type(config):
            return saved_as
    return getattr(library, auto_class)


def _text_encoder(network: Any) -> Any:
    """The part that reads text: beside CLIP's image encoder, or before T5's decoder."""
    if hasattr(network, "text_model"):
        return network.text_model
    return network.get_encoder() if network.config.is_encoder_decoder else network


def _max_length(network: Any, tokenizer: Any) -> int:
    limits = [tokenizer.model_max_length] if tokenizer.model_max_length < 1e9 else []
    if (positions := getattr(network.config, "max_position_embeddings", None) or 0) > 0:
        # RoBERTa and its kin count positions on from the padding token's id.
        base = getattr(network, "base_model", network)
        skipped = getattr(getattr(base, "embeddings", None), "padding_idx", None)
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
