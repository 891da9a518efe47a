"""Replacing a generated folder whole, without losing a file that someone else wrote or edited."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.storage import content_hash, files_in, remove

MANIFEST = ".shadows-files.json"


@dataclass(frozen=True)
class OwnedFolder:
    """Its manifest lies inside it, so the two are replaced together."""

    path: Path
    scratch: Path  # on the same disk

    def manifest(self) -> dict[str, Any]:
        """Its `files` are hashes by name. Release 0.1.0 listed names only: their hash is None."""
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            files = manifest["files"]
            return manifest | {"files": files if isinstance(files, dict) else dict.fromkeys(files)}
        except (OSError, ValueError, KeyError, TypeError):
            return {"files": {}}

    def is_current(self, stamp: str) -> bool:
        manifest = self.manifest()
        return manifest.get("stamp") == stamp and all(
            (self.path / name).is_file() for name in manifest["files"]
        )

    def foreign_files(self) -> list[str]:
        return sorted(set(list_files(self.path)) - set(self.manifest()["files"]))

    def edited_files(self) -> list[str]:
        return [
            name
            for name, recorded in self.manifest()["files"].items()
            if recorded and (file := self.path / name).is_file() and content_hash(file) != recorded
        ]

    def draft(self) -> Path:
        """An empty folder in which to make the replacement."""
        folder = self.scratch / f"{self.path.name}.next"
        remove(folder)
        folder.mkdir(parents=True)
        return folder

    def replace(self, draft: Path) -> None:
        place = self.path.resolve()
        place.parent.mkdir(parents=True, exist_ok=True)
        if place.exists():
            place.rename(self._previous)
        try:
            draft.rename(place)
        finally:
            self.recover()

    def recover(self) -> None:
        """Finish or undo a replacement that was cut short between its two renames."""
        if self._previous.exists() and not self.path.exists():
            self._previous.rename(self.path.resolve())
        remove(self._previous)

    @property
    def _previous(self) -> Path:
        return self.scratch / f"{self.path.name}.previous"


def list_files(folder: Path) -> list[str]:
    return [name for name in files_in(folder) if name != MANIFEST]


def folders_in(top: Path) -> list[Path]:
    """A folder and those in it that are not hidden. Links are followed, but not in circles."""
    found: dict[Path, Path] = {}
    for folder, inner, _ in os.walk(top, followlinks=True):
        is_new = found.setdefault(Path(folder).resolve(), Path(folder)) == Path(folder)
        inner[:] = sorted(n for n in inner if is_new and not n.startswith((".", "__pycache__")))
    return list(found.values())


def copy_files(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source / name, target / name, follow_symlinks=False)


def taken(names: Iterable[str], folder: Path) -> list[str]:
    return [name for name in names if os.path.lexists(folder / name)]


def write_manifest(folder: Path, names: Iterable[str], stamp: str | None, **notes: Any) -> None:
    files = {name: content_hash(folder / name) for name in sorted(names)}
    (folder / MANIFEST).write_text(json.dumps({"stamp": stamp, "files": files, **notes}))


def in_the_way(path: Path) -> ShadowsError:
    return ShadowsError(
        f"{path} was not written by this tool, and the report needs its place. Move it, or "
        "choose another folder with --out."
    )
