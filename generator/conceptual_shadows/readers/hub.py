"""Hugging Face models: a local folder, or a download of just the files that are needed."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from conceptual_shadows.errors import ShadowsError, import_extra
from conceptual_shadows.progress import step
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import content_hash, digest, write_error

DESCRIPTION_FILES = ("*.json", "vocab.txt", "merges.txt", "*.model")  # settings and tokenizer
MODEL_FILES = (*DESCRIPTION_FILES, "model*.safetensors")
NEVER_FETCHED = ("*.bin", "*.pt", "*.pth", "*.ckpt", "*.pkl", "*.py")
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
    return _cached(name, patterns) or _download(name, patterns)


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


def _cached(name: str, patterns: Sequence[str]) -> Path | None:
    """The model's folder in Hugging Face's cache, if it is known to have all matching files."""
    hub = import_extra("huggingface_hub", "hf")
    errors = import_extra("huggingface_hub.errors", "hf")  # the package loads its parts lazily
    with suppress(OSError, ValueError, errors.CachedRepoTreeNotFoundError):
        hub.get_cached_repo_tree(name)  # without the list of files, any part passes for the whole
        return _snapshot(name, patterns, offline=True)
    return None


def _download(name: str, patterns: Sequence[str]) -> Path:
    import huggingface_hub as hub

    try:
        hub.model_info(name, timeout=30)  # offline, a snapshot may be a partial copy
        with step(f"Fetching {name}"), hub.utils.disable_progress_bars():
            return _snapshot(name, patterns, offline=False)
    except Exception as error:  # the client passes on its HTTP library's errors, which vary
        with suppress(OSError, ValueError):  # a copy that another program fetched, file by file
            snapshot = _snapshot(name, patterns, offline=True)
            if all(
                any(snapshot.glob(p))
                for p in patterns
                if p.endswith(".safetensors") and "/" not in p
            ):
                return snapshot
        raise _explain(name, error) from error


def _snapshot(name: str, patterns: Sequence[str], offline: bool) -> Path:
    from huggingface_hub import snapshot_download

    folders = [] if any("/" in pattern for pattern in patterns) else ["*/*"]
    wanted, never = list(patterns), [*folders, *NEVER_FETCHED]
    return Path(
        snapshot_download(
            name, allow_patterns=wanted, ignore_patterns=never, local_files_only=offline
        )
    )


def _explain(name: str, error: Exception) -> ShadowsError:
    from huggingface_hub import constants, errors

    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    status = getattr(response, "status_code", 0)
    if isinstance(error, errors.GatedRepoError):
        return ShadowsError(
            f"hf:{name}: this model is gated. Accept its terms on its Hugging Face page, then "
            "run: hf auth login"
        )
    if isinstance(error, errors.HFValidationError) or status in (401, 403, 404):
        return ShadowsError(
            f"hf:{name}: no such folder, and Hugging Face serves no model of that name. Check "
            "the spelling (OWNER/MODEL). For a private model, run: hf auth login"
        )
    if status == 429:
        return ShadowsError(
            f"hf:{name}: Hugging Face has had too many requests from here (HTTP 429). Try again "
            "in a few minutes, or raise your rate limit by logging in: hf auth login"
        )
    if status >= 500:
        return ShadowsError(f"hf:{name}: Hugging Face failed (HTTP {status}). Try again later.")
    if isinstance(error, OSError) and error.errno:
        return write_error(Path(constants.HF_HUB_CACHE), error)
    return ShadowsError(
        f"hf:{name}: is not in the cache, and Hugging Face cannot be reached "
        f"({type(error).__name__}). Go online and unset HF_HUB_OFFLINE, or run `hf download {name} "
        "--local-dir FOLDER` elsewhere, copy the folder here and use hf:FOLDER."
    )
