"""Files that 0.1.0 misread or refused: each is read rightly, or stops with the right question."""

import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers import delimited, records, roles, tables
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


VECTORS = {"pan": [0.5, 1.5], "hot oil": [2.5, -3.5], "word": [4.5, 0.25]}


def rows(header, form, **more):
    """`form` has {w}, {x}, {y}, the row's number {n}, and a class {c}."""
    lines = [
        form.format(w=word, x=x, y=y, n=n, c="aab"[n], i=[7, 3, 12][n], **more)
        for n, (word, (x, y)) in enumerate(VECTORS.items())
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", rows('"V1" "V2"', '"{w}" {x} {y}')),
        ("a.txt", rows("", '"{w}" {x} {y}')),
        ("a.txt", rows('"word" "V1" "V2"', '"{i}" "{w}" {x} {y}')),
        ("a.tsv", rows('"V1"\t"V2"', '"{w}"\t{x}\t{y}')),
        ("a.csv", rows('"","V1","V2"', '"{w}",{x},{y}')),
        ("a.txt", rows("word\t0\t1", "{w}\t{x}\t{y}")),
        ("a.txt", rows("", "{n}\t{w}\t{x}\t{y}")),
        ("a.txt", rows("# made today", "{w} {x} {y}\n# checked")),
        ("a.csv", rows("# made today, by hand\nword,x,y", "{w},{x},{y}\n# checked, twice")),
        ("a.csv", rows(",0,1,label", "{w},{x},{y},{c}")),
        ("a.csv", rows("Unnamed: 0,Wort,d0,d1", "{i},{w},{x},{y}")),
        ("a.csv", rows("word,x,y", "{w},{x},{y}") + "Total,7.5,-1.75\n"),
        ("a.csv", rows("text,ids,embedding", '{w},"[{n}, {i}]","[{x}, {y}]"')),
        ("a.csv", rows("text,ids,d0,d1", '{w},"[{n}, {i}]",{x},{y}')),
        ("a.csv", rows("text,tokens,e", '{w},{i},"[np.float64({x}), np.float64({y})]"')),
        ("a.csv", rows("text,e", '{w},"array([{x}, {y}], dtype=float32)"')),
        ("a.csv", rows("text,e", "{w},\"tensor([[{x}, {y}]], device='cuda:0')\"")),
        ("a.csv", rows("note,text,d0,d1", "one; {c},{w},{x},{y}")),
        ("a.csv", rows("source,span,vector", "{c},{w},[{x} {y}]")),
        ("a.jsonl", rows("", '{{"id": {n}, "text": "{w}", "embedding": [{x}, {y}]}}')),
        ("a.tsv", rows("", "{w}\t{x},{y}")),
        ("a.txt", rows("My vectors, made in May", "{w} {x} {y}")),
        ("a.json", json.dumps(VECTORS)),
        ("a.json", json.dumps({"words": list(VECTORS), "vectors": list(VECTORS.values())})),
    ],
)
def test_ordinary_tables_of_vectors(save, name, content):
    loaded = load_embeddings(save(name, content))
    assert dict(zip(loaded.words, loaded.vectors.tolist(), strict=True)) == VECTORS


@pytest.mark.parametrize(
    ("content", "question", "answer"),
    [
        (rows("a,b,0,1", "{w},t{n},{x},{y}"), '`a` .* or `b` .*--word-column "a"', ("a", None)),
        (rows("w,r0,r1,i0,i1", "{w},{x},{y},{y},{x}"), '"r0:r1" or "i0:i1"', (None, "r*")),
        (rows("word,0,1,0,1", "{w},{x},{y},{y},{x}"), '"#2:#3" or "#4:#5"', (None, "#2:#3")),
        (rows("word,0,1,0.1,1.1", "{w},{x},{y},{y},{x}"), '"0:1" or "0.1:1.1"', (None, "0:1")),
        (rows("w,p,q", "{w},[{x} {y}],[{y} {x}]"), '--vector-column "p"', (None, 2)),
        (rows("w,ids,x,y", "{w},[{n} {i}],{x},{y}"), '"ids" or "x:y"', (None, "x:y")),
        (rows("", "{w},{i},{x},{y}"), '"3:4" or "2:4"', (None, "3:4")),
        (rows("", "{i},{w},{x},{y}"), '"3:4" or "1,3,4"', (None, "3,4")),
        (rows("word,w,0,1", "doc,{w},{x},{y}"), "`word` mostly repeats", ("2", None)),
    ],
)
def test_a_question_and_its_answer(save, content, question, answer):
    with pytest.raises(ShadowsError, match=question):
        load_embeddings(save("a.csv", content))
    loaded = load_embeddings(save("a.csv", content), None, *answer)
    assert dict(zip(loaded.words, loaded.vectors.tolist(), strict=True)) == VECTORS


