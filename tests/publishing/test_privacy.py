"""Marked words are planted in every kind of input, and looked for in every file of a site."""

import csv
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.privacy import common_words, words_outside_addresses
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.register.words import FORMAL, INFORMAL
from conceptual_shadows.pipeline.build import build
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.sections import sections_for
from conceptual_shadows.pipeline.settings import parse_settings
from convolution.planted import write_table
from made_up import planted, write_vectors
from made_up_texts import BOTH, FILLER, TOPICS, settings_for, tickets

PLAIN = [a + b for a in ("ba", "do", "fi", "ku", "me", "no") for b in ("lan", "mir", "tos", "vek")]
MARKS = {
    "vectors": ["zqrow", "zqlisted", "zqformal", "zqmember", "zqrated", "zqsecond"],
    "texts": ["zqtagged", "zqwrong", "zqmail", "ZQTAG", "zqreview", "zqhandle", "zqfew"],
}
TABLES = re.compile(
    r"/explore/(vectors|words)/|/compare/(items/|moved)|/heads/|\.npz$|register\.csv$|-words\.csv$"
)
SETTINGS = """
embeddings = {source = "my.vec", words = "words.txt"}
register = {formal = "formal.txt"}
pos = {corpus = "plain.txt"}
errors = {corpus = "tagged.txt"}
compare = {against = "other.vec"}
cnn = {data = "reviews.csv", kernels = 8, epochs = 2}
concepts = [{words = "members.txt"}, {ratings = "ratings.csv"}]
cases = [{sentence = "Shown balan on purpose", token = "balan", expect = "VB"}]
"""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, make_pipeline):
    """A folder of marked inputs, and the text of the settings that name them."""
    folder, rng = tmp_path_factory.mktemp("inputs"), np.random.default_rng(0)
    extra = [*PLAIN, "zqhandle", "zqfew", *(f"filler{n}" for n in range(2000)), "zqrow"]
    table = planted(words=extra)
    table.table[[table.positions[w] for w in ("zqrow", "zqhandle", "zqfew")]] *= 0.01
    write_vectors(folder / "my.vec", Embeddings("my", table.words, table.table))

    renamed = [word.replace("zqrow", "zqsecond") for word in table.words]
    other = Embeddings("other", renamed, table.table[:, 1:])
    write_vectors(folder / "other.vec", other)

    def write(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines))

    def sentence(*more):
        return [*rng.choice(PLAIN, 6), *more]

    analysed = [word for word in table.words if word not in MARKS["texts"]]
    write("words.txt", [*analysed, "zqlisted"])
    write("formal.txt", [*FORMAL[:40], "zqformal"])
    write("members.txt", [*INFORMAL[:20], "zqmember"])
    rated = zip([*FORMAL[:20], "zqrated"], range(21), strict=True)
    write_table(folder / "ratings.csv", ["word", "rating"], rated)
    # Often enough to be ranked, but always in the same text.
    repeated = [" ".join(sentence("zqtagged", "zqtagged"))] * 100
    write("plain.txt", [*repeated, *(" ".join(sentence()) for _ in range(200))])
    gold = [[f"{w}/{rng.choice(['NN', 'VB'])}" for w in sentence()] for _ in range(60)]
    gold = [[*tokens, "zqmail@example.org/NN", "zqmail@example.org/VB"] for tokens in gold]
    gold[0] += ["zqwrong/NN", "zqwrong/VB", "balan/ZQTAG"]
    write("tagged.txt", map(" ".join, gold))
    reviews = [" ".join(sentence("@zqhandle", f"zqreview{n}")) for n in range(120)]
    reviews[:4] = [f"{text} zqfew" for text in reviews[:4]]
    scored = [(text, ["bad", "good"][n % 2]) for n, text in enumerate(reviews)]
    write_table(folder / "reviews.csv", ["text", "label"], scored)
    tagger = make_pipeline(["NN", "VB", "DT"], size=20.0)
    return folder, f"tagger = {json.dumps(str(tagger))}{SETTINGS}"


def report_of(inputs, more="", only=None):
    folder, settings = inputs
    return Report(parse_settings(tomllib.loads(settings + more), folder, "shadows.toml"), only)


