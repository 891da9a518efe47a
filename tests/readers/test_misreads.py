"""Files that 0.1.0 misread or refused: each is read rightly, or stops with the right question."""

import json

import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora import read_corpus
from conceptual_shadows.readers.ratings import read_ratings
from conceptual_shadows.readers.scored_texts import Columns, read_scored_texts
from conceptual_shadows.readers.vectors import load_embeddings
from conceptual_shadows.readers.word_lists import read_words

PENN = ["DT", "NN", "NNS", "VB", "VBD", "VBZ", "VBP", "IN", "JJ", "PRP", ".", "``"]
QUESTIONS = {  # the others must be read
    "two-families/embedding.csv": "which columns",
    "title-heading.csv": "column of words",
    "raw/tensors.bytes": "binary",
    "long-ratings.txt": "several rows",
    "pair-ratings.txt": "pairs of words|column of words",
}


def findings(path, right):
    match right["as"]:
        case "vectors":
            loaded = load_embeddings(path)
            starts = loaded[right["word"]][: len(right["starts"])].tolist()
            size = {"rows": len(loaded), "dimensions": loaded.dimensions}
            return size | {"starts": [round(value, 4) for value in starts]}
        case "corpus":
            sentences = list(read_corpus(path, PENN, None))
            found = {"sentences": len(sentences), "tokens": sum(len(s.words) for s in sentences)}
            first = {"first_sentence": sentences[0].text}
            return found | (first if "first_sentence" in right else {})
        case "ratings":
            return {"ratings": read_ratings(path)}
        case "word list":
            return {"words": read_words(path)}
    scored = read_scored_texts(path, Columns())
    return {"texts": len(scored.texts), "labels": len(set(scored.scores))}


def test_misread_files(shared):
    expected = json.loads((shared / "misreads" / "expected.json").read_bytes())
    for name, right in expected.items():
        path = shared / "misreads" / name
        if name in QUESTIONS:
            with pytest.raises(ShadowsError, match=QUESTIONS[name]):
                findings(path, right)
        else:
            found = findings(path, right)
            assert found == {key: right[key] for key in found}, name
