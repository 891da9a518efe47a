"""Headers say how much follows. That is checked before any memory is set aside for it."""

import re
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.files import on_disk, unpacked_size
from conceptual_shadows.readers.vectors.rows import BLOCK_BYTES, Rows, check_limits

HEADER = re.compile(rb"[ \t]*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*\n")  # word2vec's: words, width


def promised_rows(path: Path, count: int, dimensions: int, bytes_per_value: int) -> Rows:
    check_limits(path, count, dimensions)
    needed, size = count * dimensions * bytes_per_value, unpacked_size(path)
    # A small promise is tested by reading, which gives the exact count.
    if size is not None and needed > max(size, BLOCK_BYTES):
        raise ShadowsError(
            f"{path}: {count:,} words promised, of {dimensions:,} dimensions, which "
            f"{on_disk(path)[0].stat().st_size:,} bytes cannot hold. The file is cut short: "
            "download it again, or correct the header."
        )
    return Rows(path, dimensions, count)