def test_one_line_says_what_was_read_and_what_was_not(save, capsys):
    load_embeddings(save("a.csv", rows("text,year,embedding", "{w},{i},[{x} {y}]")))
    assert capsys.readouterr().err == (
        "a.csv: 3 rows; words from `text`; 2 dimensions from `embedding`; not used: `year`\n"
    )


def test_r_escapes_quotes_with_a_backslash(save):
    content = '"x"\t"y"\n"say \\"hi\\""\t0.5\t1\n"b"\t2\t3.5\n'
    assert load_embeddings(save("a.tsv", content)).words == ['say "hi"', "b"]


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_keys_with_spaces(save, end):
    words = [f"w{n}" + ["", " ab", " fox", " of the sea"][n % 4] for n in range(3000)]
    vectors = np.random.default_rng(0).normal(size=(3000, 40)).astype(np.float32)
    records = (f"{w} ".encode() + v.tobytes() + end for w, v in zip(words, vectors, strict=True))
    loaded = load_embeddings(save("a.bin", b"3000 40\n" + b"".join(records)))
    assert loaded.words == words
    np.testing.assert_array_equal(loaded.vectors, vectors)


def test_other_formats_are_named(save, tmp_path):
    feather.write_feather(pa.table({"word": ["a"]}), tmp_path / "a.feather")
    raw = np.random.default_rng(0).normal(size=64).astype(np.float32).tobytes()
    for path, name in [
        (tmp_path / "a.feather", "Feather.*Export"),
        (save("a.bytes", raw), "binary.*numpy.fromfile"),
        (save("a.xls", b"\xd0\xcf\x11\xe0" + raw), "office document"),
        (save("a.csv", "text,e\na,[0.5 1.5 ... 2.5]\n"), "left values out|no column"),
    ]:
        for read in (load_embeddings, read_ratings):
            with pytest.raises(ShadowsError, match=name):
                read(path)


@pytest.mark.parametrize(
    ("name", "content", "column", "words"),
    [
        ("metadata.tsv", "unit\n4\n5\n6\n", None, "456"),
        ("metadata.tsv", "Wort\na\nb\nc\n", "Wort", "abc"),
        ("labels.csv", 'Wort\na\n"b"\nc\n', None, "abc"),
        ("labels.csv", "My list\n\nword\na\nb\nc\n", None, "abc"),
        ("labels.csv", ",0\n0,a\n1,b\n2,c\n", None, "abc"),
        ("words.txt", "# in order\na\nb\nc\n", None, "abc"),
        ("words.txt", "a, b\nc, d\ne, f\n", None, ["a, b", "c, d", "e, f"]),
        ("metadata.tsv", "x\ty\na\td\nb\te\nc\tf\n", "y", "def"),
        ("labels.jsonl", '{"text": "a"}\n{"text": "b"}\n{"text": "c"}\n', None, "abc"),
    ],
)
def test_labels(save, name, content, column, words):
    matrix = save("tensors.tsv", "0.5\t1.5\n2.5\t3.5\n4.5\t5.5\n")
    assert load_embeddings(matrix, save(name, content), column).words == list(words)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "Wort\na\nb\nc\n", 'header, say so with --word-column "Wort"'),
        ("a.csv", "word\na\nb\n", "words for the 3 rows"),
        ("a.txt", "food\nfood\nfood\n", "mostly repeats"),
        ("a.json", '{"a": 90, "b": 8, "c": 7}', "not row numbers"),
    ],
)
def test_labels_that_do_not_name_the_rows(save, name, content, message):
    with pytest.raises(ShadowsError, match=message):
        load_embeddings(save("m.tsv", "0.5\t1.5\n2.5\t3.5\n4.5\t5.5\n"), save(name, content))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Hot dog\nOlive oil\nToken\nSalt\n", ["Hot dog", "Olive oil", "Token", "Salt"]),
        ("token, salt, hot dog\n", ["token", "salt", "hot dog"]),
        (
            "well, yes\nno, thanks\nindeed\nso, then\n",
            ["well, yes", "no, thanks", "indeed", "so, then"],
        ),
        ('"well, yes"\n"no, thanks"\n', ["well, yes", "no, thanks"]),
        ("a, b, c\nd, e, f\ng\n", "abcdefg"),
        ("a 12\nhot dog 3\n", ["a", "hot dog"]),
        ("  12 a\n   3 b\n", "ab"),
        ("['a', 'b']", "ab"),
        ('[["a", 12], ["b", 3]]', "ab"),
        ("hot dog\nold oil\n\ntoken\nb\n", ["hot dog", "old oil", "token", "b"]),
        ("a, term, b\nc, d, e\n", ["a", "term", *"bcde"]),
        ("word count\na 12\nb 3\n", "ab"),
        ('{"a": 12, "b": 3}', "ab"),
        ('{"0": "a", "1": "b"}', "ab"),
        ('{"words": ["a", "b"]}', "ab"),
        ('"x"\n"a"\n"b"\n', "xab"),
        (",word\n0,a\n1,b\n", "ab"),
    ],
)
def test_word_lists(save, content, words):
    assert read_words(save("a.txt", content)) == list(words)


