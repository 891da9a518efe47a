"""A rebuild gives what a build from nothing gives, and makes only what changed."""

import logging
import shutil

import pytest
from mkdocs.structure.pages import Page

from conceptual_shadows.pipeline import page_cache
from conceptual_shadows.pipeline.project_settings import current_settings
from conceptual_shadows.pipeline.report import Report
from conceptual_shadows.pipeline.settings import Settings
from made_up import planted, write_vectors

SECTIONS = ["concepts", "edit", "explore"]
EXTEND = '{{% extends "default/pages/{}.md.j2" %}}{{% block introduction %}}{}{{% endblock %}}'
PUBLISHED = "publish.vectors = true\n"


def concept(name, first):
    return f"[[concepts]]\nname = '{name}'\nwords = {[f'word{first + n}' for n in range(9)]}\n"


@pytest.fixture
def loop(work, monkeypatch):
    """`loop(settings)` builds, and gives the sections worded and the pages converted anew."""
    worded, converted = [], []
    word_pages, render = page_cache.word_pages, Page.render
    monkeypatch.setattr(
        page_cache, "word_pages", lambda s, *rest: worded.append(s.name) or word_pages(s, *rest)
    )
    monkeypatch.setattr(
        Page, "render", lambda page, *rest: converted.append(page.url) or render(page, *rest)
    )
    (work.path / "mine/pages").mkdir(parents=True)

    def build(settings):
        worded.clear(), converted.clear()
        start = 'embeddings = "first.vec"\ntemplates = "mine"\n'
        (work.path / "own.toml").write_text(start + settings)
        work.build(config=work.path / "own.toml", only=SECTIONS)
        return set(worded), set(converted)

    return build


def test_after_each_change_a_rebuild_equals_a_build_from_nothing(work, loop, monkeypatch):
    def override(text):
        (work.path / "mine/pages/explore.md.j2").write_text(EXTEND.format("explore", text))

    one, two = concept("first nine", 0), concept("first nine", 0) + concept("next nine", 9)
    peeking = "{{ sections[4].result.concepts|length }} {{ about.seed }}"
    steps = [
        (PUBLISHED + one, lambda: override(peeking)),
        (PUBLISHED + two, lambda: None),
        (PUBLISHED + two, lambda: override("{{ site.has_data('concepts/next-nine-pixels.csv') }}")),
        (PUBLISHED + one, lambda: None),
        (one, lambda: None),
        (one, lambda: write_vectors(work.path / "first.vec", planted(seed=1))),
    ]
    loop(PUBLISHED + one)
    for number, (settings, change) in enumerate(steps):
        change(), loop(settings)
        rebuilt = work.snapshot()
        with monkeypatch.context() as fresh:
            fresh.setenv("SHADOWS_CACHE", str(work.path / f"cache {number}"))
            shutil.rmtree(work.out), loop(settings)
        assert rebuilt == work.snapshot(), number


def test_only_what_changed_is_worded_and_converted(work, loop):
    settings = PUBLISHED + concept("first nine", 0)
    worded, converted = loop(settings)
    assert worded > set(SECTIONS) and "report/explore/" in converted
    worded, converted = loop(settings + concept("next nine", 9))
    assert worded == {"embeddings", "concepts", "edit"}
    assert "report/concepts/next-nine/" in converted and "report/explore/" not in converted
    (work.path / "mine/pages/explore.md.j2").write_text(EXTEND.format("explore", "Mine"))
    assert loop(settings + concept("next nine", 9)) == ({"explore"}, {"report/explore/"})


def test_a_new_concept_leaves_the_other_work_cached(work, loop):
    loop(concept("first nine", 0))
    parts = set(work.path.glob("cache/stages/part-*"))
    with (work.path / "own.toml").open("a") as file:
        file.write(concept("next nine", 9))
    report = Report(current_settings(work.path / "own.toml", {}), SECTIONS)
    report.files()
    assert set(report.run.computed) == {"concepts.drawn_own", "edit.study"}
    added = set(work.path.glob("cache/stages/part-*")) - parts
    assert len(parts) > 5 and 1 <= len(added) <= 3  # its scores, and any control of a new best edit


def test_only_a_preview_computes_the_explorer_of_private_vectors(work):
    report = Report(Settings(embeddings="first.vec"), ["explore"])
    assert b"is not published" in report.files()["report/explore/index.md"]
    assert report.navigation()["explore"] and "explore.study" not in report.run.computed
    assert "report/data/explore/vectors/0.bin" in report.files(preview=True)
    off = Report(Settings(embeddings="first.vec", explore={"enabled": False}), ["explore"])
    assert b"turned off" in off.files()["report/explore/index.md"]


def test_a_link_that_breaks_is_warned_of_in_every_build(work, loop, caplog):
    (work.out / "docs").mkdir(parents=True)
    (work.out / "docs/notes.md").write_text("[Other](other.md)")
    (work.out / "docs/other.md").write_text("# Other")
    loop("")
    (work.out / "docs/other.md").unlink()
    for seed in (0, 1):
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            loop(f"seed = {seed}")
        assert "'other.md'" in caplog.text


def test_damaged_files_in_the_cache_change_nothing(work, loop):
    loop(PUBLISHED)
    before = work.snapshot()
    for pattern in ("templates/*", "stages/*.pages-*/bytes", "stages/site-*/value.json"):
        files = list(work.path.glob(f"cache/{pattern}"))
        assert files
        for file in files:
            file.write_bytes(file.read_bytes()[:-40] + b"?" * 40)
    shutil.rmtree(work.out), loop(PUBLISHED)
    assert work.snapshot() == before
