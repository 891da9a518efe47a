"""WordNet, Brown, the treebank sample and the review corpora.

NLTK's readers take seconds for each of the first three, so what they give is kept in the cache.
"""

import json
import math
import re
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from conceptual_shadows.core.taxonomy import Taxonomy
from conceptual_shadows.core.texts import ScoredTexts, Sentence
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import step
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.files import reading
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import cache_folder, content_hash, digest, staged

PAPER_CHARACTERS = 1_000_000
PARTS = "nvar"  # WordNet's parts of speech, in the order in which a word's senses are listed
REVIEW_FOLDERS = {
    "sentence_polarity": ("sentence_polarity",),
    "product_reviews": ("product_reviews_1", "product_reviews_2"),
}
_OPINION = re.compile(r"[\[{]([+-][123])[\]}]")  # a few of the brackets are mistyped
_OPENING = ("``", "(", "[")
_CLOSING = ("''", ")", "]", ".", ",", ";", ":", "?", "!")
_TRACE = "-NONE-"
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}

Tagged = list[str]  # a sentence's words and their tags, each joined by spaces


def read_taxonomy(folder: Path) -> Taxonomy:
    fields = _converted(folder, "WordNet", _wordnet)
    for name in ("senses", "starts", "heads", "categories"):
        fields[name] = np.array(fields[name], np.int32)
    for name in ("hypernyms", "domains", "usages"):
        fields[name] = np.array(fields[name], np.int32).reshape(-1, 2)
    return Taxonomy(**fields)


def tagged_brown(folder: Path) -> list[Tagged]:
    return _converted(folder, "Brown", _brown)


def tagged_treebank(folder: Path) -> list[Tagged]:
    return _converted(folder / "combined", "the treebank", _treebank)


def read_brown(folder: Path, characters: int | None = PAPER_CHARACTERS) -> Iterator[str]:
    """The whole sentences among the first characters, with a space between any two words."""
    room = math.inf if characters is None else characters
    for text, _ in tagged_brown(folder):
        if len(text) > room:
            return
        room -= len(text) + 1
        yield text


def as_printed(text: str) -> Sentence:
    """A sentence with ordinary quotes and spacing, and without the marks that Brown doubles."""
    tokens = text.split()
    tokens = [b for a, b in pairwise(["", *tokens]) if a != b or b not in _CLOSING]
    spaces = [a not in _OPENING and b not in _CLOSING for a, b in pairwise([*tokens, "."])]
    return Sentence(['"' if token in ("``", "''") else token for token in tokens], spaces)


