"""Where models and corpora are: what the user has installed, or else one download, cached."""

import errno
import hashlib
import importlib.util
import io
import os
import re
import shutil
import tarfile
import time
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say, step
from conceptual_shadows.storage import cache_folder, staged, workspace

CHANNEL = "conda-forge"
RETRIES = 2
STALL_SECONDS = 20  # without a single byte of an archive
INDEX_SECONDS = 120  # for all of the channel's index
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)
PROXY_CONSENT = "NLTK_ALLOW_PROXIED_URLOPEN"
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


def _find_pipeline(spec: str) -> Path | None:
    """The folder that holds a spaCy pipeline's `config.cfg`, if it is on this machine."""
    places = [Path(spec)]
    if spec.isidentifier():
        package = importlib.util.find_spec(spec)
        places += [Path(p) for p in (package and package.submodule_search_locations) or []]
        places.append(cache_folder("pipelines") / spec)
    for place in filter(os.path.isdir, places):
        for config in [place / "config.cfg", *sorted(place.glob("*/config.cfg"))]:
            if config.is_file() and config.with_name("meta.json").is_file():
                return config.parent
    return None


def pipeline_folder(spec: str) -> Path:
    """The folder of a spaCy pipeline. An official one that is missing is downloaded."""
    if folder := _find_pipeline(spec):
        return folder
    if os.path.isdir(spec) and not PIPELINE_NAME.fullmatch(spec):  # noqa: PTH112
        raise ShadowsError(
            f"{spec}: this folder is neither a spaCy pipeline (config.cfg and meta.json) nor a "
            "Hugging Face model (config.json). Name such a folder, or a file of vectors itself."
        )
    if not PIPELINE_NAME.fullmatch(spec):
        raise ShadowsError(
            f"{spec}: no such file, spaCy pipeline folder or installed pipeline. Check the path "
            "or the name (pipelines are named like en_core_web_lg)."
        )
    from rattler.package_streaming import extract

    target = cache_folder("pipelines") / spec
    with _workspace(target.parent) as scratch:
        if not _find_pipeline(spec):  # another process may have fetched it while we waited
            by_hand = f"install it yourself: python -m spacy download {spec}"
            archive = _from_conda(f"spacy-model-{spec}", PIPELINE_VERSIONS, scratch, by_hand)
            with step(f"Unpacking {spec}"):
                extract(archive, scratch / "package")
            shutil.rmtree(target, ignore_errors=True)
            next(scratch.glob(f"package/site-packages/{spec}/*/config.cfg")).parent.rename(target)
    return target


def corpus_folder(name: str) -> Path:
    """One of `CORPORA` in our cache, where it can be found without importing NLTK."""
    target = cache_folder("corpora") / name
    if not target.is_dir():
        with _workspace(target.parent) as scratch:
            if not target.is_dir():  # another process may have fetched it while we waited
                if source := _installed_corpus(name) or _zip_from_nltk(name, scratch):
                    _unpack(source, scratch / "unpacked", name).rename(target)
                else:
                    _corpora_from_conda(name, scratch)
    return target


def _installed_corpus(name: str) -> Path | None:
    """Its folder or zip file, wherever NLTK looks for data."""
    import nltk

    roots = [Path(str(root), "corpora").expanduser() for root in nltk.data.path]
    places = [root / file for root in roots for file in (name, f"{name}.zip")]
    return next(filter(os.path.exists, places), None)


def _unpack(source: Path, into: Path, name: str) -> Path:
    if source.is_dir():
        for file in filter(Path.is_file, source.rglob("*")):  # without read-only permissions
            with staged(into / name / file.relative_to(source)) as draft:
                shutil.copyfile(file, draft)
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as zipped:
            zipped.extractall(into)
    if not (into / name).is_dir():
        raise ShadowsError(f"{source}: is empty or damaged. Delete it, and it is fetched again.")
    return into / name


def _zip_from_nltk(name: str, scratch: Path) -> Path | None:
    if os.environ.get("SHADOWS_SOURCE") == "conda-forge":
        return None
    from urllib.request import getproxies

    import nltk

    try:
        with step(f"Downloading {name} from NLTK"):
            quietly = {"quiet": True, "raise_on_error": True, "print_error_to": io.StringIO()}
            nltk.download(name, download_dir=str(scratch), **quietly)
        return scratch / "corpora" / f"{name}.zip"
    except Exception as error:  # a web page in place of the index ends in a parser's error
        proxied = "https" in getproxies() or PROXY_CONSENT in str(error)
        if proxied and not os.environ.get(PROXY_CONSENT):
            say(
                "NLTK refuses to download through a proxy unless it is told to. If you trust "
                f"yours, stop now, set {PROXY_CONSENT}=1 and run the command again."
            )
        else:
            say(f"NLTK could not download {name} ({type(error).__name__}: {error!s:.200}).")
        say("Falling back to conda-forge's archive of all NLTK's data (496 MB).")
        return None


