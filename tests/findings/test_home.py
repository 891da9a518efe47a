"""The home page: which findings lead it, and in what words."""

import re
from dataclasses import replace

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.core.examples import example_words
from conceptual_shadows.core.items import Items
from conceptual_shadows.features.axes import stages as axes
from conceptual_shadows.features.mistakes import stages as mistakes
from conceptual_shadows.features.overview.leads import choose_leads
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.render.site import Outcome
from findings.reports import leads, planted, report
from made_up_texts import BOTH, rendered, tickets

JARGON = re.compile(r"held.out|TF-IDF|\b(JJ|NN|DT)\b", re.IGNORECASE)


def test_three_findings_lead_and_each_other_section_follows(usual):
    home = usual.pages["index.md"]
    assert leads(home) == ["axes", "register", "concepts"]
    rest = re.findall(r"\]\(report/(\w+)/index.md\)", home.partition("The rest")[2])
    assert rest == ["layout", "dimensions", "cnn", "explore"]
    assert home.count('class="atlas"') == 1 and not JARGON.search(usual.text("index.md"))


def test_a_finding_that_fails_its_control_gives_way(tmp_path):
    vectors = planted()
    vectors[:80] = np.random.default_rng(1).normal(0, 0.3, vectors[:80].shape)
    found = leads(report(tmp_path, vectors).pages["index.md"])
    assert len(found) == 3 and "register" not in found


@pytest.mark.parametrize(
    ("only", "expected"), [("layout", ["layout"]), ("cnn", ["axes", "cnn", "layout"])]
)
def test_only_the_sections_that_were_built_can_lead(tmp_path, only, expected):
    assert leads(report(tmp_path, planted(), only=[only]).pages["index.md"]) == expected


@pytest.mark.parametrize("publish", [BOTH, {}])
def test_texts_have_leads_in_public_and_in_private(tmp_path, publish):
    frame = tickets()
    wrong = (frame.topic == "cars") & (frame.index % 5 > 0)
    frame = frame.assign(label=frame.topic, prediction=frame.topic.mask(wrong, "bank"))
    home = rendered(tmp_path, frame, publish=publish)[0]["index.md"]
    assert leads(home) == ["axes", "columns", "fixes"]
    assert publish or not any(text in home for text in frame.text)


@pytest.mark.real
def test_the_default_home_page_needs_no_glossary(real_run):
    home = Report(Settings(), ["register", "axes", "errors", "cases"]).files()["index.md"].decode()
    assert leads(home) == ["axes", "register", "errors"]
    assert not JARGON.search(re.sub(r"<[^>]*>", " ", home))
    study = real_run.get(mistakes.study)
    lucky = replace(study, mended=replace(study.mended, by_chance=study.mended.changed * 0.8))
    assert choose_leads([Outcome("errors", "", lucky)]) == []


def test_stand_ins_have_a_subject_and_no_explicit_company():
    """The first 300 words are grammar, then come five subjects, and then words that lie alone."""
    rng = np.random.default_rng(0)
    labels = ["".join(rng.choice(list("bdfglmnprstvz"), 7)) for _ in range(1200)]
    vectors, centres = rng.normal(size=(1200, 64)), 2 * rng.normal(size=(6, 64))
    vectors[:300] += centres[0]
    vectors[300:550] += np.repeat(centres[1:], 50, axis=0)
    labels[500:550:5] = ["porn", "porno", "fuck", "fucking", "fucked"] * 2
    found = example_words(Items("made up", labels, vectors.astype("f")), [""] * 4)
    assert sorted(labels.index(word) // 50 for word in found) == [6, 7, 8, 9]


def test_the_axes_examples_have_a_subject_too():
    """Grammar has the strongest axis here, as it has in real models."""
    rng = np.random.default_rng(0)
    labels = ["".join(rng.choice(list("bdfglmnprstvz"), 7)) for _ in range(1200)]
    vectors = rng.normal(size=(1200, 24))
    vectors[:60, 0] += 20
    for number in range(1, 6):
        vectors[250 + 50 * number : 300 + 50 * number, number] += 8
    shown = cs.open(vectors, labels).get(axes.study).words
    assert len(shown) == 4 and all(300 <= labels.index(each.word) < 550 for each in shown)
