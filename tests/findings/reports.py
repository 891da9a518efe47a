"""Whole reports on one small vocabulary, whose vectors each test makes up."""

import html
import json
import re
from dataclasses import dataclass

import numpy as np

from conceptual_shadows.features.register.words import FORMAL, INFORMAL
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import parse_settings
from convolution.planted import write_table

SECTIONS = ["layout", "register", "dimensions", "axes", "concepts", "cnn", "explore"]
TOPICS = {topic: [f"{topic}{n}" for n in range(40)] for topic in ("ka", "lo", "mi")}
LISTED = [*FORMAL[:40], *INFORMAL[:40], *(word for words in TOPICS.values() for word in words)]
WORDS = [*LISTED, *(f"zz{n}" for n in range(700))]
SHAPE = len(WORDS), 24
NOT_FINITE = re.compile(r"(?i)(?<![\w/+])(nan|inf|infinity|n/a)(?![\w/+])")


def planted(seed=0):
    """Register in 3 and 7, an outlier in 11, four related dimensions, and three topics."""
    rng = np.random.default_rng(seed)
    vectors = rng.normal(0, 0.3, SHAPE)
    vectors[:, 16:20] += rng.normal(0, 0.3, (len(WORDS), 1))
    vectors[:40, 3] -= 3
    vectors[40:80, 7] -= 2.5
    vectors[:, 11] *= 5
    for number, pair in enumerate([(0, 1), (4, 5), (8, 9)]):
        vectors[80 + 40 * number : 120 + 40 * number, pair] += 1.8
    return vectors


def scored_texts(meaningful):
    """Each text has a word of one of two topics, which gives its label if it is `meaningful`."""
    rng = np.random.default_rng(0)
    for label in np.arange(400) % 2:
        topic = TOPICS[["ka", "lo"][label if meaningful else rng.integers(2)]]
        yield " ".join(rng.permutation([rng.choice(topic), *rng.choice(WORDS[-80:], 5)])), label


@dataclass(frozen=True)
class Rendered:
    pages: dict
    results: dict

    def text(self, page):
        return html.unescape(re.sub(r"<[^>]*>", " ", self.pages[page]))


def report(folder, vectors, meaningful=True, spell=str, only=SECTIONS):
    """Every section that rests on the embedding alone. No page may hold a number that is none."""
    np.savez(
        folder / "words.npz", words=[*map(spell, WORDS)], vectors=np.asarray(vectors, np.float32)
    )
    rows = ((" ".join(map(spell, text.split())), score) for text, score in scored_texts(meaningful))
    write_table(folder / "texts.csv", ["text", "score"], rows)
    settings = {
        "embeddings": "words.npz",
        "publish": {"vectors": True, "texts": True},
        "register": {
            "formal": [*map(spell, FORMAL[:40])],
            "informal": [*map(spell, INFORMAL[:40])],
        },
        "concepts": [
            {"name": name, "words": [*map(spell, words)]} for name, words in TOPICS.items()
        ]
        + [{"name": "rated", "ratings": {spell(w): n // 40 for n, w in enumerate(LISTED[80:160])}}],
        "cnn": {"data": "texts.csv", "kernels": 8, "epochs": 3},
    }
    files = Report(parse_settings(settings, folder, "shadows.toml"), only).files()
    pages = {name: data.decode() for name, data in files.items() if name.endswith(".md")}
    tables = {name: data.decode() for name, data in files.items() if name.endswith(".csv")}
    for name, text in (pages | tables).items():
        assert not NOT_FINITE.search(re.sub(r'base64,[^"]*|data-values="[^"]*', "", text)), name
    return Rendered(pages, json.loads(files["report/results.json"]))


def leads(home):
    """The sections that the home page leads with. Each must have its picture."""
    found = home.partition('<div class="findings"')[0].split('<div class="lead"')[1:]
    assert all("<figure" in lead for lead in found)
    return [re.search(r"\]\(report/(\w+)/index.md\)", lead)[1] for lead in found]


def verdicts(results, order=range(SHAPE[1])):
    """With dimensions by their numbers before the columns were put in `order`."""
    comparison = results["cnn"]["comparison"]
    concepts = [c for c in results["concepts"]["concepts"] if c["definition"]["group"] == "yours"]
    return {
        "outliers": [order[d] for d in results["outliers"]],
        "register": [order[d] for d in results["register"]["pair"]],
        "topics": sum(map(bool, results["axes"]["naming"]["names"])),
        "concepts": [(c["raw"]["significant"], c["axes"]["significant"] > 0) for c in concepts],
        "cnn": [comparison[c]["gain"]["verdict"] for c in ("constant", "width_one", "shuffled")],
        "nearest": [near["word"] for near in results["explore"]["nearest"][:3]],
    }
