import gzip
import random
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.corpora import read_corpus
from mistakes.toy import LABELS, ToyTagger

CONLLU = """\
# text = The dog's run.
1 The the DET DT _ 2 det _ _
2-3 dog's _ _ _ _ _ _ _ _
2 dog dog NOUN NN _ 0 root _ _
3 's be AUX VB _ 2 aux _ _
3.1 gone go VERB VB _ _ _ _ _
4 run run VERB VB _ 2 dep _ Gloss=x|SpaceAfter=No
5 . . PUNCT . _ 2 punct _ _

1 # # SYM NN _ 0 root _ _
""".replace(" ", "\t").replace("#\ttext", "# text")
FUZZ_ROUNDS = 600
WORDS = [["The", "dog", "runs", "."], ["1/2", "pan"]]
TAGS = [["DT", "NN", "VB", "."], ["DT", "NN"]]
SPELLINGS = {
    "slashes": "The/DT dog/NN runs/VB ./.\n1/2/DT pan/NN\n",
    "lower case": "\tThe/dt dog/nn runs/vb ./.\n\n\n\t1/2/dt pan/nn",
    "underscores": "# a note\nThe_DT dog_NN runs_VB ._.\n1/2_DT pan_NN\n",
    "chunks": "[ The/DT dog/NN ] runs/VB ./.\n1\\/2/DT pan/NN\n",
    "tabs": "The\tDT\ndog\tNN\nruns\tVB\n.\t.\n\n1/2\tDT\npan\tNN\n",
    "numbered": "1\tThe\tDT\n2\tdog\tNN\n3\truns\tVB\n4\t.\t.\n\n1\t1/2\tDT\n2\tpan\tNN\n",
    "CoNLL-2003": "-DOCSTART- -X- O\n\nThe DT O\ndog NN O\nruns VB O\n. . O\n\n1/2 DT O\npan NN O",
    "spreadsheet": 'Notes;\nWord;Tag\n"The";DT\ndog;NN\nruns;VB\n.;.\n;\n1/2;DT\npan;NN\n',
    "sentence ids": "Sentence,Word,POS\n1,The,DT\n,dog,NN\n,runs,VB\n,.,.\n2,1/2,DT\n2,pan,NN",
    "tags first": "DT The\nNN dog\nVB runs\n. .\n\nDT 1/2\nNN pan",
    "spare cells": "word, tag,\nThe, DT,\ndog, NN,\nruns, VB,\n., .,\n\n1/2, DT,\npan, NN,",
    "trees": "( (S (NP (DT The) (NN dog))\n  (VB runs) (-NONE- *) (. .)))\n(X (DT 1\\/2) (NN pan))",
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="corpus.txt", labels=LABELS, column=None):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_corpus(file, labels, ToyTagger().tokenize, column))

    return write_and_read


def docbin():
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    doc = Doc(
        Vocab(),
        words=["Ann", "runs", ".", "Go"],
        spaces=[True, False, True, False],
        tags=["NN", "VB", ".", "VB"],
        pos=["PROPN", "VERB", "PUNCT", "VERB"],
        ents=["B-PER", "O", "O", "O"],
        sent_starts=[True, False, False, True],
    )
    return DocBin(docs=[doc]).to_bytes()


def test_conllu_keeps_its_tokens_and_spacing(read):
    first, second = read(CONLLU)
    assert (first.words, first.text) == (["The", "dog", "'s", "run", "."], "The dog's run.")
    assert (first.tags, second.words) == (["DT", "NN", "VB", "VB", "."], ["#"])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CONLLU.replace("\n", "\r\n"),
        CONLLU.replace("\t", "   "),
        CONLLU.replace("\n\n", "\n"),
        CONLLU.replace("\n", "\t\n"),
        gzip.compress(CONLLU.encode()),
    ],
)
def test_conllu_as_editors_save_it(read, saved):
    assert read(saved) == read(CONLLU)


def test_the_column_suits_the_model(read):
    universal = ["DET", "NOUN", "AUX", "VERB", "PUNCT"]
    assert read(CONLLU, labels=universal)[0].tags == universal
    assert read(CONLLU, labels=[f"Case=Nom|POS={tag}" for tag in universal])[0].tags == universal
    assert read(CONLLU, column="upos")[0].tags == universal
    with pytest.raises(ShadowsError, match="are not the tagger's, which are O, B-PER"):
        read(CONLLU, labels=["O", "B-PER"])
    with pytest.raises(ShadowsError, match="XPOS, UPOS"):
        read(CONLLU, column="lemma")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_format_gives_the_same_sentences(read, spelling):
    sentences = read(SPELLINGS[spelling])
    assert ([s.words for s in sentences], [s.tags for s in sentences]) == (WORDS, TAGS)


