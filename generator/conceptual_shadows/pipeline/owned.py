"""Replacing a generated folder whole, without losing a file that we did not write."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.storage import remove

MANIFEST = ".shadows-files.json"


@dataclass(frozen=True)
class OwnedFolder:
    """Its manifest lies inside it, so the two are replaced together."""

    path: Path
    scratch: Path  # on the same disk

    def is_current(self, stamp: str) -> bool:
        recorded, files = self._manifest()
        return recorded == stamp and all((self.path / name).is_file() for name in files)

    def foreign_files(self) -> list[str]:
        return sorted(set(list_files(self.path)) - set(self._manifest()[1]))

    def draft(self) -> Path:
        """An empty folder in which to make the replacement."""
        folder = self.scratch / f"{self.path.name}.next"
        remove(folder)
        folder.mkdir(parents=True)
        return folder

    def complete(self, draft: Path, stamp: str, *, adopt: bool = False) -> None:
        """Carry others' files over. With `adopt`, unlisted files of the same name count as ours."""
        write_manifest(draft, list_files(draft), stamp)
        for name in self.foreign_files():
            if not os.path.lexists(draft / name):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.path / name, draft / name, follow_symlinks=False)
            elif not adopt:
                raise in_the_way(self.path / name)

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

    def _manifest(self) -> tuple[str | None, list[str]]:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            return manifest["stamp"], manifest["files"]
        except (OSError, ValueError, KeyError, TypeError):
            return None, []


def list_files(folder: Path) -> list[str]:
    found = (p for p in folder.rglob("*") if p.is_symlink() or not p.is_dir())
    return sorted(p.relative_to(folder).as_posix() for p in found if p != folder / MANIFEST)


def write_manifest(folder: Path, files: Iterable[str], stamp: str | None) -> None:
    (folder / MANIFEST).write_text(json.dumps({"stamp": stamp, "files": sorted(files)}))


def in_the_way(path: Path) -> ShadowsError:
    return ShadowsError(
        f"{path} was not written by this tool, and the report needs its place. Move it, or "
        "choose another folder with --out."
    )
