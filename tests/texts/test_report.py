"""A report on texts: its sections, and what it leaves alone."""

import pytest

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.report import Report
from made_up_texts import BOTH, rendered, settings_for, tickets


def test_only_the_sections_for_texts_are_there_and_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    files, results = rendered(tmp_path, tickets(), publish=BOTH)
    assert [found["name"] for found in results["inputs"]] == ["tickets.parquet"]
    assert {folder.name for folder in (tmp_path / "cache").iterdir()} == {"stages", "templates"}
    assert "report/axes/index.md" in files
    assert not any(f"report/{name}/index.md" in files for name in ("pos", "cnn", "register"))
    assert results["embeddings"]["texts"]["rows"] == 1000


def test_a_section_for_words_cannot_be_asked_for(tmp_path):
    with pytest.raises(ShadowsError, match="'pos' is for words"):
        Report(settings_for(tmp_path, tickets()), ["pos"])
