"""Hugging Face models: a local folder, or a download of just the files that are needed."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from conceptual_shadows.errors import ShadowsError, import_extra
from conceptual_shadows.progress import step
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import cache_folder, content_hash, digest, staged, write_error

DESCRIPTION_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")  # settings and tokenizer
MODEL_FILES = (*DESCRIPTION_FILES, "model*.safetensors")
NEVER_FETCHED = ("*/*", "*.bin", "*.pt", "*.pth", "*.ckpt", "*.pkl", "*.py")
MODEL_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def model_folder(model: str | Path, patterns: Sequence[str] = MODEL_FILES) -> Path:
    """The folder with those of a model's files that match. Pickles and code are never fetched."""
    if os.path.isdir(model):  # noqa: PTH112 (a name that is too long is just no folder)
        return Path(model)
    name = str(model)
    if not MODEL_NAME.fullmatch(name):
        raise ShadowsError(
            f"hf:{name}: no such folder, and not a model's name. Give the folder that holds "
            "config.json, or a name such as hf:openai-community/gpt2."
        )
    return cached_folder(name, patterns) or _download(name, patterns)


def identify(
    model: str | Path, role: str = "embeddings", patterns: Sequence[str] = MODEL_FILES
) -> Provenance:
    """A hub model is known by its commit, and a local one by its files' content."""
    folder = model_folder(model, patterns)
    if folder != Path(model):
        return Provenance(role, str(model), folder.name[:12], digest(folder.name))
    files = sorted(f for f in folder.iterdir() if any(fnmatch(f.name, p) for p in patterns))
    return Provenance(role, model_name(model), None, digest(*map(content_hash, files)))


def model_name(model: str | Path) -> str:
    """What a report calls the model: never a local path."""
    return Path(model).resolve().name if Path(model).is_dir() else str(model)


def require_safetensors(model: str | Path, folder: Path) -> None:
    if not any(folder.glob("*.safetensors")):
        raise ShadowsError(
            f"hf:{model}: has no safetensors weights, and pickled ones are not opened, as they can "
            "run code. If you trust the model, convert it and use hf:converted: "
            f"AutoModel.from_pretrained({str(model)!r}).save_pretrained('converted'), and the "
            "same with AutoTokenizer."
        )


def _receipt(snapshot: Path, patterns: Sequence[str]) -> Path:
    """Lists the files that matched, since only the hub knows whether a snapshot lacks any."""
    return cache_folder("hub") / digest(str(snapshot.resolve()), *sorted(patterns))


def cached_folder(name: str, patterns: Sequence[str]) -> Path | None:
    """The model's folder in Hugging Face's cache, if it is known to have all matching files."""
    cache = Path(import_extra("huggingface_hub.constants", "hf").HF_HUB_CACHE)
    repository = cache / f"models--{name.replace('/', '--')}"
    with suppress(OSError, ValueError):
        snapshot = repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
        receipt = _receipt(snapshot, patterns)
        files = receipt.read_text(encoding="utf-8").splitlines() if receipt.exists() else patterns
        if files and all((snapshot / file).is_file() for file in files):
            return snapshot
    return None


def _download(name: str, patterns: Sequence[str]) -> Path:
    hub = import_extra("huggingface_hub", "hf")
    utils = import_extra("huggingface_hub.utils", "hf")
    fetch = partial(
        hub.snapshot_download,
        name,
        allow_patterns=list(patterns),
        ignore_patterns=list(NEVER_FETCHED),
    )
    try:
        hub.model_info(name, timeout=30)  # offline, `fetch` may pass off a partial copy as whole
        with step(f"Fetching {name}"), utils.disable_progress_bars():
            snapshot = Path(fetch())
    except Exception as error:  # the client passes on its HTTP library's errors, which vary
        with suppress(OSError, ValueError):
            snapshot = Path(fetch(local_files_only=True))
            if all(any(snapshot.glob(p)) for p in patterns if p.endswith(".safetensors")):
                return snapshot
        raise _explain(name, error) from error
    files = [f.name for f in snapshot.glob("*") if any(fnmatch(f.name, p) for p in patterns)]
    with suppress(ShadowsError), staged(_receipt(snapshot, patterns)) as draft:
        draft.write_text("\n".join(files), encoding="utf-8")
    return snapshot


def _explain(name: str, error: Exception) -> ShadowsError:
    from huggingface_hub import constants, errors

    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if isinstance(error, errors.GatedRepoError):
        return ShadowsError(
            f"hf:{name}: this model is gated. Accept its terms on its Hugging Face page, then "
            "run: hf auth login"
        )
    if isinstance(error, errors.HFValidationError) or (
        response is not None and response.status_code in (401, 403, 404)
    ):
        return ShadowsError(
            f"hf:{name}: no such folder, and Hugging Face serves no model of that name. Check "
            "the spelling (OWNER/MODEL). For a private model, run: hf auth login"
        )
    if isinstance(error, OSError) and error.errno:
        return write_error(Path(constants.HF_HUB_CACHE), error)
    return ShadowsError(
        f"hf:{name}: is not in the cache, and Hugging Face cannot be reached "
        f"({type(error).__name__}). Go online and unset HF_HUB_OFFLINE, or run `hf download {name} "
        "--local-dir FOLDER` elsewhere, copy the folder here and use hf:FOLDER."
    )
