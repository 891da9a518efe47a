"""What a site may hold of the user's own data. This is decided here, and nowhere else.

The graph tells which kinds of own data a section rests on. For each kind that lacks consent, the
section's `PUBLIC` must name a function that cuts its result down to what may be shown. Without
one, the whole section is left out. Pages and `results.json` only ever see what is left.
"""

from collections.abc import Iterable
from typing import Any

from conceptual_shadows.pipeline.sections import Section
from conceptual_shadows.pipeline.stages import Node, Run
from conceptual_shadows.readers.provenance import Own

CONSENT: dict[Own, str] = {  # the setting under [publish] that allows each kind
    "embedding": "vectors",
    "tagger": "vectors",
    "lists": "vectors",
    "texts": "texts",
}


def findings_only(result: Any) -> Any:
    """For `PUBLIC`: this result holds nothing of that kind but findings and top words."""
    return result


def private_kinds(run: Run, nodes: Iterable[Node[Any]]) -> list[Own]:
    own = {kind for node in nodes for found in run.inputs(node) for kind in found.own}
    allowed = run.settings.publish
    return [kind for kind in CONSENT if kind in own and not getattr(allowed, CONSENT[kind])]


def public_part(run: Run, section: Section, result: Any) -> tuple[Any, dict[str, str]]:
    """What may be published, or None; and the kinds that are left out, each with its setting."""
    public, private = section.find("pages", "PUBLIC", {}), private_kinds(run, section.nodes())
    if not set(private) <= set(public):
        return None, {kind: CONSENT[kind] for kind in private}
    left_out: dict[str, str] = {}
    for kind in private:
        whole, result = result, run.call(public[kind], result)
        if result is not whole:
            left_out[kind] = CONSENT[kind]
    return result, left_out
