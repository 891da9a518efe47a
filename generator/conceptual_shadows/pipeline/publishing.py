"""What a site may hold of the user's own data. This is decided here, and nowhere else.

The graph tells which kinds of own data a section rests on. For each kind that lacks consent, the
section's `PUBLIC` must name a function that cuts its result down to what may be shown. Without
one, the whole section is left out. Pages and `results.json` only ever see what is left.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from conceptual_shadows.pipeline.sections import Section
from conceptual_shadows.pipeline.stages import Node, Run
from conceptual_shadows.readers.provenance import Own

CONSENT: dict[Own, tuple[str, ...]] = {  # the settings under [publish] that each kind needs
    "embedding": ("vectors",),
    "tagger": ("vectors",),
    "lists": ("vectors",),
    "texts": ("texts",),
    "text_vectors": ("texts", "vectors"),
}


def findings_only(result: Any) -> Any:
    """For `PUBLIC`: this result holds nothing of that kind but findings and top words."""
    return result


def without_head(result: Any) -> Any:
    """For `PUBLIC`: the last layer of the user's own tagger is a table of vectors too."""
    return replace(result, head_is_public=False)


def private_kinds(run: Run, nodes: Iterable[Node[Any]]) -> dict[Own, str]:
    """Each with a setting that it lacks."""
    own = {kind for node in nodes for found in run.inputs(node) for kind in found.own}
    allowed = run.settings.publish
    needs = ((kind, name) for kind, names in CONSENT.items() if kind in own for name in names)
    return {kind: name for kind, name in needs if not getattr(allowed, name)}


def all_withheld(run: Run, section: Section) -> dict[str, str]:
    """If none of this section may be published: the kinds that it rests on, with their settings."""
    private = private_kinds(run, section.nodes())
    return {} if set(private) <= set(section.find("pages", "PUBLIC", {})) else dict(private.items())


def public_part(run: Run, section: Section, result: Any) -> tuple[Any, dict[str, str]]:
    """What may be published, or None; and the kinds that are left out, each with its setting."""
    if withheld := all_withheld(run, section):
        return None, withheld
    public, private = section.find("pages", "PUBLIC", {}), private_kinds(run, section.nodes())
    left_out: dict[str, str] = {}
    for kind in private:
        whole, result = result, run.call(public[kind], result)
        if result is not whole:
            left_out[kind] = private[kind]
    return result, left_out
