"""Results that display themselves in a notebook: pictures to save, and rows for pandas."""

import base64
import html
import io
import os
import warnings
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.render.markup import visible
from conceptual_shadows.storage import staged

T = TypeVar("T")
SOFTWARE = "Conceptual Shadows"
SIGNATURES = {"png": {"Software": SOFTWARE}, "svg": {"Creator": SOFTWARE, "Date": None}}
SVG_MARK = f"<dc:title>{SOFTWARE}</dc:title>".encode()
STYLE: dict[Any, Any] = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": SOFTWARE}
SHOWN_ROWS = 20


class Picture:
    def draw(self, figure: Any) -> None:
        """Onto an empty matplotlib figure."""
        raise NotImplementedError

    def describe(self) -> str:
        """In a few words, for a reader who cannot see it."""
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str]) -> None:
        """As SVG if the name ends in .svg, or else as PNG. Replaces no file but our own picture."""
        file = Path(path).expanduser()
        if file.exists() and not _is_ours(file):
            raise ShadowsError(
                f"{file} exists and was not written by this tool. Choose another name."
            )
        content = self._image("svg" if file.suffix.lower() == ".svg" else "png")
        with staged(file) as draft:
            draft.write_bytes(content)

    def _image(self, kind: str) -> bytes:
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(), warnings.catch_warnings():
            if kind == "svg":  # the viewer picks the font
                warnings.filterwarnings("ignore", "Glyph .* missing")
            matplotlib.rcdefaults()
            matplotlib.rcParams.update(STYLE)
            self.draw(figure := Figure(layout="constrained"))
            file, signature = io.BytesIO(), SIGNATURES[kind]
            figure.savefig(file, format=kind, dpi=130, bbox_inches="tight", metadata=signature)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self._image("png")

    def _repr_html_(self) -> str:
        image, alt = base64.b64encode(self._repr_png_()).decode(), html.escape(self.describe())
        return f'<img src="data:image/png;base64,{image}" alt="{alt}">'


def _is_ours(path: Path) -> bool:
    from PIL import Image

    try:
        with path.open("rb") as file:
            if not (start := file.read(2000)) or (start[:5] == b"<?xml" and SVG_MARK in start):
                return True
        with Image.open(path) as image:
            return image.info.get("Software") == SOFTWARE
    except OSError:
        return False


class Records(list[T]):
    """A list of named tuples or dataclasses, so `pandas.DataFrame(rows)` has named columns."""

    def _repr_html_(self) -> str:
        shown: list[Any] = self[:SHOWN_ROWS]
        records = [asdict(row) if is_dataclass(type(row)) else row._asdict() for row in shown]
        if not records:
            return paragraph("No rows.")
        body = "".join(_row("td", record.values()) for record in records)
        more = paragraph(f"The first {SHOWN_ROWS} of {len(self):,} rows.") * (
            len(self) > SHOWN_ROWS
        )
        return f"<table>{_row('th', records[0])}{body}</table>{more}"


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(value: object) -> str:
    text = f"{value:z.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return html.escape(visible(text)).replace("$", "<span>$</span>")  # two would start a formula
