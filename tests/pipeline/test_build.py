import html
import re
import shutil
import subprocess
import sys

import pytest

from conceptual_shadows import ShadowsError
from conceptual_shadows.pipeline.build import refresh
from made_up import planted, write_vectors


def mkdocs_build(folder):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_swap_leaves_no_old_page_and_survives_mkdocs(work):
    work.build("first.vec")
    assert work.results()["outliers"] == [3, 7]
    mkdocs_build(work.out)
    work.build("second.vec")
    assert {p.name for p in work.out.glob("*/report/dimensions/[0-9]")} == {"1", "4"}
    shutil.rmtree(work.out / "docs/report")
    mkdocs_build(work.out)
    assert work.results("site")["outliers"] == [1, 4]


def test_the_same_inputs_give_the_same_report_without_a_local_path(work):
    work.build("first.vec", only=["register", "dimensions"])
    first = work.snapshot("docs")
    assert not any(str(work.path).encode() in data for data in work.snapshot().values())
    shutil.rmtree(work.out), shutil.rmtree(work.path / "cache")
    work.build("first.vec", only=["register", "dimensions"])
    assert work.snapshot("docs") == first


def test_an_unchanged_rebuild_writes_nothing(work):
    def times():
        return {p: p.stat().st_mtime_ns for p in work.out.rglob("*") if ".shadows" not in p.parts}

    project = work.build("first.vec")
    before = times()
    work.build(), refresh(project)
    assert times() == before


def test_a_new_address_rebuilds_the_site(work, monkeypatch):
    work.build("first.vec")
    monkeypatch.setenv("SITE_URL", "https://example.org/project/")
    work.build()
    assert "https://example.org/project/report/" in (work.out / "site/sitemap.xml").read_text()


def test_a_users_template_overrides_one_block_and_recomputes_nothing(work, capsys):
    project = work.build("first.vec")
    (work.out / "mine/pages").mkdir(parents=True)
    template = work.out / "mine/pages/layout.md.j2"
    template.write_text(
        '{% extends "default/pages/layout.md.j2" %}'
        "{% block introduction %}Mine: {{ embeddings.dimensions }}{% endblock %}"
    )
    (work.out / "shadows.toml").write_text('templates = "mine"\nembeddings = "../first.vec"')
    capsys.readouterr()
    refresh(project)
    page = (work.out / "docs/report/layout/index.md").read_text()
    assert "Mine: 12" in page and "The distance map" in page
    steps = [line for line in capsys.readouterr().err.splitlines() if line.endswith("...")]
    assert steps == ["Writing the pages ..."]
    template.write_text("\n{{ no_such_name }}")
    with pytest.raises(ShadowsError, match=r"layout\.md\.j2, line 2: 'no_such_name'"):
        refresh(project)


def test_a_saved_layout_makes_two_reports_match(work):
    work.build("first.vec")
    cells = work.results()["layout"]["cells"]
    shutil.copy(work.out / "docs/report/data/layout.json", work.out)
    write_vectors(work.path / "third.vec", planted(seed=5))
    work.build("third.vec")
    assert work.results()["layout"]["cells"] != cells
    (work.out / "shadows.toml").write_text('[layout]\nfile = "layout.json"')
    work.build("third.vec")
    assert work.results()["layout"]["cells"] == cells
    with pytest.raises(ShadowsError, match="is for 12 dimensions"):
        work.build("second.vec")


def test_awkward_tokens_stay_text_and_explicit_ones_stay_out_of_search(work):
    tokens = ["<b>x</b>", "a|b", "{{7*7}}", "=1+1", "../x", "*em*"]
    embeddings = planted(words=[*tokens, "porn"])
    embeddings.table[80:86, 3], embeddings.table[86, 7] = 5, 5
    write_vectors(work.path / "odd.vec", embeddings)
    (work.path / "shadows.toml").write_text(f"layout.gallery = {[*tokens, 'porn']}")
    work.build("odd.vec")
    for name in ("layout", "dimensions/3"):
        page = (work.out / f"site/report/{name}/index.html").read_text()
        assert "<b>x" not in page and "<em>em" not in page
        assert all(token in html.unescape(page) for token in tokens)
    assert "porn" in (work.out / "site/report/dimensions/7/index.html").read_text()
    assert "porn" not in (work.out / "site/report/layout/index.html").read_text()
    assert "porn" not in (work.out / "site/search/search_index.json").read_text()


def test_a_first_build_that_is_refused_leaves_nothing(work):
    with pytest.raises(ShadowsError, match="Did you mean 'layout'"):
        work.build("first.vec", only=["layuot"])
    with pytest.raises(ShadowsError, match=r"Did you mean 'first\.vec'"):
        work.build("frist.vec")
    assert not work.out.exists()


def test_edited_pages_stay_until_the_report_changes_and_are_then_set_aside(work, capsys):
    work.build("first.vec")
    names = ["docs/index.md", "docs/report/layout/index.md"]
    for name in names:
        with (work.out / name).open("a") as page:
            page.write("\nMy remark.\n")
    work.build()
    assert "My remark." in (work.out / "site/index.html").read_text()
    work.build("second.vec")
    assert ", ".join(names) in capsys.readouterr().err
    kept = {path.as_posix() for path, data in work.snapshot(".").items() if b"My remark" in data}
    assert kept == {f"set-aside/1/{name}" for name in names}
    (work.out / "docs/index.md").write_text("# All mine")
    work.build("first.vec")
    assert (work.out / "set-aside/2/docs/index.md").read_text() == "# All mine"
    work.build("second.vec")
    assert len(list(work.out.glob("set-aside/*"))) == 2


def test_a_report_without_its_manifest_leaves_no_old_data(work):
    (work.path / "shadows.toml").write_text("publish.vectors = true")
    work.build("first.vec")
    (work.out / "docs/report/.shadows-files.json").unlink()
    work.build("second.vec")
    assert {p.name for p in work.out.glob("*/report/data/dimensions/*")} == {"1.csv", "4.csv"}


def test_the_navigation_follows_the_sections_also_within_one_mkdocs_build(work):
    def listed():
        page = (work.out / "site/report/index.html").read_text()
        return set(re.findall(r'href="(\w+)/" class="md-nav__link"', page))

    work.build("first.vec", only=["layout"])
    assert listed() == {"layout"}
    (work.out / ".shadows/settings.json").write_text('{"format": 2, "only": ["dimensions"]}')
    mkdocs_build(work.out)
    assert listed() == {"layout", "dimensions"}
