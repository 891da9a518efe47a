import json
import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptual_shadows import ShadowsError
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import choose, current_settings, save
from conceptual_shadows.pipeline.settings_file import edit, read_file


@pytest.fixture
def project(work):
    work.out.mkdir()
    return Project(work.out)


def built_with(project, file=None, **flags):
    flags = {f"embeddings.{name}": value for name, value in flags.items()}
    choice = choose(project, file, flags, look_nearby=True)
    project.settings_file.touch()
    save(project, choice)
    again = choose(project)
    assert (again.settings, again.changes) == (choice.settings, {})
    return choice.settings


def test_a_flag_goes_into_the_projects_file_and_the_build_says_so(work, project, capsys):
    text = '# Ours\n[embeddings]\nsource = "en_core_web_md"  # for now\n'
    project.settings_file.write_text(text)
    assert built_with(project, source="first.vec").embeddings.source == str(work.path / "first.vec")
    assert project.settings_file.read_text() == text.replace("en_core_web_md", "../first.vec")
    assert 'shadows.toml: embeddings.source = "../first.vec"' in capsys.readouterr().err
    built_with(project, source="./first.vec")
    assert not capsys.readouterr().err and not project.memory_file.exists()


SHAPES = [
    "",
    "seed = 1 # a",
    "# a\rseed = 1\r",
    '# a\nEmbeddings = "x"  # b\n[cnn]\nkernels = 4 # c\n',
    'embeddings.source = "x" # a\nseed = 1\nembeddings.Max-Words = 20 # b\ntagger.source = "t"',
    'embeddings = {source = "x", labels = "l.txt"} # a\n',
    '\ufeff# a\r\n[EMBEDDINGS] # b\r\nLabels = "l.txt" # c\r\n\r\n[[concepts]]\r\nwords = ["é"]',
    'concepts = [\n  "dog.n.01", # a\n]\n[tagger]\n# b\n',
    'embeddings.labels = "l.txt" # a\n',
]
CHANGES = {
    "embeddings.source": st.sampled_from(["y", "z"]),
    "embeddings.max_words": st.integers(10, 99),
    "embeddings.labels": st.none(),
    "tagger.source": st.just("u"),
    "cnn.text": st.text("a\"\\#é'", min_size=1),
    "seed": st.integers(2, 9) | st.none(),
    "extends": st.just("../lab.toml"),
}


@pytest.mark.parametrize("text", SHAPES)
@given(changes=st.fixed_dictionaries({}, optional=CHANGES))
def test_editing_changes_those_values_only_and_keeps_every_comment(tmp_path_factory, text, changes):
    file = tmp_path_factory.getbasetemp() / "edited.toml"
    file.write_bytes(text.encode())
    expected = {key: v for key, v in (read_file(file)[0] | changes).items() if v is not None}
    edit(file, changes)
    assert read_file(file) == (expected, expected.pop("extends", None))
    edited = file.read_bytes().decode()
    assert all(comment in edited for comment in ("# a", "# b", "# c") if comment in text)
    assert edited.count("\r") == edited.count("\n") * ("\r\n" in text)


def test_a_given_file_is_followed_and_the_projects_own_values_win(work, project):
    file = work.path / "other.toml"
    file.write_text('seed = 1\nembeddings = "first.vec"')
    built_with(project, file)
    assert tomllib.loads(project.settings_file.read_text()) == {"extends": "../other.toml"}
    file.write_text('seed = 2\nembeddings = "first.vec"')
    assert built_with(project).seed == 2
    edit(project.settings_file, {"seed": 3})
    assert built_with(project).seed == 3
    with pytest.raises(
        ShadowsError, match=r"other\.toml sets seed = 2.*shadows\.toml sets seed = 3"
    ):
        built_with(project, file)
    file.unlink()
    with pytest.raises(ShadowsError, match=r"shadows\.toml, extends: .*other\.toml is missing"):
        built_with(project)


def test_a_flag_settles_a_contradiction(work, project):
    (work.path / "other.toml").write_text('embeddings = "first.vec"')
    for _ in range(2):
        settings = built_with(project, work.path / "other.toml", source="second.vec")
        assert settings.embeddings.source == str(work.path / "second.vec")


def test_files_may_extend_each_other_in_a_circle(work, project):
    (work.path / "a.toml").write_text('extends = "b.toml"\nseed = 1')
    (work.path / "b.toml").write_text('extends = "out/shadows.toml"\nseed = 2\ncnn.kernels = 5')
    settings = built_with(project, work.path / "a.toml")
    assert (settings.seed, settings.cnn.kernels) == (1, 5)


def test_a_nearby_file_undoes_no_opt_out_and_gives_no_consent(work, project):
    project.settings_file.write_text("explore.enabled = false")
    nearby = work.path / "shadows.toml"
    nearby.write_text("seed = 5\nexplore.enabled = true\npublish.vectors = true")
    settings = built_with(project)
    assert (settings.seed, settings.explore.enabled, settings.publish.vectors) == (5, False, False)
    nearby.write_text("publish.texts = true")
    assert not built_with(project).publish.texts
    assert "own values win" in choose(project, look_nearby=True).note


