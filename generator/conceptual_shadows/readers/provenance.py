"""What identifies an input, and whose it is."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from conceptual_shadows.core.records import BULK

# The kinds of a user's own data. Vectors of texts can be turned back into them.
Own = Literal["embedding", "tagger", "lists", "texts", "text_vectors"]
# A pipeline of the user's can be installed too, under any other name.
_PUBLISHED = re.compile(
    r"[a-z]{2}_(core_(web|news)_(sm|md|lg|trf)|dep_news_trf)|xx_(ent_wiki|sent_ud)_sm"
)


@dataclass(frozen=True)
class Provenance:
    """Shown in the report, so `name` is never a local path."""

    role: str
    name: str
    version: str | None
    hash: str
    own: tuple[Own, ...] = field(default=(), metadata=BULK)  # nothing, if it is public

    def given_as(self, spec: str, kind: Own) -> "Provenance":
        """Of all that a SPEC can name, only spaCy's published pipelines are public."""
        return self if _PUBLISHED.fullmatch(spec) else replace(self, own=(kind,))