def test_a_docbin_gives_tags_or_entities(read):
    first, second = read(docbin(), "dev.spacy")
    assert (first.text, first.tags, second.words) == ("Ann runs.", ["NN", "VB", "."], ["Go"])
    assert read(docbin(), "dev.spacy", ["O", "B-PER"])[0].tags == ["B-PER", "O", "O"]


def test_plain_text_is_cut_into_sentences(read):
    wrapped = "Stir the onions and/or the leeks in the pan until they are soft\nand brown"
    sentences = read(f'Soup\n\nChop it. Say "done." Wait approx. ten\nadd salt\n{wrapped}')
    assert [s.text for s in sentences] == [
        "Soup",
        "Chop it.",
        'Say "done."',
        "Wait approx. ten",
        "add salt",
        wrapped.replace("\n", " "),
    ]
    assert all(sentence.tags is None for sentence in sentences)


@pytest.mark.parametrize(
    "text", ["Stir well .\nAdd salt .\nWait here .\nEat up .", "Then I ran", "a " * 30 + "b.\nc"]
)
def test_short_prose_is_not_taken_for_columns(read, text):
    assert [sentence.text for sentence in read(text)] == text.splitlines()


def test_a_folder_is_read_file_by_file(tmp_path):
    for name, text in {"b.txt": "pan/NN", "a.txt": "dog/NN", "README": "Notes", ".x": "?"}.items():
        (tmp_path / name).write_text(text)
    assert [s.words for s in read_corpus(tmp_path, LABELS, None)] == [["dog"], ["pan"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CONLLU.replace("\tNOUN", ""), "line 4: CoNLL-U has 10 columns"),
        (CONLLU.replace("4\trun", "x\trun"), "line 7: 'x' is not an ID"),
        (CONLLU.replace("4\trun", "6\trun"), "line 7: has word 6 where word 4"),
        ("the/DT dog/NN\nthe/DT dog runs/VB", "line 2: 'dog' is not written as word/TAG"),
        ("the\tDT\ndog\tNN\nruns\n.\t.", "line 3: needs a word and its tags"),
        ("(S (DT the))\n(S (NN dog)\n", "line 2: the brackets"),
        (b"the/DT\ncaf\xe9/NN", "line 2: not UTF-8"),
        ("the/DT".encode("utf-16"), "line 1: not UTF-8"),
        ("x" * 2_000_000, "line 1: has 1,000,000 characters"),
        ("\n\n", "holds no sentences"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_line_is_named(read, content, message):
    with pytest.raises(ShadowsError, match=f"corpus.txt.*{message}"):
        read(content)


forms = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=5)


@given(st.lists(st.tuples(forms, st.sampled_from(LABELS), st.booleans()), min_size=1, max_size=8))
def test_any_words_survive_conllu(tmp_path_factory, tokens):
    file = tmp_path_factory.mktemp("corpus") / "any.conllu"
    rows = (
        f"{n}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t{'_' if space else 'SpaceAfter=No'}\n"
        for n, (word, tag, space) in enumerate(tokens, 1)
    )
    file.write_text("".join(rows), encoding="utf-8")
    [sentence] = read_corpus(file, LABELS, None)
    assert list(zip(sentence.words, sentence.tags, sentence.spaces, strict=True)) == tokens


def damage(content, rng):
    pieces = [b"\t", b"\n", b" ", b"/", b'"', b"(", b")", b"-", b"#", b",", b"\r", b"9" * 30, b""]
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(content) + 1)
        new = rng.choice([*pieces, rng.randbytes(1), content[: rng.randrange(40)], "²".encode()])
        content = content[:start] + new + content[start + rng.choice([0, 1, 1, 9, 999]) :]
    return content


def test_only_our_error_comes_out_of_damaged_files(read):
    rng, packed = random.Random(0), zlib.decompress(docbin())
    texts = [text.encode() for text in (CONLLU, *SPELLINGS.values(), "Chop it. Stir well.")]
    outcomes = set()
    for number in range(FUZZ_ROUNDS):
        try:
            if number % 10:
                sentences = read(damage(rng.choice(texts), rng))
            else:
                sentences = read(zlib.compress(damage(packed, rng)), "dev.spacy")
        except ShadowsError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            for s in sentences:
                assert all(s.words)
                assert 0 < len(s.words) == len(s.spaces) == len(s.tags or s.words)
    assert outcomes == {"read", "refused"}
