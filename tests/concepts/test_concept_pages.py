import re

import numpy as np
import pytest

import conceptual_shadows as cs
from conceptual_shadows.readers.pairs import read_pairs
from made_up import numbered, write_vectors
from made_up_topics import rendered, topical


def words(topic, start=0, stop=60):
    return [f"{topic}{n}" for n in range(start, stop)]


KA = {"name": "Ka", "words": words("ka", 0, 50)}
RATED = {word: n for n, word in enumerate(words("zz") + words("lo", 0, 30))}


def test_lists_ratings_combinations_and_contrasts(tmp_path):
    (tmp_path / "mixed.txt").write_text("\n".join([*words("ka", 40), *words("LO"), "nowhere"]))
    entries = [
        KA,
        {"words": "mixed.txt"},
        {"all_of": ["ka", "mixed"]},
        {"name": "either", "any_of": ["ka", "mixed"]},
        {"any_of": ["mixed"], "against": "ka"},
        {"name": "rated", "ratings": RATED},
        {"name": "low", "ratings": RATED, "reverse": True},
        {"all_of": ["rated", "mixed"]},
    ]
    texts, results = rendered(tmp_path, topical(), concepts=entries)
    found = {c["definition"]["name"]: c for c in results["concepts"]["concepts"]}
    assert {
        name: (c["words"], c["other_words"]) for name, c in found.items() if not c["is_rated"]
    } == {
        "Ka": (50, 1390),
        "mixed": (80, 1360),
        "ka and mixed": (10, 1430),
        "either": (120, 1320),
        "mixed against ka": (70, 50),
        "rated and mixed": (30, 1410),
    }
    assert found["low"]["raw"]["shadow"] == pytest.approx(
        -np.array(found["rated"]["raw"]["shadow"])
    )
    ka = found["Ka"]
    assert results["axes"]["naming"]["names"][ka["axes"]["strongest"][0]["pixel"]].startswith("ka")
    assert ka["axes"]["recognition"]["one"] > 0.99 and ka["axes"]["focus"] > ka["raw"]["focus"]
    assert {entry["word"] for entry in ka["typicality"]["lookalikes"]} == set(words("ka", 50))
    assert "no vector for 1 entry: “nowhere”" in texts["report/concepts/mixed/index.md"]