def marks_in(files):
    """Which marks these files hold, as text or in an array of text; and any table of vectors."""
    content = b"\n".join([*files.values(), *map(str.encode, files)]).lower()
    marks = (mark for marks in MARKS.values() for mark in marks)
    found = {
        m for m in marks if any(m.lower().encode(c) in content for c in ("utf-8", "utf-32-le"))
    }
    return found | {"tables" for name in files if TABLES.search(name)}


def on_disk(project):
    found = (file for name in ("docs", "site") for file in (project / name).rglob("*"))
    return {file.as_posix(): file.read_bytes() for file in found if file.is_file()}


EVERYTHING = {*MARKS["vectors"], *MARKS["texts"], "tables"}


@pytest.mark.real
def test_the_preview_has_every_section_and_mark_and_the_site_none(inputs):
    report = report_of(inputs)
    preview, public = report.files(preview=True), report.files()
    assert marks_in(preview) == EVERYTHING
    assert marks_in(public) == set()
    shown = {name for name, title in report.navigation().items() if title}
    expected = {section.name for section in sections_for("words")}
    assert shown | {"claims"} == expected, "plant marks for it here"
    withheld = json.loads(public["report/results.json"])["withheld"]
    assert withheld["explore"] == ["vectors"] and withheld["errors"] == ["texts", "vectors"]
    for name in withheld.keys() - {"embeddings"}:
        pages = [page for page in public if re.fullmatch(f"report/{name}/.*index.md", page)]
        assert any(b"Left out of this site" in public[page] for page in pages), name
        assert any(b"In this preview only" in preview[page] for page in pages), name


@pytest.mark.real
def test_findings_common_words_and_cases_stay(inputs):
    public = report_of(inputs).files()
    results = json.loads(public["report/results.json"])
    assert results["register"]["pair"] == [3, 7] and results["register"]["details"]["ends"]["high"]
    assert results["layout"]["gallery"]["found"] and results["errors"]["mistakes"]
    assert {word for word, _ in results["errors"]["confusions"][0]["words"]} <= set(PLAIN)
    assert results["errors"]["confusions"][0]["words"]
    assert results["cnn"]["scale"]["labels"] == ["bad", "good"]
    assert b"on purpose" in public["report/cases/index.md"]
    everything = b" ".join(public.values()).decode(errors="replace")
    assert not re.search(
        rf"(?:(?:{'|'.join(PLAIN)}) ){{3}}",
        re.sub(r"axis,.*|kernel,.*", "", everything, flags=re.S),
    )


@pytest.mark.real
@pytest.mark.parametrize(("given", "other"), [("vectors", "texts"), ("texts", "vectors")])
def test_each_consent_covers_its_own_kind(inputs, given, other):
    report = report_of(inputs, f"publish.{given} = true")
    found = marks_in(report.files())
    assert report.withheld == [other]
    assert found >= set(MARKS[given]) and not found & set(MARKS[other])
    assert ("tables" in found) == (given == "vectors")


@pytest.mark.real
@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_withdrawn_data_leaves_the_site_whoever_built_it(inputs, tmp_path, builder):
    folder, settings = inputs
    project = tmp_path / "project"
    project.mkdir()
    for file in folder.iterdir():
        (project / file.name).write_bytes(file.read_bytes())

    def built(consent, *, by_us=False):
        allowed = f"publish = {{vectors = {consent}, texts = {consent}}}"
        (project / "shadows.toml").write_text(settings + allowed)
        if by_us or builder == "zensical":  # it ignores hooks
            build(project)
        if not by_us:
            command = [Path(sys.executable).with_name(builder), "build"]
            subprocess.run(command, cwd=project, check=True, capture_output=True)
        return marks_in(on_disk(project))

    assert built("false", by_us=True) == set()
    assert built("true") == EVERYTHING
    assert built("false", by_us=builder == "zensical") == set()
    assert built("false") == set()


@pytest.mark.real
def test_a_second_embedding_is_private_beside_a_public_first(inputs):
    settings = parse_settings({"compare": {"against": "other.vec"}}, inputs[0], "shadows.toml")
    assert Report(settings, ["compare"]).withheld == ["vectors"]
    assert Report(settings, ["axes", "edit"]).withheld == []


