"""The scored texts in NLTK's corpora."""

import re
from pathlib import Path

import numpy as np

from conceptual_shadows.core.texts import ScoredTexts
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.files import reading
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import content_hash, digest

FOLDERS = {
    "sentence_polarity": ("sentence_polarity",),
    "product_reviews": ("product_reviews_1", "product_reviews_2"),
}
OPINION = re.compile(r"[\[{]([+-][123])[\]}]")  # a few of the brackets are mistyped


def identify_reviews(corpus: str) -> Provenance:
    hashes = (content_hash(corpus_folder(name)) for name in FOLDERS[corpus])
    return Provenance("corpus", corpus, None, digest(*hashes))


def read_reviews(corpus: str) -> ScoredTexts:
    folders = list(map(corpus_folder, FOLDERS[corpus]))
    if corpus == "sentence_polarity":
        sides = [_lines(folders[0] / f"rt-polarity.{side}") for side in ("neg", "pos")]
        scores = np.repeat([0.0, 1.0], list(map(len, sides)))
        labels = ["negative", "positive"]
        return ScoredTexts(corpus, corpus, sides[0] + sides[1], scores, "label", labels, 0, corpus)
    files = [f for folder in folders for f in sorted(folder.glob("*.txt")) if f.stem != "README"]
    texts, means = zip(*(pair for f in files for pair in graded_sentences(_lines(f))), strict=True)
    return ScoredTexts(corpus, corpus, list(texts), np.array(means), "opinion", corpus=corpus)


def graded_sentences(lines: list[str]) -> list[tuple[str, float]]:
    """Lines such as `zoom[+2], menu[-1]##text`, each with the mean strength of its opinions."""
    graded = []
    for line in lines:
        features, _, text = line.partition("##")
        if (strengths := OPINION.findall(features)) and text.strip():
            graded.append((text.strip(), sum(map(int, strengths)) / len(strengths)))
    return graded


def _lines(file: Path) -> list[str]:
    with reading(file):
        return [line.strip() for line in file.read_text("utf-8").split("\n") if line.strip()]
