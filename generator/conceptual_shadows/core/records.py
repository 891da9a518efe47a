"""How a result's fields reach `results.json`. Each of these is a `field(metadata=...)`."""

from dataclasses import fields
from functools import cache

fields_of = cache(fields)  # of a type: a result has many thousands of records

# Left out: working data that no page shows as it is, and data that has a download of its own.
BULK = {"bulk": True}


def spread(key: str = "{}") -> dict[str, str]:
    """For a dictionary by basis: each entry is stored under this key, with its name for `{}`."""
    return {"spread": key}
