"""The facts about the embedding that every build shows."""

from conceptual_shadows.analysis import health
from conceptual_shadows.analysis.embeddings import Embeddings
from conceptual_shadows.analysis.vocabulary import Vocabulary
from conceptual_shadows.sections.inputs import embeddings, vocabulary
from conceptual_shadows.stages import stage, use


@stage("Checking the embedding's health")
def overview(
    embeddings: Embeddings = use(embeddings), vocabulary: Vocabulary = use(vocabulary)
) -> health.Overview:
    return health.overview(embeddings, vocabulary)