def _corpora_from_conda(wanted: str, scratch: Path) -> None:
    """Take all our corpora out of the one large archive, so that it is fetched only once."""
    by_hand = f"install the corpus yourself: python -m nltk.downloader {wanted}"
    archive = _from_conda("nltk_data", NLTK_DATA_VERSION, scratch, by_hand)
    missing = [name for name in CORPORA if not (cache_folder("corpora") / name).is_dir()]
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
                    draft.touch(mode=0o600)
                    draft.write_bytes(data.read())
    for name in missing:
        (scratch / "corpora" / name).rename(cache_folder("corpora") / name)


def _from_conda(package: str, versions: str, folder: Path, by_hand: str) -> Path:
    """Save the newest archive that matches in `folder`. `by_hand` tells how to do without."""
    import asyncio
    from multiprocessing.pool import ThreadPool

    try:
        with ThreadPool(1) as thread:  # a notebook's own thread already runs an event loop
            return thread.apply(asyncio.run, [_fetch(package, versions, folder, by_hand)])
    except ShadowsError:
        raise
    except Exception as error:  # rattler's errors share no narrower base
        if isinstance(error, OSError) and error.errno in DISK_ERRORS:
            raise
        cause = (
            "it has had too many requests from here (HTTP 429). In a few minutes"
            if "429 Too Many" in str(error)
            else f"the connection failed, stalled or was cut off ({type(error).__name__}). "
            "When online"
        )
        raise ShadowsError(
            f"Could not download {package} from {CHANNEL}: {cause}, `shadows fetch` gets all that "
            f"a build needs. Or {by_hand}"
        ) from error


async def _fetch(package: str, versions: str, folder: Path, by_hand: str) -> Path:
    import asyncio

    from rattler import Client, Gateway
    from rattler.networking import RetryMiddleware

    # The client's own timeout is for a whole request, and would cut off a slow, healthy download.
    client = Client([RetryMiddleware(RETRIES)])
    async with asyncio.timeout(INDEX_SECONDS):
        # These packages hold data only, so the linux-64 build serves every platform.
        found = await Gateway(cache_dir=cache_folder("index"), client=client).query(
            [CHANNEL], ["noarch", "linux-64"], [f"{package} {versions}"], recursive=False
        )
    records = [record for subdir in found for record in subdir]
    if not records:
        raise ShadowsError(f"{CHANNEL} has no {package} {versions}. Check the name, or {by_hand}")
    record = max(records, key=lambda r: (r.version, r.build_number))
    archive = folder / record.file_name
    title = f"Downloading {package} {record.version} ({(record.size or 0) / 1e6:.0f} MB)"
    for retries_left in range(RETRIES, -1, -1):
        try:
            with step(title, record.size) as advance:
                await _save(client, record.url, archive, advance)
            break
        except OSError as error:  # the middleware does not retry once an answer has begun
            if not retries_left or error.errno in DISK_ERRORS:
                raise
    with archive.open("rb") as file:
        if hashlib.file_digest(file, "sha256").digest() != record.sha256:
            raise ShadowsError(
                f"The download of {package} has the wrong checksum, so it was cut off or altered. "
                "Nothing was kept: run the command again."
            )
    return archive


async def _save(client: Any, url: str, archive: Path, advance: Callable[[float], None]) -> None:
    """Raises `TimeoutError` once the file stops growing."""
    import asyncio

    from rattler.package_streaming import download_to_writer

    with archive.open("wb") as file:
        download = asyncio.ensure_future(download_to_writer(client, url, file))
        size, grew = 0, time.monotonic()
        while not (await asyncio.wait([download], timeout=0.1))[0]:
            if more := file.tell() - size:
                size, grew = size + more, time.monotonic()
                advance(more)
            elif time.monotonic() - grew > STALL_SECONDS:
                download.cancel()
                raise TimeoutError
        download.result()


def _workspace(folder: Path) -> AbstractContextManager[Path]:
    """So that a download into `folder` happens once."""
    with suppress(OSError):  # the workspace says why
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return workspace(folder / "download")
