import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptual_shadows import ShadowsError
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose

SAMPLE = b'seed = 3\n[embeddings]\nsource = "my.vec"\n[layout]\nmethod = "paper"\n'


def read(folder, content):
    (folder / "shadows.toml").write_bytes(content)
    return choose(Project(folder)).settings


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + SAMPLE.replace(b"\n", b"\r\n"),
        SAMPLE.replace(b"seed", b"Seed").replace(b"[layout]", b"[LAYOUT]"),
        b'seed = "3"\nembeddings = "my.vec"\nlayout.method = "PAPER"',
    ],
)
def test_settings_as_people_type_them(tmp_path, content):
    found = read(tmp_path, content)
    assert found == read(tmp_path, SAMPLE)
    assert (found.seed, found.embeddings.source) == (3, str(tmp_path / "my.vec"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"sead = 1", "no setting 'sead'. Did you mean 'seed'"),
        (b'[layout]\nmetod = "paper"', "layout: there is no setting 'metod'.*'method'"),
        (b"[layout]\nseed = 1", "'seed' belongs at the top"),
        (b'[layout]\nmethod = "x"', "layout, method.*'polished', 'som' or 'paper'"),
        (b"seed = \n", "line 1"),
    ],
)
def test_a_mistake_names_the_place_and_the_remedy(tmp_path, content, message):
    with pytest.raises(ShadowsError, match=f"shadows.toml.*{message}"):
        read(tmp_path, content)


@settings(max_examples=200)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 8), st.binary(max_size=4) | st.sampled_from(
    [b"\\u0000", b"[", b"]]", b"=", b"1e999", b"~nobody/", b"{}", b"true", b"\n"]
))  # fmt: skip
def test_damage_gives_settings_or_a_message(tmp_path_factory, at, length, insert):
    with contextlib.suppress(ShadowsError):
        found = read(tmp_path_factory.mktemp("s"), SAMPLE[:at] + insert + SAMPLE[at + length :])
        assert found.seed >= 0 and "\0" not in found.embeddings.source
