"""Comparing two embeddings, on planted differences and against plain formulas."""

import csv
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr

import conceptual_shadows as cs
from conceptual_shadows.core.embeddings import Embeddings
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.texts import Judgements
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.features.compare.directions import THEMES
from conceptual_shadows.features.compare.matching import Side
from conceptual_shadows.features.compare.yardsticks import Knowledge, set_exam
from conceptual_shadows.features.concepts.membership import Definition
from conceptual_shadows.opening import space_of
from conceptual_shadows.pipeline.settings_file import overlay
from conceptual_shadows.readers.pairs import read_queries, read_rated_pairs
from made_up import vocabulary_of, write_vectors
from made_up_texts import BOTH, tickets
from made_up_texts import rendered as rendered_texts
from made_up_topics import SIZE, rendered, topical

A = topical(filler=600)


def turned(vectors, width=None, seed=1, words=A.words):
    """Rotated into this width, scaled, and in another order."""
    rng = np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(width or vectors.shape[1], vectors.shape[1])))[0]
    order = rng.permutation(len(vectors))
    table = (3 * vectors @ turn.T)[order].astype(np.float32)
    return Embeddings("other", [words[row] for row in order], table, language="xx")


def noisy(vectors, size, seed=2):
    return vectors + size * np.random.default_rng(seed).normal(size=vectors.shape)


def without_first_topic():
    direction = unit_rows(A.table[:SIZE].mean(axis=0))
    return turned(A.table - np.outer(A.table @ direction, direction))


def neighbours(vectors):
    cosines = unit_rows(vectors) @ unit_rows(vectors).T
    np.fill_diagonal(cosines, -2)
    return np.argsort(-cosines)[:, :10]


def test_a_rotated_reordered_copy_is_the_same():
    found = cs.open(A).compare(turned(A.table, 40))
    assert found.same and found.shared == len(A) and found.moved == []
    assert found.overlap > 0.999 and found.cka == pytest.approx(1)
    assert found.shuffled_overlap < 0.03 and found.shuffled_cka < 0.06
    assert found.first.reproduced.min() > 0.99 > 0.05 > found.first.shuffled_reproduced
    assert (
        found.first.directions[0].ends.high[0].word == found.second.directions[0].ends.high[0].word
    )


def test_overlap_and_cka_are_the_plain_formulas_on_what_both_have():
    other = noisy(A.table, 0.7)[100:, :16]
    words = [*A.words[100:-5], *"vwxyz"]
    found = cs.open(A).compare(cs.open(turned(other, words=words)))
    x, y = A.table[100:-5].astype(float), other[:-5]
    kept = [len(set(a) & set(b)) for a, b in zip(neighbours(x), neighbours(y), strict=True)]
    first, second = ((m - m.mean(axis=0)) @ (m - m.mean(axis=0)).T for m in (x, y))
    cka = (first * second).sum() / np.linalg.norm(first) / np.linalg.norm(second)
    assert found.overlap == pytest.approx(np.mean(kept) / 10, abs=1e-3)
    assert found.cka == pytest.approx(cka, abs=1e-5) and not found.same
    assert (found.shared, found.first.only_here, found.second.only_here) == (len(x), 105, 5)
    assert sorted(found.second.only_here_examples) == [*"vwxyz"]


def test_unrelated_embeddings_sit_on_the_floor():
    found = cs.open(A).compare(turned(noisy(0 * A.table, 1)))
    assert found.overlap == pytest.approx(found.shuffled_overlap, abs=0.006)
    assert found.cka == pytest.approx(found.shuffled_cka, abs=0.01)
    assert abs(found.first.median_reproduced) < 0.02


def test_planted_moved_items_come_first():
    rows = np.random.default_rng(0).choice(len(A), 12, replace=False)
    vectors = noisy(A.table, 0.2)
    vectors[rows] = noisy(0 * vectors[rows], 1, seed=5)
    found = cs.open(A).compare(turned(vectors))
    assert set(found.moved[:12]) == {A.words[row] for row in rows}
    move = found.most_moved[0]
    row = A.positions[move.label]
    assert move.before == [A.words[near] for near in neighbours(A.table)[row]]
    assert move.after == [A.words[near] for near in neighbours(vectors)[row]]


def test_words_that_only_the_pairs_bring_in_shift_no_neighbours(tmp_path):
    """An alphabetical list is sampled evenly where it is cut, which must not happen here."""
    words = list(map("".join, product("abcdefghij", repeat=3)))[: len(A)]
    (tmp_path / "list.txt").write_text("\n".join(words[:-20]))
    (tmp_path / "pairs.csv").write_text("".join(f"aaa,{words[-n]},{n}\n" for n in range(1, 21)))
    settings = {
        "embeddings": {"words": str(tmp_path / "list.txt")},
        "compare": {"pairs": str(tmp_path / "pairs.csv")},
    }
    tables = (replace(A, words=words, table=t.astype("f")) for t in (A.table, noisy(A.table, 0.5)))
    first, second = (space_of(table, settings, "test") for table in tables)
    moves = first.compare(second).movements
    assert moves.labels == words[:-20] and (moves.before == neighbours(A.table[:-20])).all()