def test_a_new_project_takes_consent_from_the_file_that_it_is_made_from(work, project):
    (work.path / "shadows.toml").write_text("publish.vectors = true")
    assert built_with(project).publish.vectors


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
def test_a_working_folder_can_be_copied_or_moved(work, project, tmp_path_factory, carry):
    (work.path / "shadows.toml").write_text("seed = 1")
    (work.path / "model").mkdir()
    built_with(project, source="hf:model@2", labels=work.path / "words.txt")
    there = tmp_path_factory.mktemp("elsewhere") / "there"
    carry(work.path, there)
    (there / "shadows.toml").write_text("seed = 2")
    settings = choose(Project(there / "out")).settings
    assert (settings.seed, settings.embeddings.labels) == (2, there / "words.txt")
    assert settings.embeddings.source == f"hf:{there}/model@2"


def test_labels_stay_with_the_matrix_that_they_came_with(work, project):
    built_with(project, source="a.npy", labels="a.txt")
    assert built_with(project).embeddings.labels == work.path / "a.txt"
    assert built_with(project, source="first.vec").embeddings.labels is None
    (work.path / "lab.toml").write_text('embeddings = {source = "a.npy", labels = "a.txt"}')
    assert built_with(project, work.path / "lab.toml", source="b.vec").embeddings.labels is None


def test_labels_can_follow_in_the_settings(work, project):
    project.settings_file.write_text('embeddings.labels = "a.txt"')
    assert built_with(project, source="a.npy").embeddings.labels == work.out / "a.txt"


def test_a_project_moves_with_the_vectors_inside_it(work, project):
    built_with(project, source="out/inside.vec")
    moved = work.out.rename(work.path / "moved")
    assert built_with(Project(moved)).embeddings.source == str(moved / "inside.vec")


def test_commands_that_build_nothing_write_nothing(work):
    (work.path / "shadows.toml").write_text("seed = 7")
    before = set(work.path.rglob("*"))
    assert current_settings(None, {"embeddings.source": "first.vec"}).seed == 7
    assert set(work.path.rglob("*")) == before


SOURCE, LABELS = "embeddings.source", "embeddings.labels"
LAB = {"file": "./lab.toml"}
MIGRATIONS = {  # what 0.1.0 remembered; the project's file; lab.toml; the settings that result
    "a flag": ({"flags": {SOURCE: "b"}, "under_flags": {SOURCE: "a"}}, 'embeddings = "a"', None,
               {"embeddings": {"source": "b"}}),
    "a lapsed flag": ({"flags": {SOURCE: "b"}, "under_flags": {SOURCE: None}}, 'embeddings = "c"',
                      None, {"embeddings": {"source": "c"}}),
    "dropped labels": (
        LAB | {"flags": {SOURCE: "b", LABELS: None}, "under_flags": {SOURCE: "a", LABELS: "./l"}},
        "", 'embeddings = {source = "a", labels = "l"}', {"embeddings": {"source": "b"}}),
    "hidden and edited values": (
        LAB | {"own_values": {"seed": 1, "cnn.width": 2, "cnn.epochs": 3}},
        "seed = 1\n[cnn]\nwidth = 2\nepochs = 4", "seed = 9\ncnn.epochs = 8",
        {"seed": 9, "cnn": {"epochs": 4}}),
    "a hidden opt-out": (LAB | {"own_values": {"explore.enabled": False}},
                         "explore.enabled = false", "explore.enabled = true",
                         {"explore": {"enabled": False}}),
    "a vanished file": (
        LAB | {"file_values": {"errors.sentences": False, "concepts": [{"words": ["a", "b"]}]}},
        "seed = 2", None,
        {"seed": 2, "errors": {"sentences": False}, "concepts": [{"words": ["a", "b"]}]}),
}  # fmt: skip


@pytest.mark.parametrize("case", MIGRATIONS)
def test_what_the_first_release_remembered_is_migrated_once(project, case):
    memory, own, lab, expected = MIGRATIONS[case]
    project.state.mkdir()
    project.memory_file.write_text(json.dumps({"format": 1, "only": ["cnn"], **memory}))
    project.settings_file.write_text(own)
    if lab:
        (project.root / "lab.toml").write_text(lab)
    assert built_with(project).model_dump(exclude_unset=True) == expected
    assert json.loads(project.memory_file.read_text()) == {"format": 2, "only": ["cnn"]}


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 1, "flags": 3}'])
def test_damage_never_means_the_default(project, text):
    project.state.mkdir()
    project.memory_file.write_text(text)
    with pytest.raises(ShadowsError, match="damaged"):
        choose(project)
