import contextlib
import random

import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.readers.ratings import read_ratings

RIGHT = {"hi": 1.5, "thus": 6.25, "pot": 4.0}
FILES = [
    "hi,1.5\nthus,6.25\npot,4",
    "1.5\thi\t0.3\n6.25\tthus\t0.2\n4\tpot\t0.9\n",
    "1,hi,1.5\n2,thus,6.25\n3,pot,4",
    "My ratings\n\nWord;Formality\nhi;1,5\nthus;6,25\n\npot;4\nmug;\n",
    ",word,formality\n0,hi,1.5\n1,thus,6.25\n2,pot,4",
    "ID,Word,SD,Formality\n7,hi,0.1,1.5\n3,thus,0.2,6.25\n9,pot,0.3,4",
    "word,length,Rating\nhi,2,1\nthus,4,6.25\npot,3,4\nhi,2,2",
    '{"word":"hi","score":1.5}\n{"word":"thus","score":6.25}\n{"word":"pot","score":4}',
]


@pytest.fixture
def read(tmp_path):
    def run(text, *columns):
        (tmp_path / "ratings.csv").write_text(text, encoding="utf-8")
        return read_ratings(tmp_path / "ratings.csv", *columns)

    return run


@pytest.mark.parametrize("text", FILES)
def test_tables_as_people_save_them(read, text):
    assert read(text) == RIGHT


def test_several_ratings_need_a_choice(read):
    text = "word,valence,Arousal\nhi,9,1.5\nthus,8,6.25\npot,7,4"
    with pytest.raises(ShadowsError, match=r"`valence`.*`Arousal`.*rating_column"):
        read(text)
    assert read(text, None, "arousal") == read(text, 1, 3) == RIGHT


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("hi\nthus\npot", (), "no column of numbers"),
        ("1,2\n3,4\n5,7", (), "no column of words"),
        (FILES[0], (None, 3), "no column 3"),
        ("word,score\nhi,1\nthus,high\npot,2\nmug,3", (), "line 3"),
    ],
)
def test_mistakes_are_named(read, text, columns, message):
    with pytest.raises(ShadowsError, match=message):
        read(text, *columns)


def test_damaged_files_raise_only_our_error(read):
    rng = random.Random(0)
    for _ in range(400):
        letters = list(rng.choice(FILES))
        for _ in range(rng.randint(1, 5)):
            letters[rng.randrange(len(letters))] = rng.choice(
                [*',;\t\n"e-0 \0', "", "1e308", "nan"]
            )
        with contextlib.suppress(ShadowsError):
            assert all(abs(rating) < float("inf") for rating in read("".join(letters)).values())
