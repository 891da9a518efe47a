"""Reading a saved layout."""

import json
from pathlib import Path

import numpy as np

from conceptual_shadows.core.embeddings import MAX_DIMENSIONS
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.errors import ShadowsError

LAYOUT_FORMAT = 1
MAX_BYTES = 1 << 28
REMEDY = "Use the layout.json that a report's Layout page offers, or its results.json."


def load_layout(path: str | Path) -> Layout:
    """The layout in a report's `layout.json` or `results.json`."""
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError("too large")
        stored = json.loads(file.read_bytes())
        if stored.get("format", LAYOUT_FORMAT) > LAYOUT_FORMAT:
            raise ShadowsError(f"{file} was saved by a newer version. Upgrade this one.")
        stored = stored.get("layout") or stored
        (rows, columns), cells = stored["shape"], np.array(stored["cells"])
        if not (type(rows) is type(columns) is int and cells.dtype.kind == "i"):
            raise ValueError("not whole numbers")
        places = np.ravel_multi_index(tuple(cells.reshape(len(cells), 2).T), (rows, columns))
    except OSError as error:
        raise ShadowsError(f"{file}: cannot be read ({error.strerror}). Check the path.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ShadowsError(f"{file}: not a saved layout. {REMEDY}") from error
    if len(np.unique(places)) < len(places):
        raise ShadowsError(f"{file}: two dimensions share a pixel. {REMEDY}")
    if rows * columns > 4 * MAX_DIMENSIONS:
        raise ShadowsError(f"{file}: the grid has over {4 * MAX_DIMENSIONS:,} pixels. {REMEDY}")
    return Layout((rows, columns), cells.reshape(-1, 2))