def test_a_lost_topic_is_the_darkest_pixel_on_one_side_only():
    space = cs.open(A)
    found = space.compare(without_first_topic())
    axis = space.axes.transform(A.table[:SIZE]).mean(axis=0).argmax()
    assert found.first.reproduced.argmin() == axis == found.first.axes_by_loss()[0]
    assert found.first.reproduced[axis] < 0.2 and found.second.reproduced.min() > 0.95


@pytest.mark.parametrize("shape", [(20, 2), (21, 100)])
def test_the_smallest_embeddings_can_be_compared(shape):
    vectors = np.random.default_rng(0).normal(size=shape)
    first, copy, other = (
        cs.open(m, labels=range(shape[0])) for m in (vectors, -vectors, vectors**3)
    )
    assert first.compare(copy).same and not first.compare(other).same


def test_a_dominant_direction_is_named_by_the_words_that_mark_it():
    signs = dict(list(THEMES["sentiment"].items())[::3])
    words, lean = [*signs, *A.words[len(signs) :]], np.sign(noisy(np.zeros(len(A)), 1))
    before = replace(A, words=words, table=noisy(0 * A.table, 1, 7).astype("f"))
    unrelated = cs.open(before).compare(turned(np.c_[before.table, 4 * lean], words=words))
    lean[: len(signs)] = list(signs.values())
    found = cs.open(before).compare(turned(np.c_[before.table, 4 * lean], words=words))
    assert found.dominated is found.second and unrelated.second.directions[0].follows == []
    top = found.second.directions[0]
    assert top.share == pytest.approx(16 / 40, abs=0.02) and top.share_in_other < 0.06
    assert [link.name for link in top.follows] == ["sentiment"]


def test_texts_in_memory_against_a_matrix_and_against_an_edit(tmp_path):
    frame = tickets(each=30, filler=60)
    np.save(tmp_path / "b.npy", -np.stack(frame.embedding))
    space = cs.open(frame)
    assert space.compare(tmp_path / "b.npy").same
    found = space.compare(space.edit(erase="topic"))
    assert (found.kind, found.shared, found.scores[0].better) == ("text", 180, "first")


def test_labels_go_with_the_matrix_that_they_came_with():
    before = {"compare.against": "a.npy", "compare.labels": "a.txt", "compare.pairs": "p.csv"}
    assert set(overlay(before, {"compare.against": "b.npy"})) == set(before) - {"compare.labels"}
    assert overlay(before, {"compare.against": "a.npy"}) == before


def test_too_few_shared_items_is_a_clear_error():
    other = replace(A, name="upper", words=[*A.words[:4], *map(str.upper, A.words[4:])])
    with pytest.raises(ShadowsError, match=r"topical and upper have too few shared .*: 4 with"):
        cs.open(A).compare(other)


def exam_of(known, *tables):
    sides = [Side(vocabulary_of(table), lambda table=table: table) for table in tables]
    exam = set_exam([side.items for side in sides], sides, known, 0)
    return exam.differences(*(exam.sit(pool.vectors) for pool in exam.pools))


def test_yardsticks_are_their_plain_formulas_and_find_the_better_one():
    rng, worse = np.random.default_rng(0), noisy(A.table, 2).astype(np.float32)
    pairs = rng.permutation(len(A))[:600].reshape(-1, 2)
    cosines = [np.einsum("ij,ij->i", *unit_rows(m)[pairs.T]) for m in (A.table, worse)]
    ratings = noisy(cosines[0], 0.1).round(1)
    named = [(A.words[a].upper(), A.words[b]) for a, b in pairs]
    answers = [(A.words[row], A.words[near[1]]) for row, near in enumerate(neighbours(A.table))]
    judged = [Judgements("p", [*named, ("no", "no")], [*ratings, 1]), Judgements("q", answers)]
    known = Knowledge(None, [Definition("ka", words=A.words[:SIZE])], judged)
    concept, rated, queries = found = exam_of(known, A, replace(A, table=worse))
    assert concept.second == pytest.approx((neighbours(worse)[:SIZE] < SIZE).mean())
    assert [rated.first, rated.second] == pytest.approx([spearmanr(c, ratings)[0] for c in cosines])
    assert (queries.first, rated.unused) == (0.5, 1)
    assert [difference.better for difference in found] == ["first"] * 3


def test_equally_good_embeddings_show_no_clear_difference():
    pairs = np.random.default_rng(0).permutation(len(A))[:200].reshape(-1, 2)
    ratings = np.einsum("ij,ij->i", *unit_rows(A.table)[pairs.T]).tolist()
    judged = [Judgements("p", [(A.words[a], A.words[b]) for a, b in pairs], ratings)]
    known = Knowledge(None, [Definition("ka", words=A.words[:SIZE])], judged)
    tables = [replace(A, table=noisy(A.table, 1.5, seed).astype("f")) for seed in range(1, 81)]
    verdicts = [exam_of(known, *tables[at : at + 2]) for at in range(0, 80, 2)]
    assert sum(any(d.better for d in found) for found in verdicts) <= 4


