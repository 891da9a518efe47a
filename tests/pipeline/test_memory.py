import pytest

from conceptual_shadows import ShadowsError
from conceptual_shadows.pipeline.memory import recall, remember
from conceptual_shadows.pipeline.project import Project


@pytest.fixture
def project(work):
    work.out.mkdir()
    return Project(work.out)


def built_with(project, file=None, **flags):
    settings, memory = recall(project, file, {f"embeddings.{k}": v for k, v in flags.items()})
    remember(project, memory)
    return settings


def test_a_flag_is_remembered_until_its_setting_is_edited(work, project):
    own = work.out / "shadows.toml"
    own.write_text('embeddings = "en_core_web_md"')
    built_with(project, source="first.vec")
    own.write_text('seed = 4\nembeddings = "en_core_web_md"')
    settings = built_with(project)
    assert (settings.seed, settings.embeddings.source) == (4, str(work.path / "first.vec"))
    own.write_text('embeddings = "../second.vec"')
    assert built_with(project).embeddings.source == str(work.path / "second.vec")
    own.write_text('embeddings = "en_core_web_md"')
    assert built_with(project).embeddings.source == "en_core_web_md"


def test_a_given_file_is_followed_and_outlives_its_deletion(work, project):
    file = work.path / "other.toml"
    file.write_text('seed = 1\nembeddings = "first.vec"')
    built_with(project, file)
    file.write_text('seed = 2\nembeddings = "first.vec"')
    assert built_with(project).seed == 2
    file.unlink()
    assert built_with(project).embeddings.source == str(work.path / "first.vec")
    (work.out / "shadows.toml").write_text("seed = 3")
    assert built_with(project).seed == 3


def test_labels_stay_with_the_matrix_that_they_came_with(work, project):
    built_with(project, source="a.npy", labels="a.txt")
    assert built_with(project).embeddings.labels == work.path / "a.txt"
    assert built_with(project, source="first.vec").embeddings.labels is None


def test_labels_can_follow_in_the_settings(work, project):
    built_with(project, source="a.npy")
    (work.out / "shadows.toml").write_text('embeddings.labels = "a.txt"')
    assert built_with(project).embeddings.labels == work.out / "a.txt"


def test_a_project_moves_with_the_vectors_inside_it(work, project):
    built_with(project, source="out/inside.vec")
    moved = work.out.rename(work.path / "moved")
    assert built_with(Project(moved)).embeddings.source == str(moved / "inside.vec")


def test_memory_of_format_1_opens_and_damage_never_means_the_default(project):
    project.state.mkdir()
    file = project.state / "settings.json"
    file.write_text('{"format": 1, "flags": {"embeddings.source": "en_core_web_md"}}')
    assert recall(project)[0].embeddings.source == "en_core_web_md"
    file.write_text("{")
    with pytest.raises(ShadowsError, match="damaged"):
        recall(project)
