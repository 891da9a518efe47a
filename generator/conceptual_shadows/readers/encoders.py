"""Sentence encoders, run by sentence-transformers. Neither a model's code nor a pickle is run."""

import os
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.errors import ShadowsError, import_extra, require_extra
from conceptual_shadows.progress import say, step
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.files import DAMAGE, SURPRISES
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import cache_folder, content_hash, digest, staged

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FILES = (*hub.MODEL_FILES, "[0-9]*_*/model.safetensors")  # later modules have folders
PART = 2048  # texts that are saved together; an interruption loses no more
QUIETLY = 50  # so few texts need no progress bar
BATCH_TOKENS = 2048


def identify(model: str) -> Provenance:
    require_extra("sentence_transformers", "texts")
    found = hub.identify(model, "embeddings", FILES)
    return replace(found, hash=content_hash(Path(model))) if Path(model).is_dir() else found


@dataclass(frozen=True)
class Encoded:
    vectors: np.ndarray
    cut: np.ndarray  # whether each text was longer than the model reads


@dataclass(frozen=True)
class Encoder:
    """The model loads only when a text is not in the cache. A prompt of None is the model's own."""

    model: str
    version: str  # of the model's files and of the libraries
    prompt: str | None = None
    query_prompt: str | None = None

    @property
    def name(self) -> str:
        return hub.model_name(self.model)

    def encode(self, texts: Sequence[str], query: bool = False) -> Encoded:
        """Texts that differ from each other. What is new joins the cache as it is done."""
        prompts = repr((query, self.prompt, query and self.query_prompt))
        folder = cache_folder("stages") / f"encoded-{digest(self.version, prompts)}"
        keys = np.array([digest(text) for text in texts], "S32")
        waiting = dict(zip(keys.tolist(), range(len(keys)), strict=True))
        found: list[np.ndarray] = []

        def keep(rows: Sequence[int] | np.ndarray, *arrays: np.ndarray) -> None:
            found[:] = found or [np.empty((len(keys), *a.shape[1:]), a.dtype) for a in arrays]
            for whole, part in zip(found, arrays, strict=True):
                whole[rows] = part

        for file in folder.glob("*.npz"):
            with suppress(OSError, *DAMAGE, *SURPRISES), np.load(file) as part:
                held = part["keys"].tolist()
                if at := [place for place, key in enumerate(held) if key in waiting]:
                    vectors, cut = part["vectors"][at], part["cut"][at]
                    keep([waiting.pop(held[place]) for place in at], vectors, cut)
        has_room = True
        for rows in self._parts(texts, list(waiting.values())):
            new = self.run([texts[row] for row in rows], query)
            keep(rows, new.vectors, new.cut)
            try:
                with staged(folder / f"{uuid.uuid4().hex}.npz") as draft, draft.open("wb") as out:
                    np.savez(out, keys=keys[rows], vectors=new.vectors, cut=new.cut)
            except ShadowsError as error:
                if has_room:
                    say(f"Not cached: {error}")
                has_room = False
        with suppress(OSError):
            os.utime(folder)  # or the cache would drop what is in use, and dearest to make again
        return Encoded(*found)

    def run(self, texts: Sequence[str], query: bool = False) -> Encoded:
        """Without the cache. Batches hold texts of one length, so that nothing is padded."""
        model, prompt = self._loaded, self._prompt(query)
        lengths, limit = self._lengths([prompt + text for text in texts]), model.max_seq_length
        limit = limit or np.inf
        encode = model.encode_query if query else model.encode_document
        order, blocks, start = np.argsort(-lengths, kind="stable"), [], 0
        while start < len(order):
            size = max(1, int(BATCH_TOKENS // min(max(lengths[order[start]], 1), limit)))
            batch = [texts[row] for row in order[start : start + size]]
            blocks.append(encode(batch, prompt=prompt, batch_size=size, show_progress_bar=False))
            start += size
        vectors = np.concatenate(blocks, dtype=np.float32)[np.argsort(order)]
        if not np.isfinite(vectors).all():
            raise ShadowsError(f"hf:{self.model}: gives values that are not finite. Use another.")
        return Encoded(vectors, lengths > limit)

    def _parts(self, texts: Sequence[str], rows: list[int]) -> Iterator[list[int]]:
        """Of similar length, and smaller where texts are long."""
        if len(texts) <= QUIETLY or not rows:
            yield from filter(None, [rows])
            return
        if len(rows) < len(texts):
            say(f"{len(texts) - len(rows):,} texts were encoded before, and {len(rows):,} are new.")
        rows, start = sorted(rows, key=lambda row: -len(texts[row])), 0
        with step(f"Encoding {len(rows):,} texts with {self.name}", len(rows)) as advance:
            while start < len(rows):
                size = int(np.clip(PART * 100 // max(len(texts[rows[start]]), 1), 128, PART))
                yield (part := rows[start : start + size])
                advance(len(part))
                start += size
                passed_a_tenth = 10 * start // len(rows) > 10 * (start - size) // len(rows)
                if passed_a_tenth and start < len(rows) and not sys.stderr.isatty():
                    say(f"{start:,} of {len(rows):,} are done.")

    def _prompt(self, query: bool) -> str:
        given = self.query_prompt if query and self.query_prompt is not None else self.prompt
        if given is not None:
            return given
        names = ["query"] if query else ["document", "passage", "corpus"]
        own = map(self._loaded.prompts.get, [*names, self._loaded.default_prompt_name])
        return next(filter(None, own), "")

    def _lengths(self, texts: list[str]) -> np.ndarray:
        tokenizer = self._loaded.tokenizer
        if not callable(tokenizer):  # a static model reads texts of any length
            return np.ones(len(texts), int)
        return np.array(list(map(len, tokenizer(texts, verbose=False)["input_ids"])))

    @cached_property
    def _loaded(self) -> Any:
        folder = hub.model_folder(self.model, FILES)
        for pickled in folder.glob("[0-9]*_*/pytorch_model.bin"):
            hub.require_safetensors(self.model, pickled.parent)
        if not any(folder.glob("[0-9]*_*/model.safetensors")):
            hub.require_safetensors(self.model, folder)
        library = import_extra("sentence_transformers", "texts")
        import_extra("transformers", "texts").logging.disable_progress_bar()
        try:
            return library.SentenceTransformer(
                str(folder),
                trust_remote_code=False,
                local_files_only=True,
                model_kwargs={"use_safetensors": True},
            )
        except Exception as error:  # each kind of module fails in its own way
            own_code = "trust_remote_code" in str(error)
            cause = "it needs its own code, which is never run" if own_code else str(error)
            raise ShadowsError(
                f"hf:{self.model}: cannot be loaded as an encoder ({cause:.200}). Choose another "
                "model, or encode the texts yourself and save the vectors as a column."
            ) from error