def test_word_lists_that_leave_a_choice(save):
    with pytest.raises(ShadowsError, match="one phrase or several"):
        read_words(save("a.txt", "pan, oil\nsalt, mug\n"))
    table = save("a.csv", "de,en,n\nTopf,pot,1\nSalz,salt,7\n")
    with pytest.raises(ShadowsError, match='word_column = "de"'):
        read_words(table)
    assert read_words(table, "en") == ["pot", "salt"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,scale,score\na,joy,1\na,fear,0\nb,joy,0\nb,fear,1\n", "several rows.*`scale`"),
        ("a\tjoy\t1\na\tfear\t0\nb\tjoy\t0\nb\tfear\t1\n", "several rows|word_column"),
        ("word1,word2,score\na,b,1.5\na,c,2\na,d,3\n", "pairs of words"),
        ("word,cue,score\na,b,1.5\nb,c,2\nc,a,3\n", "pairs of words"),
        ("a\tb\t1.5\nc\td\t2\n", "ambiguous.*word_column = 1"),
        ("7,a,1.5\n2,b,2\n9,c,3\n", "ambiguous.*rating_column"),
    ],
)
def test_ratings_belong_to_single_words(save, content, message):
    with pytest.raises(ShadowsError, match=message):
        read_ratings(save("a.csv", content))


@pytest.mark.parametrize(
    "content",
    [
        "1,a,1.5\n0,b,2\n",
        "word,rater,score\na,x,1\na,y,2\nb,x,2\nb,y,2\n",
        '"word" "score"\n"1" "a" 1.5\n"2" "b" 2\n',
        '{"a": 1.5, "b": 2}',
    ],
)
def test_ratings(save, content):
    assert read_ratings(save("a.csv", content)) == {"a": 1.5, "b": 2}


def test_none_is_a_label(save):
    def read(*labels):
        lines = [f"Text {n},{label}" for n, label in enumerate(labels * 4)]
        return read_scored_texts(save("a.csv", "\n".join(["text,label", *lines])), Columns())

    assert read("none", "severe", "mild").scores[:3].tolist() == [0, 2, 1]
    with pytest.raises(ShadowsError, match="one of 3 labels"):
        read("racism", "sexism", "none")


def test_fasttext_lines(save):
    found = read_scored_texts(save("a.txt", "__label__2 Fine, yes\n__label__1 Poor\n"), Columns())
    assert (found.texts, found.scores.tolist()) == (["Fine, yes", "Poor"], [2, 1])
    with pytest.raises(ShadowsError, match="line 1 needs one fastText label"):
        read_scored_texts(save("a.txt", "__label__a __label__b Fine\n"), Columns())


