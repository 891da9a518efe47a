"""What defines a concept, and the concepts of the default report."""

from dataclasses import dataclass

from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy
from conceptual_shadows.analysis.register_words import FORMAL, INFORMAL
from conceptual_shadows.analysis.vocabulary import Vocabulary

TREE = ("animal.n.01", "mammal.n.01", "dog.n.01", "cat.n.01", "bird.n.01", "fish.n.01")


@dataclass(frozen=True)
class Definition:
    """One of `wordnet`, `words`, `ratings`, `all_of` and `any_of` is set."""

    name: str
    group: str = "yours"  # or "tree", "combined", "categories"; "parts" are only referred to
    wordnet: str | None = None
    words: list[str] | None = None
    ratings: dict[str, float] | None = None
    all_of: list[str] | None = None
    any_of: list[str] | None = None
    against: str | None = None


def default_definitions(taxonomy: Taxonomy, vocabulary: Vocabulary) -> list[Definition]:
    """Register comes from word lists. Taken from the vectors, it would find its own pixels."""
    formal, informal = ([w for w in ws if w in vocabulary.positions] for ws in (FORMAL, INFORMAL))
    return [
        *(Definition(name.partition(".")[0], "tree", wordnet=name) for name in TREE),
        Definition("formal", "parts", words=formal),
        Definition("informal", "parts", words=informal),
        Definition("cat against dog", "combined", wordnet="cat.n.01", against="dog.n.01"),
        Definition("formal against informal", "combined", any_of=["formal"], against="informal"),
        Definition("formal nouns", "combined", all_of=["formal", "noun"]),
        Definition("informal verbs", "combined", all_of=["informal", "verb"]),
        *(Definition(name, "categories", name) for name in sorted(taxonomy.category_names)),
    ]
