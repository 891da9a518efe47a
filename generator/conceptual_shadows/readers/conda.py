"""Checked downloads of conda-forge's data packages."""

import asyncio
import errno
import hashlib
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import BinaryIO

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import step
from conceptual_shadows.storage import cache_folder

CHANNEL = "conda-forge"
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


def download(package: str, versions: str, folder: Path, by_hand: str) -> Path:
    """Save the newest archive that matches in `folder`. `by_hand` tells how to do without."""
    try:
        with ThreadPool(1) as thread:  # a notebook's own thread already runs an event loop
            return thread.apply(asyncio.run, [_download(package, versions, folder, by_hand)])
    except ShadowsError:
        raise
    except Exception as error:  # rattler's errors share no narrower base
        if isinstance(error, OSError) and error.errno in DISK_ERRORS:
            raise
        raise ShadowsError(
            f"Could not download {package} from {CHANNEL}: the connection failed or was cut off "
            f"({type(error).__name__}). When online, `shadows fetch` gets all that a build needs. "
            f"Or {by_hand}"
        ) from error


async def _download(package: str, versions: str, folder: Path, by_hand: str) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    # These packages hold data only, so the linux-64 build serves every platform.
    found = await Gateway(cache_dir=cache_folder("index")).query(
        [CHANNEL], ["noarch", "linux-64"], [f"{package} {versions}"], recursive=False
    )
    records = [record for subdir in found for record in subdir]
    if not records:
        raise ShadowsError(f"{CHANNEL} has no {package} {versions}. Check the name, or {by_hand}")
    record = max(records, key=lambda r: (r.version, r.build_number))
    archive = folder / record.file_name
    title = f"Downloading {package} {record.version} ({(record.size or 0) / 1e6:.0f} MB)"
    with archive.open("wb") as file, step(title, record.size) as advance:
        writer = _HashingWriter(file, advance)
        await download_to_writer(Client(), record.url, writer)
    if writer.hasher.digest() != record.sha256:
        raise ShadowsError(
            f"The download of {package} has the wrong checksum, so it was cut off or altered. "
            "Nothing was kept: run the command again."
        )
    return archive


class _HashingWriter:
    def __init__(self, file: BinaryIO, advance: Callable[[float], None]) -> None:
        self.file, self.advance, self.hasher = file, advance, hashlib.sha256()

    def write(self, data: bytes) -> int:
        self.hasher.update(data)
        self.advance(len(data))
        return self.file.write(data)
