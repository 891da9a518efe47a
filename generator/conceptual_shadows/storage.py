"""The cache folder, content hashes, and writes that either finish or leave no trace."""

import glob
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import xxhash

from conceptual_shadows.errors import ShadowsError

LARGE_BYTES = 1 << 25
SETTLED_SECONDS = 3
_HIDDEN = re.compile(r"(^|/)(\.|__pycache__/)")


def cache_folder(name: str) -> Path:
    """A folder in the user's cache. It may not exist yet."""
    root = os.environ.get("SHADOWS_CACHE") or platformdirs.user_cache_dir("conceptual-shadows")
    return Path(root).expanduser().absolute() / name


def digest(*parts: str | bytes | memoryview) -> str:
    hasher = xxhash.xxh3_128()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hasher.update(xxhash.xxh3_128_digest(data))
    return hasher.hexdigest()


def files_in(folder: Path) -> list[str]:
    """Its files and links at any depth, as sorted POSIX paths. Quicker than `rglob`."""
    found, waiting = [], [""]
    while waiting:
        inner = waiting.pop()
        with suppress(OSError), os.scandir(f"{folder}/{inner}") as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{inner}{entry.name}/")
                else:
                    found.append(inner + entry.name)
    return sorted(found, key=lambda name: name.split("/"))


def content_hash(path: Path) -> str:
    """The hash of a file, or of every file in a folder."""
    if path.is_dir():
        files = ((name, path / name) for name in files_in(path) if not _HIDDEN.search(name))
        return digest(*(f"{name}:{content_hash(file)}" for name, file in files if file.is_file()))
    try:
        return _large_file_hash(path) if path.stat().st_size > LARGE_BYTES else _file_hash(path)
    except OSError as error:
        raise ShadowsError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error


def _file_hash(path: Path) -> str:
    hasher = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            hasher.update(block)
    return hasher.hexdigest()


def _large_file_hash(path: Path) -> str:
    """Remembered by the file's change time, which, unlike its date, no program can set back."""
    status = path.stat()
    identity = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    note = cache_folder("hashes") / digest(repr(identity))
    with suppress(OSError, ValueError):
        found, check = note.read_text().split()
        if check == digest(found):
            return found
    # A file changed just now could change again within the clock's tick. Windows has no such time.
    settled = os.name == "posix" and time.time() - status.st_ctime > SETTLED_SECONDS
    found = _file_hash(path)
    if settled:
        with suppress(ShadowsError), staged(note) as draft:
            draft.write_text(f"{found} {digest(found)}")
    return found


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path beside `target` to write a file or folder to; rename it on success."""
    draft = _draft_for(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise write_error(target, error) from error
    finally:
        remove(draft)


@contextmanager
def workspace(target: Path) -> Iterator[Path]:
    """A scratch folder beside `target`, for one writer at a time. It clears what a kill left."""
    from filelock import FileLock

    lock, scratch = target.with_name(f".{target.name}.lock"), _draft_for(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            try:
                for abandoned in target.parent.glob(f".{glob.escape(target.name)}.????????.part"):
                    remove(abandoned)
                scratch.mkdir(0o700)
                yield scratch
            finally:
                remove(scratch)
                with suppress(OSError):  # Windows deletes it on release
                    lock.unlink()
    except OSError as error:
        raise write_error(target, error) from error


@contextmanager
def staged_together(files: Sequence[Path]) -> Iterator[list[Path]]:
    """Like `staged`, for a file and its companions: it never stands beside another writer's."""
    main, *companions = files
    with workspace(main) as scratch:
        yield (drafts := [scratch / file.name for file in files])
        earlier = [scratch / f"{file.name}.old" for file in companions]
        try:
            _move([*companions, *drafts], [*earlier, *files])
        except BaseException:  # undo it, or finish it
            _move(earlier if drafts[0].exists() else drafts[1:], companions)
            raise


def _draft_for(target: Path) -> Path:
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")


def _move(sources: Iterable[Path], targets: Iterable[Path]) -> None:
    for source, target in zip(sources, targets, strict=True):
        with suppress(FileNotFoundError):
            source.replace(target)


def write_error(target: Path, error: OSError) -> ShadowsError:
    return ShadowsError(
        f"{target}: cannot be written ({error.strerror or error}). Free some space or choose a "
        "writable folder; SHADOWS_CACHE moves the cache."
    )


def remove(path: Path) -> None:
    """Delete a file or folder that we wrote, if it is there."""
    if os.path.isdir(path):  # noqa: PTH112 (a name that is too long is just no folder)
        shutil.rmtree(path, ignore_errors=True)
    elif os.path.lexists(path):
        path.unlink()
