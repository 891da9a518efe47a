"""WordNet's hierarchy, for the sections that name axes and draw concepts."""

from pathlib import Path

from conceptual_shadows.analysis.concepts.taxonomy import Taxonomy
from conceptual_shadows.sections.inputs import wordnet
from conceptual_shadows.sources.wordnet import read_taxonomy
from conceptual_shadows.stages import stage, use


@stage("Reading WordNet")
def taxonomy(folder: Path = use(wordnet)) -> Taxonomy:
    return read_taxonomy(folder)