def sentence(form, gap="\n"):
    tokens = [("The", "DT"), ('"dog', "NN"), ("runs", "VBZ"), (".", ".")]
    return gap.join(form.format(w=w, t=t, n=n) for n, (w, t) in enumerate(tokens)) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        "\n".join([sentence("{w}\t{t}")] * 2),
        "\n".join([sentence("{w}\t{t}\t{w}e")] * 2),
        "\n".join([sentence("doc/a  0  {n}  {w}  {t}  (NP*)  -  speaker")] * 2),
        "#begin document\n"
        + "\n".join(sentence("d 0 {n} {w} {t} * - - - Ann *" + " *" * n + " -") for n in (1, 3)),
        "word,tag,sentiment\n" + "\n".join([sentence("{w},{t},{n}")] * 2),
        "sent,word,tag\n" + sentence("1,{w},{t}").replace("1,r", "１,r") + sentence("2,{w},{t}"),
        "sent,word,tag\n" + "".join(sentence("NA,{w},{t}").replace("NA", n, 1) for n in "12"),
        "Wort;Art\n" + "\n".join([sentence("{w};{t}")] * 2),
        sentence("{w}|{t}|O", " ") * 2,
        "\n".join([sentence("{w}/{t}")] * 2),
        '=====\n\n[ The/DT "dog/NN ]\nruns/VBZ ./.\n' * 2,
    ],
)
def test_corpora(save, content):
    found = [(s.text, s.tags) for s in read_corpus(save("a.txt", content), PENN, None)]
    assert found == [('The "dog runs .', ["DT", "NN", "VBZ", "."])] * 2


def test_a_corpus_that_leaves_a_choice(save):
    path = save("a.txt", sentence("doc\t{w}e\t{w}\t{t}\tNN"))
    with pytest.raises(ShadowsError, match="word_column = 2"):
        list(read_corpus(path, PENN, None))
    with pytest.raises(ShadowsError, match="gold tags is ambiguous"):
        list(read_corpus(path, PENN, None, word_column=3))
    [found] = read_corpus(path, PENN, None, "4", word_column=3)
    assert (found.words[0], found.tags[0]) == ("The", "DT")


def test_only_space_after_joins_words(save):
    row = "{}\ta\t_\t_\tNN\t_\t0\t_\t_\t{}\n"
    path = save("a.conllu", row.format(1, "CorrectSpaceAfter=No") + row.format(2, "SpaceAfter=No"))
    assert next(read_corpus(path, PENN, None)).spaces == [True, False]


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parts"])
def test_a_table_of_texts_in_batches(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 1)
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", 5000)
    vectors = np.random.default_rng(0).normal(size=(1200, 3)).astype(np.float32)
    texts = [f'Line "{n}",\nand\nmore' for n in range(1200)]
    prices = [None, *range(1198), 0.5]
    data = pa.table({"text": texts, "price": prices, "day": ["2024-05-01"] * 1200})
    data = data.append_column("e", pa.array(vectors.tolist()))
    path = tmp_path / kind
    if kind == "csv":
        data.to_pandas().assign(e=vectors.tolist()).to_csv(path, index=False)
    elif kind == "jsonl":
        path.write_text("\n".join(map(json.dumps, data.to_pylist())))
    else:
        path.mkdir()
        for part in range(12):
            parquet.write_table(data.slice(100 * part, 100), path / f"part-{part}.parquet")
    table = tables.open_table(path)
    column = table.choose(roles.vector_role("vector_column = {}"))
    batches = [table.to_matrix(arrays, None) for arrays in table.batches([column])]
    assert len(batches) > 5
    np.testing.assert_array_equal(np.concatenate(batches), vectors)
    typed = {column.name: table.typed(column) for column in table.columns[:3]}
    assert (typed["text"].to_pylist(), typed["price"].to_pylist()) == (texts, prices)
    assert typed["day"][0].as_py().month == 5


def test_flags_and_settings_answer_the_questions(shadows, save):
    values = np.random.default_rng(0).normal(size=(30, 8)).round(3)
    lines = [",".join([f"de{n}", f"en{n}", *map(str, row)]) for n, row in enumerate(values)]
    with pytest.raises(ShadowsError, match='--word-column "de"'):
        load_embeddings(save("a.csv", "\n".join(["de,en,r0,r1,r2,r3,r4,i0,i1,i2", *lines])))
    save("list.csv", "de,en\n" + "".join(f"de{n},en{n}\n" for n in range(9)))
    save("a.toml", '[embeddings]\nwords = "list.csv"\nlist_column = "en"\n')
    flags = ["--word-column", "en", "--vector-column", "r*", "-c", "a.toml", "--json"]
    found = json.loads(shadows("inspect", "a.csv", *flags).stdout)
    assert (found["analysed_words"], found["dimensions"]) == (9, 5)
