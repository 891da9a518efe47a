"""Whole builds and quick commands, against the work that spaCy alone must do."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from conceptual_shadows.readers.downloads import corpus_folder, pipeline_folder
from conceptual_shadows.readers.nltk_corpora import read_brown
from harness import Figure, Usage, cold_cache, hide_torch, process, show, speedup

PAPER_SECTIONS = "layout,register,dimensions,pos,cases,claims"
SPACY_ALONE = """
import json, sys, spacy
others = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
spacy.load(sys.argv[1], exclude=["tok2vec", "tagger", *others])
for doc in spacy.load(sys.argv[2], exclude=others).pipe(json.load(open(sys.argv[3]))):
    pass
"""


def measure() -> Iterator[Figure]:
    large, small = map(pipeline_folder, ("en_core_web_lg", "en_core_web_sm"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hide_torch(folder)
        brown = folder / "brown.json"
        brown.write_text(json.dumps(list(read_brown(corpus_folder("brown")))))
        alone = process("python", "-c", SPACY_ALONE, large, small, brown)

        cold = cold_cache(folder)
        paper = process("shadows", "build", "--only", PAPER_SECTIONS, cwd=folder, env=cold)
        yield _share("Cold build of the paper's sections, over spaCy alone", paper, alone, 2.5)

        cache = cold_cache(folder)

        def shadows(*arguments: str) -> Usage:
            return process("shadows", *arguments, cwd=folder, env=cache)

        whole = shadows("build", "--out", "whole")
        yield _share("Cold build of the whole report, over spaCy alone", whole, alone, 6)
        yield Figure("Peak memory of that build", whole.megabytes, "MB", at_most=2000)
        yield _share(
            "Unchanged rebuild, over a cold one", shadows("build", "--out", "whole"), whole, 0.05
        )

        loading = process("python", "-c", "import spacy, sys; spacy.load(sys.argv[1])", large)
        shadows("word", "garlic")
        for word, kind in (("violin", "an analysed word"), ("Paris", "another common word")):
            ours = min(shadows("word", word).seconds for _ in range(3))
            yield speedup(
                f"Second `shadows word`, {kind}, against `spacy.load`", ours, loading.seconds, 5
            )
        yield Figure("`shadows --help`", shadows("--help").seconds, "s")


def _share(name: str, ours: Usage, theirs: Usage, at_most: float) -> Figure:
    detail = f"{ours.seconds:.3g} s against {theirs.seconds:.3g} s"
    return Figure(name, ours.seconds / theirs.seconds, "×", detail, at_most=at_most)


if __name__ == "__main__":
    show(measure())