@pytest.mark.parametrize(
    "text",
    [
        "cat,dog,7.5\nsun,moon,4\ncup,car,0.5\n",
        "# My pairs\n# Word 1\tWord 2\tHuman (mean)\ncat\tdog\t7.5\nsun\tmoon\t4\ncup\tcar\t0.5\n",
        "Score;Word2;Word1\n7,5;dog;cat\n4;moon;sun\n\n0,5;car;cup\n;a;b\n",
        "word1,word2,POS,SimLex999,SD\ncat,dog,N,7.5,1\nsun,moon,N,4,2\ncup,car,V,0.5,1\n",
        "cat dog 7.5\nsun moon 4\ncup car 0.5\n",
        ",left,right,rating\n0,cat,dog,7.5\n1,sun,moon,4\n2,cup,car,0.5\n",
    ],
)
def test_rated_pairs_as_users_save_them(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    found = read_rated_pairs(tmp_path / "pairs.txt")
    assert found.pairs == [("cat", "dog"), ("sun", "moon"), ("cup", "car")]
    assert found.ratings == [7.5, 4, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        "cat\t12\nsun\t7\n",
        "Answer,Query\n12,cat\n7,sun\n",
        "query,doc_id,relevance\ncat,12,1\ncat,3,0\nsun,7,2\n",
        '{"query": "cat", "answer": 12}\n{"query": "sun", "answer": 7}\n',
    ],
)
def test_queries_as_users_save_them(tmp_path, text):
    (tmp_path / "queries.txt").write_text(text)
    assert read_queries(tmp_path / "queries.txt").pairs == [("cat", "12"), ("sun", "7")]


def test_pairs_that_cannot_be_scored_are_refused(tmp_path):
    (tmp_path / "pairs.csv").write_text("cat,dog,7.5\nsun,moon,4\n")
    space = space_of(A, {"compare": {"pairs": str(tmp_path / "pairs.csv")}}, "test")
    with pytest.raises(ShadowsError, match="only 0 of its 2 rows can be scored"):
        space.compare(A)


def test_the_command(tmp_path, shadows):
    small = topical(width=8, filler=0, topics=("ka", "lo", "mi"))
    vectors = small.table.copy()
    vectors[5] = vectors[-1] + 0.1
    write_vectors(tmp_path / "a.vec", small)
    write_vectors(tmp_path / "b.vec", turned(vectors, words=small.words))
    found = json.loads(shadows("compare", "a.vec", "b.vec", "--json").stdout)
    assert (found["shared"], found["moved"][0]) == (180, "ka5")
    assert 0.9 < found["overlap"] < 1 and 0.9 < found["cka"] < 1
    assert "The two are the same" in shadows("compare", "a.vec", "a.vec").stdout


@pytest.mark.real
@pytest.mark.parametrize("consent", [False, True])
def test_the_section_lists_every_item_only_with_consent(tmp_path, consent):
    other = without_first_topic()
    words = [word.replace("zz599", "zqsecret") for word in other.words]
    write_vectors(tmp_path / "b.vec", replace(other, words=words))
    settings = {"compare": {"against": "b.vec"}, "publish": {"vectors": consent}}
    files, results = rendered(tmp_path, A, "compare", **settings)
    assert results["compare"]["shared"] == len(A) - 1
    assert results["compare"]["most_moved"][0]["label"] in files["report/compare/index.md"]
    assert bool([name for name, text in files.items() if "zqsecret" in text]) == consent
    rows = list(csv.DictReader(files.get("report/data/compare/moved.csv", "").splitlines()))
    assert len(rows) == (len(A) - 1) * consent


@pytest.mark.parametrize("publish", [{}, {"vectors": True}, BOTH])
def test_texts_are_scored_on_their_columns_and_quoted_only_with_consent(tmp_path, publish):
    frame = tickets(filler=200).assign(id=range(1000, 1600), context="zqsecret")
    frame["y_hat"] = frame.topic  # a model's answers are no yardstick
    other = frame.assign(embedding=list(noisy(np.stack(frame.embedding), 3)[:, :12]))
    other.sample(frac=1, random_state=0)[20:].to_parquet(tmp_path / "b.parquet")
    answers = [f"{frame.id[row]:06}" for row in neighbours(np.stack(frame.embedding))[:, 0]]
    frame.assign(answer=answers)[["text", "answer"]].to_csv(
        tmp_path / "q.csv", index=False, header=["query", "answer"]
    )
    compare = {"against": "b.parquet", "queries": "q.csv"}
    files, results = rendered_texts(tmp_path, frame, ["compare"], compare=compare, publish=publish)
    found = results["compare"]
    assert (found["shared"], found["first"]["only_here"]) == (580, 20)
    assert [(d["name"], d["better"]) for d in found["scores"]] == [
        ("topic", "first"),
        ("q.csv", "first"),
    ]
    assert found["first"]["directions"][0]["follows"][0]["name"] == "topic"
    ours = json.dumps(found) + "".join(text for name, text in files.items() if "compare" in name)
    assert any(text in ours for text in frame.text) == (publish == BOTH)
    assert "zqsecret" not in ours
