import json
import shutil
import subprocess

import pytest

from conceptual_shadows.pipeline.build import build
from conceptual_shadows.pipeline.sections import SECTIONS

ADDRESS = "https://example.org/project/"


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def remote(project, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    monkeypatch.setenv("SITE_URL", ADDRESS)
    run(tmp_path, "git", "init", "--bare", "remote.git")
    run(project, "git", "init")
    run(project, "git", "remote", "add", "origin", tmp_path / "remote.git")
    return tmp_path / "remote.git"


def test_gh_deploy_publishes_the_users_own_vectors(project, remote, tmp_path, settle):
    settle(project, "publish.vectors = true", "explore.max_words = 50")
    run(project, "mkdocs", "gh-deploy", "--strict")
    run(tmp_path, "git", "clone", "--branch", "gh-pages", remote, "published")
    published = tmp_path / "published"

    results = json.loads((published / "report/results.json").read_text())
    assert (results["embeddings"]["words"], results["explore"]["words"]) == (120, 50)
    assert (published / "report/data/explore/vectors/0.bin").stat().st_size == 50 * (12 + 8)
    assert (published / ".nojekyll").exists()
    assert f"{ADDRESS}report/explore/" in (published / "sitemap.xml").read_text()
    assert '"/project/report/assets/main.js"' in (published / "404.html").read_text()
    files = [f for f in published.rglob("*") if f.is_file() and ".git" not in f.parts]
    assert not [file for file in files if bytes(tmp_path) in file.read_bytes()]
    settle(project, "publish.vectors = true", "explore.enabled = false")
    build(project, only=["explore"])  # it may replace what MkDocs wrote
    assert not (project / "site/report/data/explore").exists()


def test_a_clone_of_a_project_builds_the_same_report(project, remote, tmp_path):
    run(project, "git", "add", ".")
    run(project, "git", "commit", "-m", "Start the report")
    assert "report/" not in run(project, "git", "ls-files")
    run(tmp_path, "git", "clone", project, "clone")
    run(tmp_path / "clone", "mkdocs", "build", "--strict")
    results = "site/report/results.json"
    assert (tmp_path / "clone" / results).read_bytes() == (project / results).read_bytes()


def test_zensical_builds_every_page_and_data_file(project, settle):
    settle(project, "publish.vectors = true")
    build(project, only=["explore"])
    expected = {f.relative_to(project / "site") for f in (project / "site/report").rglob("*")}
    shutil.rmtree(project / "site")
    run(project, "zensical", "build")
    assert len(expected) > 2 * len(SECTIONS)
    assert not [path for path in expected if not (project / "site" / path).exists()]
    assert "data-words" in (project / "site/report/explore/index.html").read_text()
    home = (project / "site/index.html").read_text()
    assert "report/explore/" in home and "report/cnn/" not in home


@pytest.mark.parametrize(
    "command", ["shadows build --only explore", "mkdocs build --dirty", "mkdocs gh-deploy"]
)
def test_what_zensical_built_is_withdrawn_and_the_users_files_stay(
    project, remote, settle, command
):
    def holders():
        files = (f for folder in ("docs", "site", ".cache") for f in (project / folder).rglob("*"))
        return {f.name for f in files if f.is_file() and b"Withdrawn" in f.read_bytes()}

    (project / "mine/pages").mkdir(parents=True)
    (project / "mine/pages/explore.md.j2").write_text("# Withdrawn")
    settle(project, 'templates = "mine"', "publish.vectors = true")
    build(project, only=["explore"])
    (project / "site/.shadows-files.json").unlink()
    (project / "docs/draft.txt").write_text("Withdrawn")
    run(project, "zensical", "build")
    (project / "docs/draft.txt").unlink()
    assert {"search.json", "index.html"} < holders()
    (project / "site/report/data/orphan.bin").write_text("Withdrawn")  # as 0.1.0 left them
    (project / "site/.git/refs").mkdir(parents=True)
    theirs = [project / "site" / n for n in ("CNAME", "report/mine.txt", "assets/a.js", ".git/a")]
    for file in theirs:
        file.write_text("mine")

    settle(project)
    run(project, *command.split())
    assert not holders() and not list(project.rglob("0.bin"))
    assert [file.read_text() for file in theirs] == ["mine"] * 4
    assert (project / "site/.git/refs").is_dir()
    aside = {f.name for f in (project / "set-aside").rglob("*") if f.is_file()}
    assert aside == {"orphan.bin", "draft.txt", ".gitignore"}
    build(project, only=["layout"])
    assert [file.read_text() for file in theirs] == ["mine"] * 4


def test_a_failed_mkdocs_build_keeps_the_users_files(project):
    (project / "site/CNAME").write_text("mine")
    (project / "docs/broken.md").write_bytes(b"\xff")
    assert subprocess.run(["mkdocs", "build"], cwd=project, capture_output=True).returncode
    assert (project / "site/CNAME").read_text() == "mine"


def test_a_build_ends_on_what_is_withheld_and_is_silent_otherwise(project, settle, shadows):
    last = shadows("build", "--only", "explore", cwd=project).stdout.splitlines()[-1]
    assert all(part in last for part in ("shadows serve", "[publish]", "`vectors = true`"))
    assert "texts" not in last
    done = subprocess.run(["mkdocs", "build"], cwd=project, capture_output=True, text=True)
    assert "`vectors = true`" in done.stderr.splitlines()[-1]
    settle(project, "publish.vectors = true")
    done = shadows("build", "--only", "explore", cwd=project)
    assert "[publish]" not in done.stdout + done.stderr
