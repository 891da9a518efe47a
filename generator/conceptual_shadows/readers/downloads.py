"""Where models and corpora are: what the user has installed, or else one download, cached."""

import importlib.util
import os
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import step
from conceptual_shadows.storage import cache_folder, staged, write_error

PIPELINE_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
PIPELINE_VERSIONS = "3.8.*"
NLTK_DATA_VERSION = "==2022.05.27"
CORPORA = (
    "wordnet",
    "brown",
    "treebank",
    "sentence_polarity",
    "product_reviews_1",
    "product_reviews_2",
)


def find_pipeline(spec: str) -> Path | None:
    """The folder that holds a spaCy pipeline's `config.cfg`, if it is on this machine."""
    places = [Path(spec)]
    if spec.isidentifier():
        package = importlib.util.find_spec(spec)
        places += [Path(p) for p in (package and package.submodule_search_locations) or []]
        places.append(cache_folder("pipelines") / spec)
    for place in filter(Path.is_dir, places):
        for config in [place / "config.cfg", *sorted(place.glob("*/config.cfg"))]:
            if config.is_file() and config.with_name("meta.json").is_file():
                return config.parent
    return None


def pipeline_folder(spec: str) -> Path:
    """Like `find_pipeline`, but an official pipeline that is missing is downloaded."""
    if folder := find_pipeline(spec):
        return folder
    if not PIPELINE_NAME.fullmatch(spec):
        raise ShadowsError(
            f"{spec}: no such file, spaCy pipeline folder or installed pipeline. Check the path "
            "or the name (pipelines are named like en_core_web_lg)."
        )
    from rattler.package_streaming import extract

    from conceptual_shadows.readers import conda

    target = cache_folder("pipelines") / spec
    with _workspace(target.parent) as scratch:
        if not find_pipeline(spec):  # another process may have fetched it while we waited
            by_hand = f"install it yourself: python -m spacy download {spec}"
            archive = conda.download(f"spacy-model-{spec}", PIPELINE_VERSIONS, scratch, by_hand)
            with step(f"Unpacking {spec}"):
                extract(archive, scratch / "package")
            shutil.rmtree(target, ignore_errors=True)
            next(scratch.glob(f"package/site-packages/{spec}/*/config.cfg")).parent.rename(target)
    return target


def find_corpus(name: str) -> Path | None:
    """An unpacked NLTK corpus in NLTK's usual places or in our cache."""
    places = [folder / name for folder in _nltk_folders()] + [cache_folder("corpora") / name]
    return next(filter(Path.is_dir, places), None)


def corpus_folder(name: str) -> Path:
    """The folder of one of `CORPORA`, downloaded if it is missing."""
    if folder := find_corpus(name):
        return folder
    target = cache_folder("corpora") / name
    with _workspace(target.parent) as scratch:
        if not find_corpus(name):
            if archive := _installed_zip(name) or _zip_from_nltk(name, scratch):
                with zipfile.ZipFile(archive) as zipped:
                    zipped.extractall(scratch / "unzipped")
                (scratch / "unzipped" / name).rename(target)
            else:
                _corpora_from_conda(name, scratch)
    return target


def _nltk_folders() -> list[Path]:
    """NLTK's own search path, without the seconds that importing NLTK takes."""
    roots = [Path(p) for p in os.environ.get("NLTK_DATA", "").split(os.pathsep) if p]
    bases = ["~", os.environ.get("APPDATA", "~"), sys.prefix, f"{sys.prefix}/share"]
    bases += [f"{sys.prefix}/lib", "/usr/share", "/usr/local/share"]
    roots += [Path(base).expanduser() / "nltk_data" for base in bases]
    return [root / "corpora" for root in roots]


def _installed_zip(name: str) -> Path | None:
    return next(filter(Path.is_file, (f / f"{name}.zip" for f in _nltk_folders())), None)


def _zip_from_nltk(name: str, scratch: Path) -> Path | None:
    if os.environ.get("SHADOWS_SOURCE") == "conda-forge":
        return None
    import nltk

    with step(f"Downloading {name} from NLTK"):
        checked = nltk.download(name, download_dir=str(scratch), quiet=True)
    return scratch / "corpora" / f"{name}.zip" if checked else None


def _corpora_from_conda(wanted: str, scratch: Path) -> None:
    """Take all our corpora out of the one large archive, so that it is fetched only once."""
    from conceptual_shadows.readers import conda

    by_hand = f"install the corpus yourself: python -m nltk.downloader {wanted}"
    archive = conda.download("nltk_data", NLTK_DATA_VERSION, scratch, by_hand)
    missing = [name for name in CORPORA if not find_corpus(name)]
    ours = re.compile(rf".*/corpora/((?:{'|'.join(missing)})(?:/[\w-][\w.() -]*)+)")
    with (
        archive.open("rb") as file,
        tarfile.open(fileobj=file, mode="r:*") as tar,
        step("Unpacking the corpora", archive.stat().st_size) as advance,
    ):
        position = 0
        for member in tar:
            advance(file.tell() - position)
            position = file.tell()
            match = ours.fullmatch(member.name)
            if match and member.isfile() and (data := tar.extractfile(member)):
                with staged(scratch / "corpora" / match[1]) as draft:
                    draft.touch(mode=0o600)  # NLTK refuses group-writable files
                    draft.write_bytes(data.read())
    for name in missing:
        (scratch / "corpora" / name).rename(cache_folder("corpora") / name)


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`, under a lock, so that a download happens once."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(folder / ".lock"):
            for abandoned in folder.glob(".download-*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
                yield Path(scratch)
    except OSError as error:
        raise write_error(folder, error) from error