@pytest.mark.parametrize("choice", ["", "sentences = false\n[publish]\ntexts = true"])
def test_no_download_gives_a_plain_text_back(tmp_path, make_pipeline, choice):
    rng = np.random.default_rng(0)
    sentences = [" ".join(rng.permutation(PLAIN)[:12]) for _ in range(16)]
    (tmp_path / "plain.txt").write_text("\n\n".join(sentences))
    write_vectors(tmp_path / "my.vec", planted())
    settings = f'embeddings = "my.vec"\ntagger = {json.dumps(str(make_pipeline(["NN", "VB"])))}\n'
    settings += 'pos.corpus = "plain.txt"\n[errors]\ncorpus = "plain.txt"\n'
    files = report_of((tmp_path, settings), choice, ["errors"]).files()
    table = files["report/data/least-confident.csv"].decode("utf-8-sig")
    rows = list(csv.DictReader(table.splitlines()))
    assert len(rows) == 16 * 12 and not {"sentence", "position", "context"} & set(rows[0])
    in_order = " ".join(row["word"] for row in rows)
    assert not any(" ".join(text.split()[:4]) in in_order for text in sentences)
    errors = json.loads(files["report/results.json"])["errors"]
    assert errors["least_confident"]["position"] == errors["least_confident"]["sentence"] == []
    assert [example["position"] for example in errors["doubt_examples"]] == [None, None]


TABLE_MARKS = ("zqtext", "zqticket", "zqreply", "zqrare", "zqsame", "zqmail", "zq4711", "1987-")


@pytest.fixture(scope="module")
def marked_table():
    """Each of the faults is there, so that every download is."""
    frame, rng = tickets(each=60, filler=160, width=32), np.random.default_rng(0)
    rows = np.arange(len(frame))
    frame["text"] += [f" zqtext{'x' * (row % 7)}{row}" for row in rows]
    frame.loc[:5, "text"] = [f"my loan {row}" for row in range(6)]
    frame["ticket"] = [f"zqticket{row}" for row in rows]
    frame["reply"] = [f"zqreply for you {row}" for row in rows]
    frame["account"] = 8_675_309_000 + rows**2
    frame["born"] = np.datetime64("1987-01-01") + rng.integers(300, size=len(rows))
    owners = rng.choice(["sales", "zqmail@example.org", "zq4711"], len(rows)).tolist()
    frame["owner"] = ["zqsame"] * 6 + ["zqrare"] * 4 + owners[10:]
    frame["prediction"] = frame.topic.replace("cars", "bank")
    frame.loc[frame.index[frame.topic == "travel"][-1], "topic"] = "zqrare"
    vectors = np.stack(frame.embedding)
    vectors[21] = vectors[20]
    return frame.assign(embedding=list(vectors))


@pytest.mark.parametrize("consent", [(), ("vectors",), ("texts",), ("texts", "vectors")])
def test_a_table_of_texts(tmp_path, marked_table, consent):
    np.save(tmp_path / "other.npy", np.stack(marked_table.embedding)[:, 8:])
    settings = {"publish": dict.fromkeys(consent, True), "compare": {"against": "other.npy"}}
    report = Report(settings_for(tmp_path, marked_table, **settings))
    files, marks = report.files(), (*TABLE_MARKS, "8675309")
    content = b"\n".join([*files.values(), *map(str.encode, files)]).decode(errors="replace")
    shown = {name for name, title in report.navigation().items() if title}
    assert shown >= {section.name for section in sections_for("texts")}
    expected = set(marks) - {"zqreply"} if "texts" in consent else set()
    assert {mark for mark in marks if mark in content} == expected
    assert any("/data/explore/" in name for name in files) == (len(consent) == 2)
    assert any("/data/compare/items/" in name for name in files) == (len(consent) == 2)
    assert any("/data/fixes/" in name for name in files) == ("texts" in consent)
    results = json.loads(files["report/results.json"])
    columns = {column["name"]: column for column in results["columns"]["columns"]}
    assert columns["topic"]["encoded"] and results["fixes"]["duplicates"]["rows"] == 2
    assert results["fixes"]["labels"][0]["rows"] and results["fixes"]["mistakes"]["slices"]
    if "texts" not in consent:
        assert not re.search(rf"(?:\b(?:{'|'.join(FILLER)}) ){{5}}", content)
        assert {value["name"] for value in columns["owner"]["values"]} == {"sales", None}
        assert b"<th>Row</th>" not in files["report/fixes/index.md"]
        for name in ("columns", "fixes", "explore"):
            assert b"Left out of this site" in files[f"report/{name}/index.md"]


