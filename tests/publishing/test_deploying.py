import json
import shutil
import subprocess

import pytest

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


def test_gh_deploy_publishes_the_users_own_vectors(project, remote, tmp_path, shadows):
    (project / "shadows.toml").write_text("[explore]\nmax_words = 50\n")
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
    (project / "shadows.toml").write_text("[explore]\nenabled = false\n")
    shadows("build", "--only", "explore", cwd=project)  # it may replace what MkDocs wrote
    assert not (project / "site/report/data/explore").exists()


def test_a_clone_of_a_project_builds_the_same_report(project, remote, tmp_path):
    run(project, "git", "add", ".")
    run(project, "git", "commit", "-m", "Start the report")
    assert "report/" not in run(project, "git", "ls-files")
    run(tmp_path, "git", "clone", project, "clone")
    run(tmp_path / "clone", "mkdocs", "build", "--strict")
    results = "site/report/results.json"
    assert (tmp_path / "clone" / results).read_bytes() == (project / results).read_bytes()


def test_zensical_builds_every_page_and_data_file(project):
    expected = {f.relative_to(project / "site") for f in (project / "site/report").rglob("*")}
    shutil.rmtree(project / "site")
    run(project, "zensical", "build")
    assert len(expected) > 2 * len(SECTIONS)
    assert not [path for path in expected if not (project / "site" / path).exists()]
    assert "data-words" in (project / "site/report/explore/index.html").read_text()
