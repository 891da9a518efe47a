"""What identifies an input."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provenance:
    """Shown in the report, so `name` is never a local path."""

    role: str
    name: str
    version: str | None
    hash: str
