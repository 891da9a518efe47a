"""The words that people are likely to type, cached so that looking one up loads no model."""

from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.inputs import embeddings, vocabulary
from conceptual_shadows.stages import stage, use

EARLY_CELLS = 1 << 24


@stage(None)
def likely_words(
    table: Embeddings = use(embeddings), vocabulary: Vocabulary = use(vocabulary)
) -> Embeddings:
    """The analysed words, and the model's first, which are usually its commonest."""
    early = EARLY_CELLS // table.dimensions
    analysed = set(vocabulary.words)
    kept = [at for at, word in enumerate(table.words) if at < early or word in analysed]
    return Embeddings(table.name, [table.words[at] for at in kept], table.take(kept))