def printed_leaves(tagged: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """A tree's words and tags as printed: no traces, and brackets and slashes as themselves."""
    return [(_BRACKETS.get(w) or w.replace("\\", "") or w, t) for w, t in tagged if t != _TRACE]


def identify_reviews(corpus: str) -> Provenance:
    hashes = (content_hash(corpus_folder(name)) for name in REVIEW_FOLDERS[corpus])
    return Provenance("corpus", corpus, None, digest(*hashes))


def read_reviews(corpus: str) -> ScoredTexts:
    """Not through NLTK, whose readers respace the texts and lose some graded sentences."""
    folders = list(map(corpus_folder, REVIEW_FOLDERS[corpus]))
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
        if (strengths := _OPINION.findall(features)) and text.strip():
            graded.append((text.strip(), sum(map(int, strengths)) / len(strengths)))
    return graded


def _lines(file: Path) -> list[str]:
    with reading(file):
        return [line.strip() for line in file.read_text("utf-8").split("\n") if line.strip()]


def _wordnet(root: str) -> dict[str, Any]:
    """The fields of a `Taxonomy`, as lists."""
    from nltk.corpus.reader import WordNetCorpusReader

    class Alone(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only translations need this map, for which NLTK would look for a second WordNet."""

    with warnings.catch_warnings(action="ignore"):  # that there are no translations
        wordnet = Alone(root, None)
    synsets = [synset for part in PARTS for synset in wordnet.all_synsets(part)]
    numbers = {synset: number for number, synset in enumerate(synsets)}
    senses: dict[str, list[int]] = {}
    for part in PARTS:
        for name in sorted(wordnet.all_lemma_names(part)):
            found = dict.fromkeys(lemma.synset() for lemma in wordnet.lemmas(name, part))
            senses.setdefault(name, []).extend(numbers[synset] for synset in found)
    places = {name: place for place, name in enumerate(senses)}
    categories = wordnet.raw("lexnames").lower().split()[1::3]

    def links(*relations: str) -> list[tuple[int, int]]:
        """A link may start at a synset, or at just one of its words."""
        pairs: set[tuple[int, int]] = set()
        for number, synset in enumerate(synsets):
            for relation in relations:
                words = (to for lemma in synset.lemmas() for to in getattr(lemma, relation)())
                targets = [*getattr(synset, relation)(), *(word.synset() for word in words)]
                pairs.update((number, numbers[target]) for target in targets)
        return sorted(pairs)

    return {
        "lemmas": list(senses),
        "senses": [number for found in senses.values() for number in found],
        "starts": np.cumsum([0, *map(len, senses.values())]).tolist(),
        "heads": [places[synset.lemma_names()[0].lower()] for synset in synsets],
        "parts": "".join(synset.pos() for synset in synsets).replace("s", "a"),
        "categories": [categories.index(synset.lexname().lower()) for synset in synsets],
        "category_names": categories,
        "hypernyms": links("hypernyms", "instance_hypernyms"),
        "domains": links("topic_domains"),
        "usages": links("usage_domains"),
    }


def _brown(root: str) -> list[Tagged]:
    from nltk.corpus.reader import TaggedCorpusReader

    reader = TaggedCorpusReader(root, r"c[a-r]\d\d", encoding="latin-1")
    return [_joined(sentence) for sentence in reader.tagged_sents()]


def _treebank(root: str) -> list[Tagged]:
    from nltk.corpus.reader import BracketParseCorpusReader

    reader = BracketParseCorpusReader(root, r".*\.mrg", encoding="latin-1")
    return [_joined(printed_leaves(sentence)) for sentence in reader.tagged_sents()]


def _joined(sentence: list[tuple[str, str]]) -> Tagged:
    words, tags = zip(*sentence, strict=True)
    return [" ".join(words), " ".join(tags)]


def _converted(folder: Path, title: str, convert: Callable[[str], Any]) -> Any:
    """What `convert` makes of a corpus. Published corpora do not change, so sizes identify them."""
    sizes = sorted((file.name, file.stat().st_size) for file in folder.glob("*"))
    key = digest(str(folder.resolve()), str(sizes), version("nltk"), content_hash(Path(__file__)))
    file = cache_folder("corpora") / "converted" / f"{convert.__name__.strip('_')}-{key}.json"
    with suppress(OSError, ValueError):
        return json.loads(file.read_bytes())
    try:
        with step(f"Converting {title}, once"), _opened_to_nltk(folder) as root:
            if not (content := convert(root)):
                raise LookupError("its files are missing")
    except Exception as error:  # NLTK's readers raise whatever a broken line leads to
        raise ShadowsError(
            f"{folder}: NLTK cannot read this as {title} ({type(error).__name__}: {error}). "
            "Delete the folder, and it is fetched again."
        ) from error
    with suppress(ShadowsError), staged(file) as draft:
        draft.write_text(json.dumps(content))
    return content


@contextmanager
def _opened_to_nltk(folder: Path) -> Iterator[str]:
    """A copy on NLTK's search path. NLTK reads nowhere else, and refuses files that are links."""
    import nltk

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = str(shutil.copytree(folder, Path(scratch, "corpus"), copy_function=shutil.copyfile))
        nltk.data.path.append(root)
        try:
            yield root
        finally:
            nltk.data.path.remove(root)
