import pytest
import yaml

from conceptual_shadows.pipeline.navigation import update_navigation

TEXT = """\
site_url: !ENV [SITE_URL, ""]
nav:
  - Home: index.md
  - Findings:   # ours
      - report/index.md
      - "My: title": 'report/a/index.md'  # a remark
      - Notes: notes.md
      - Tags:
          - B:
              report/b/index.md
      # - C: report/c/index.md
  - About: [about.md]
extra: 1
"""
ALL = {"a": "A", "b": "B", "c": "C"}
FIRST, NOTES = "report/index.md", {"Notes": "notes.md"}


@pytest.fixture(params=["\n", "\r\n"])
def file(tmp_path, request):
    (tmp_path / "mkdocs.yml").write_text(TEXT, newline=request.param)
    return tmp_path / "mkdocs.yml"


def findings(file):
    return yaml.load(file.read_text(), yaml.BaseLoader)["nav"][1]["Findings"]


def test_sections_leave_and_return_as_they_were_typed(file):
    before = file.read_bytes()
    assert not update_navigation(file, ALL)
    assert update_navigation(file, dict.fromkeys(ALL))
    assert findings(file) == [FIRST, NOTES]
    assert not update_navigation(file, dict.fromkeys(ALL))
    assert update_navigation(file, ALL)
    assert file.read_bytes() == before


def test_a_new_section_follows_the_one_before_it(file):
    update_navigation(file, {"x": "X: y", "a": None, "y": "Y", "z": None, "b": None})
    new = [{"X: y": "report/x/index.md"}, {"Y": "report/y/index.md"}]
    assert findings(file) == [FIRST, *new, NOTES]
    assert "# a remark" in file.read_text()


@pytest.mark.parametrize("text", ["site_name: a", "nav: [index.md]", "nav:", "nav: [", ""])
def test_a_file_without_a_list_of_lines_is_left_alone(file, text):
    file.write_text(text)
    assert not update_navigation(file, ALL)
