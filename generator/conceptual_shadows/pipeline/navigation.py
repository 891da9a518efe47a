"""The report's entries in the `nav` of `mkdocs.yml`, where MkDocs and Zensical both find them.

The file is the user's, so only whole lines change: a new section gains one, and the entry of a
section that does not apply becomes a comment, which keeps its title and place for later.
"""

import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from conceptual_shadows.storage import staged

HIDDEN = "# (not in this report) "
FIRST_PAGE = "report/index.md"


def update_navigation(file: Path, titles: Mapping[str, str | None]) -> bool:
    """List the sections that have a title, in their order. Returns whether the file changed."""
    try:
        text = file.read_bytes().decode()
        edited = _with_sections(text, {f"report/{name}/index.md": t for name, t in titles.items()})
    except (UnicodeDecodeError, yaml.YAMLError):
        return False  # MkDocs says what is wrong with it
    if edited != text:
        with staged(file.resolve()) as draft:
            draft.write_bytes(edited.encode())
            shutil.copymode(file, draft)
    return edited != text


def _with_sections(text: str, titles: Mapping[str, str | None]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [line.replace(HIDDEN, "", 1) for line in re.split(r"\r?\n", text)]
    earlier = [FIRST_PAGE]
    for page, title in titles.items():
        # A page that the user has turned into a comment stays out.
        if title and not any(page in line for line in lines) and (entries := _entries(lines)):
            places = {pages[0]: (a, b) for a, b, pages in reversed(entries) if len(pages) == 1}
            first, last = next((places[p] for p in earlier if p in places), entries[-1][:2])
            entry = yaml.safe_dump({title: page}, allow_unicode=True, width=1000).strip()
            lines.insert(last + 1, f"{lines[first].partition('-')[0]}- {entry}")
        earlier.insert(0, page)
    absent = {page for page, title in titles.items() if title is None}
    spans = [range(a, b + 1) for a, b, pages in _entries(lines) if pages and absent >= set(pages)]
    for number in {number for span in spans for number in span}:
        lines[number] = re.sub(r"^( *)(?=[^\s#])", rf"\1{HIDDEN}", lines[number])
    unchanged = lines == re.split(r"\r?\n", text)
    return text if unchanged else newline.join(lines)


def _entries(lines: list[str]) -> list[tuple[int, int, list[str]]]:
    """The first line, last line and pages of each entry that has lines of its own, inner first."""
    root = yaml.compose("\n".join(lines), yaml.SafeLoader)
    settings = root.value if isinstance(root, yaml.MappingNode) else []
    found = []
    for nav in (value for key, value in settings if key.value == "nav"):
        for node in _nodes(nav):
            start = node.start_mark
            if node is not nav and re.fullmatch(r" *- +", lines[start.line][: start.column]):
                pages = [n for n in _nodes(node) if isinstance(n, yaml.ScalarNode)]
                last = max((page.end_mark.line for page in pages), default=start.line)
                found.append((start.line, last, [page.value for page in pages]))
    return found


def _nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    """A node after all within it, without the titles."""
    if not isinstance(node, yaml.ScalarNode):
        for child in node.value:
            yield from _nodes(child[1] if isinstance(node, yaml.MappingNode) else child)
    yield node
