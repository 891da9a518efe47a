"""How a result's fields reach `results.json`. Each of these is a `field(metadata=...)`."""

from collections.abc import Callable
from dataclasses import Field, fields
from functools import cache
from typing import Any

# Of a type. A result has many thousands of records.
fields_of: Callable[[type], tuple[Field[Any], ...]] = cache(fields)

# Left out: working data that no page shows as it is, and data that has a download of its own.
BULK = {"bulk": True}


def spread(key: str = "{}") -> dict[str, str]:
    """For a dictionary by basis: each entry is stored under this key, with its name for `{}`."""
    return {"spread": key}