TEXT_MARKS = ["zqtext", "zqmail", "zqhandle", "zqfew", "zq4711"]


@pytest.fixture(scope="module")
def marked_texts():
    """The marks would make the best keywords: they are in the top texts of one topic's axis."""
    frame = tickets().drop(columns="topic")
    frame["embedding"] = [vector * [9, *[1] * 15] for vector in frame.embedding]  # an outlier
    top = frame.index[frame.text.str.contains("tyre|engine|petrol")]
    frame.loc[top, "text"] += " zqmail@example.org @zqhandle zq4711"
    frame.loc[top[:4], "text"] += " zqfew"
    frame["text"] = [f"zqtext{row} {text}" for row, text in enumerate(frame.text)]
    return frame


def single_shadows(files, frame):
    """Whether a site has a table of vectors, or a text's own in a picture or in its results."""
    numbers = set(re.findall(rb"-?\d+\.\d+", files["report/results.json"]))
    own = ({f"{value:.6g}".encode() for value in row.astype("f")} for row in frame.embedding)
    drawn = any(re.search(rb'shadow-label">zqtext', content) for content in files.values())
    tables = any(TABLES.search(name) or "/dimensions/0.csv" in name for name in files)
    return drawn or tables or any(len(values & numbers) > 8 for values in own)


@pytest.mark.parametrize("publish", [{}, {"vectors": True}, {"texts": True}, BOTH])
def test_texts_need_their_consent_and_their_vectors_need_both(tmp_path, marked_texts, publish):
    report = Report(settings_for(tmp_path, marked_texts, publish=publish))
    files = report.files()
    content = b"\n".join(files.values()).decode(errors="replace").lower()
    found = {mark for mark in TEXT_MARKS if mark in content} - {"zqfew"}
    assert found == (set(TEXT_MARKS) - {"zqfew"} if "texts" in publish else set())
    assert single_shadows(files, marked_texts) == (publish == BOTH)
    assert set(report.withheld) == BOTH.keys() - publish.keys()
    names = json.loads(files["report/results.json"])["axes"]["naming"]["names"]
    assert set(re.findall("[a-z]+", " ".join(filter(None, names)))) == {
        word for words in TOPICS.values() for word in words
    }
    if not publish:
        assert "zqfew" not in content
        assert b'class="on-atlas ' in files["index.md"], "keywords' shadows stand in"
        assert single_shadows(report.files(preview=True), marked_texts)


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b", "c", "d", "e", "7"]), max_size=5)))
def test_a_word_needs_five_different_texts(texts):
    different = {frozenset(word.lower() for word in text) - {"7"} for text in texts}
    expected = [word for word in "abcde" if sum(word in text for text in different) >= 5]
    assert common_words(texts).words == expected


@pytest.mark.parametrize(
    "pieces",
    [
        ["ann@example.org"],
        ["ann", ".", "lee", "@", "example", ".", "org"],
        ["@", "ann"],
        ["https", "://", "example", "/", "ann"],
        ["example.org"],
        ["/", "home", "/", "ann", "/", "notes"],
        ["555-0100"],
        ["DE89x"],
        ["٤٢"],
        ["two words"],
    ],
)
def test_addresses_and_numbers_are_never_common_however_they_are_cut(pieces):
    spaces = [True, *[False] * (len(pieces) - 1), True, False]
    texts = [Sentence([word, *pieces, "bye"], spaces) for word in PLAIN]
    assert common_words(map(words_outside_addresses, texts)).words == ["bye"]