def test_pairs_from_the_settings_and_from_a_file(tmp_path):
    pairs = [*map(list, zip(words("ka", 0, 12), words("lo"), strict=False))]
    listed = [*pairs, ["ka0", "lo40"], ["ka40", "nowhere"]]
    (tmp_path / "two.csv").write_text("\n".join(map(",".join, listed)))
    entries = [{"name": "one", "pairs": listed}, {"pairs": "two.csv"}]
    texts, results = rendered(tmp_path, topical(), concepts=entries)
    one, two = results["concepts"]["concepts"]
    vectors = topical().vectors
    assert one["raw"]["shadow"] == pytest.approx((vectors[:12] - vectors[60:72]).mean(0), abs=1e-4)
    assert one["raw"] == two["raw"] and one["axes"]["significant"] >= 2
    assert (one["words"], one["reused"], one["missing"]) == (12, 1, 1)
    assert "12 pairs of words" in texts["report/concepts/two/index.md"]
    from_python = cs.concept_shadow(map(tuple, pairs), embeddings=topical())
    assert from_python.raw.values == pytest.approx(one["raw"]["shadow"], abs=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "she,he\nqueen,king\naunt,uncle\n",
        "she\the\r\n\r\nqueen\tking\r\naunt\tuncle",
        "she he\nqueen king\naunt uncle",
        "she; he\nqueen; king\naunt; uncle",
        ",word1,word2\n0,she,he\n1,queen,king\n2,aunt,uncle",
        "word1,word2\nshe,he\nqueen,king\naunt,uncle",
        '[["she", "he"], ["queen", "king"], ["aunt", "uncle"]]',
    ],
)
def test_files_of_pairs_as_people_save_them(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    assert read_pairs(tmp_path / "pairs.txt") == [
        ["she", "he"],
        ["queen", "king"],
        ["aunt", "uncle"],
    ]


def test_words_beyond_the_analysed_ones_count(tmp_path):
    entries = [{"words": words("zz", 900, 920)}]
    source = {"source": "words.vec", "max_words": 500}
    _, results = rendered(tmp_path, topical(), concepts=entries, embeddings=source)
    (found,) = results["concepts"]["concepts"]
    vectors = topical().vectors
    expected = vectors[1140:1160].mean(axis=0) - vectors[:500].mean(axis=0)
    assert found["unanalysed"] == 20
    assert found["raw"]["shadow"] == pytest.approx(expected, abs=1e-4)


def test_names_stay_text_and_make_safe_folders(tmp_path):
    names = ["../<script>x", "script x", "日本", "porn stars", "CON"]
    texts, _ = rendered(tmp_path, topical(), concepts=[{**KA, "name": name} for name in names])
    pages = {n: t for n, t in texts.items() if n.startswith("report/concepts/")}
    folders = {name.split("/")[2] for name in pages} - {"index.md"}
    assert folders == {"script-x", "script-x-2", "concept-3", "concept-4", "concept-5"}
    shown = re.sub(r'data-word="[^"]*"', "", "".join(pages.values()))
    assert "<script>" not in shown and "porn" not in shown


def test_the_smallest_concepts(tmp_path):
    tiny = numbered(np.random.default_rng(0).normal(size=(10, 2)))
    rated = {"ratings": {f"word{n}": n % 2 for n in range(10)}, "name": "rated"}
    texts, _ = rendered(tmp_path, tiny, concepts=[rated])
    assert "first table of ratings" in texts["report/concepts/index.md"]
    texts, _ = rendered(tmp_path, tiny, concepts=[{"name": "few", "words": words("word", 0, 3)}])
    assert "No pixel is significant" in texts["report/concepts/few/index.md"]


def test_another_language_has_no_default_concepts(tmp_path):
    assert "Add word lists" in rendered(tmp_path, topical())[1]["skipped"]["concepts"]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([{"name": "x"}], "names no words"),
        ([{**KA, "wordnet": "dog.n.01"}], "has wordnet and words"),
        ([{**KA, "reverse": True}], "need `ratings`"),
        ([KA, KA], "Two concepts are called 'Ka'"),
        ([{"words": ["ka1", "nothing"]}], "at least 3 words.*vectors for 1"),
        ([{"words": []}], "vectors for 0"),
        ([{**KA, "against": "ka"}], "different words on each side"),
        ([KA, {"all_of": ["kaa"]}], "no concept 'kaa'. Did you mean 'ka'"),
        ([{"name": "a", "all_of": ["b"]}, {"name": "b", "any_of": ["a"]}], "defined by itself"),
        ([{"ratings": dict.fromkeys(words("ka"), 1)}], "the same rating"),
        ([{"pairs": [["ka1", "lo1", "mi1"]]}], "pairs"),
        ([{"pairs": [["ka1", "lo1"], ["ka1", "lo2"], ["ka2", "lo3"]]}], "3 pairs.*for 2"),
        ([{"pairs": [["ka1", "lo1"]], "against": "ka"}], "Remove `against`"),
        ([{"ratings": "absent.csv"}], "absent.csv"),
    ],
)
def test_mistakes_are_named(tmp_path, entries, message):
    with pytest.raises(cs.ShadowsError, match=message):
        rendered(tmp_path, topical(), concepts=entries)


def test_from_python(tmp_path):
    table = topical()
    path = write_vectors(tmp_path / "words.vec", table)
    found = cs.concept_shadow(words("ka"), against=words("lo"), embeddings=path)
    expected = table.vectors[:60].mean(axis=0) - table.vectors[60:120].mean(axis=0)
    assert found.raw.values == pytest.approx(expected, abs=1e-4)
    assert found.topics[0][1].startswith("ka") and found.words == words("ka")
    assert found._repr_png_().startswith(b"\x89PNG")
    assert cs.concept_shadow(RATED, embeddings=path).topics[0][1].startswith("lo")
    in_memory = cs.concept_shadow(words("ka"), words("lo"), embeddings=table)
    assert in_memory.raw.values == pytest.approx(expected, abs=1e-4)
    with pytest.raises(cs.ShadowsError, match="a name, a path"):
        cs.concept_shadow("dog.n.01", embeddings=table.vectors)
