"""Whatever goes wrong, the last good report and the user's files stay."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from conceptual_shadows import ShadowsError
from conceptual_shadows.pipeline.cache import PACKAGE

BUILD = ("build", "--only", "dimensions", "--out", "out", "--embeddings")

# Dies without cleaning up at the first progress message, write or rename that holds this text.
KILLED = """
import os, sys
from conceptual_shadows import cli, progress
moment = sys.argv.pop(1)
progress.say = lambda text: moment in text and os._exit(9)
sys.addaudithook(lambda event, details: event in ("open", "os.rename")
    and moment in f"{event} {details[0]}" and os._exit(9))
cli.main()
"""


def test_a_build_killed_at_each_step_leaves_a_whole_report(work):
    work.build("second.vec")
    good = work.snapshot()
    moments = ["Loading", "Choosing", "Checking", "Laying out", "Profiling", "Writing the pages"]
    moments += ["report.next/layout", f"os.rename {work.out}/docs/report"]
    shutil.rmtree(work.path / "cache")
    for moment in moments:
        done = subprocess.run([sys.executable, "-c", KILLED, moment, *BUILD, "first.vec"])
        assert done.returncode == 9, moment
        assert work.snapshot() == good
    done = subprocess.run([sys.executable, "-c", KILLED, "Building the site", *BUILD, "first.vec"])
    assert done.returncode == 9
    assert (work.results("docs")["outliers"], work.results("site")["outliers"]) == ([3, 7], [1, 4])
    work.build()  # a flag is saved only by a build that finishes
    assert work.snapshot() == good
    assert not list(work.out.rglob("*.next"))


def test_a_kill_between_the_two_renames_is_undone(work):
    project = work.build("first.vec")
    good = work.snapshot()
    project.report.path.rename(project.state / "report.previous")
    with pytest.raises(ShadowsError, match=r"absent\.vec"):
        work.build("absent.vec")
    assert work.snapshot() == good


def test_bad_input_is_not_remembered(work):
    work.build("first.vec")
    good, settings = work.snapshot(), (work.out / "shadows.toml").read_bytes()
    (work.path / "bad.vec").write_text("<!DOCTYPE html>")
    with pytest.raises(ShadowsError, match=r"bad\.vec"):
        work.build("bad.vec")
    config = (work.out / "mkdocs.yml").read_text()
    (work.out / "mkdocs.yml").write_text(config.replace("name: material", "name: absent"))
    with pytest.raises(ShadowsError, match="MkDocs stopped"):
        work.build("second.vec")
    assert (work.out / "shadows.toml").read_bytes() == settings
    (work.out / "mkdocs.yml").write_text(config)
    work.build()
    assert work.snapshot() == good


def test_a_full_disk(work, shadows):
    work.build("first.vec")
    good = work.snapshot()
    limit = (4096, 4096)  # every larger write fails, as on a full disk
    done = shadows(
        *BUILD,
        "second.vec",
        ok=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    assert "cannot be written" in done.stderr
    assert work.snapshot() == good
    work.build()
    assert work.snapshot() == good


def test_two_builds_at_once_leave_one_whole_report(work, shadows):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: shadows(*BUILD, name), ["first.vec", "second.vec"]))
    assert work.results("docs") == work.results("site")
    pages = {int(p.name) for p in work.out.glob("site/report/dimensions/[0-9]")}
    assert pages == set(work.results()["outliers"])


def test_spaces_and_accents_in_a_c_locale(work, shadows):
    folder = work.path / "mes données"
    folder.mkdir()
    text = (work.path / "first.vec").read_text().replace("word1 ", "café ")
    (folder / "vecteurs é.vec").write_text(text, encoding="utf-8")
    (folder / "shadows.toml").write_text("publish.vectors = true")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shadows(*BUILD, "vecteurs é.vec", cwd=folder, env=plain, errors="replace")
    shadows(*BUILD[:-1], cwd=folder, env=plain, errors="replace")  # from the saved flag
    assert "café" in (folder / "out/site/report/data/dimensions/3.csv").read_text("utf-8")


def test_an_install_and_a_home_where_nothing_can_be_cached(work):
    """Root ignores permissions, so files stand where the cache folders would go."""
    copy = work.path / "install/conceptual_shadows"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for blocked in (copy / "core/__pycache__", work.path / "home"):
        blocked.touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(work.path / "home"))
    script = (
        "import numpy, conceptual_shadows as cs; print(cs.__file__, cs.fit_layout(numpy.eye(4)))"
    )
    environment = os.environ | homes | {"PYTHONPATH": str(copy.parent)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert str(copy) in output and "(2, 2)" in output


@pytest.mark.parametrize("name", ["mkdocs.yml", "hooks.py", "docs/index.md", "site/index.html"])
def test_someone_elses_file_in_the_way_is_refused(work, name):
    (work.out / name).parent.mkdir(parents=True)
    (work.out / name).write_text("mine")
    with pytest.raises(ShadowsError, match="not written by this tool"):
        work.build("first.vec")
    assert list(work.snapshot(".").values()) == [b"mine"]


def test_someone_elses_files_survive_a_swap(work):
    work.build("first.vec")
    names = ["notes.txt", "docs/mine.md", "docs/report/dimensions/3/mine.txt", "site/CNAME"]
    for name in names:
        (work.out / name).write_text("mine")
    work.build("second.vec")
    assert [(work.out / name).read_text() for name in names] == ["mine"] * 4
    (work.out / "docs/report/dimensions/3/index.md").write_text("mine")
    with pytest.raises(ShadowsError, match="not written by this tool"):
        work.build("first.vec")
    assert (work.out / "docs/report/dimensions/3/index.md").read_text() == "mine"


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_numba_cache_is_compiled_and_cached_again(tmp_path, pattern):
    script = "import numpy, conceptual_shadows as cs; print(cs.fit_layout(numpy.eye(4)).cells)"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first = subprocess.check_output([sys.executable, "-c", script], env=environment)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(b"damaged")
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == first
    assert file.read_bytes() != b"damaged"
