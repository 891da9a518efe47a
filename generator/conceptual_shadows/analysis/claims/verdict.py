"""The one rule that turns checks into a verdict."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Claim:
    id: str
    verdict: str
    checks: list[bool]
    paper: dict[str, Any]
    ours: dict[str, Any]
    subject: str = "vectors"


def claim(name: str, paper: dict[str, Any], ours: dict[str, Any], *checks: object) -> Claim:
    passed = [bool(check) for check in checks]
    verdict = "reproduced" if all(passed) else "partly" if any(passed) else "differs"
    return Claim(name, verdict, passed, paper, ours)


def count_claim(name: str, paper: int, ours: int) -> Claim:
    gap = abs(ours / paper - 1)
    return claim(name, {"count": paper}, {"count": ours, "gap": gap}, gap <= 0.25, gap <= 0.05)
