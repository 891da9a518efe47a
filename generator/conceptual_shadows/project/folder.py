"""A project's folder: finding it, claiming it and putting a report into it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.progress import say
from conceptual_shadows.project.owned import OwnedFolder, in_the_way
from conceptual_shadows.storage import remove, staged, write_error

DEFAULT_FOLDER = "shadows-report"
PROJECT_MARK = b"conceptual_shadows"  # in mkdocs.yml and hooks.py
HOME_MARK = b"generated_by: conceptual_shadows"  # in the front matter of docs/index.md
HOME = "index.md"


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def locate(cls, out: Path | None) -> "Project":
        """`out`; else the current folder, if it is a project; else the default below it."""
        if out is None:
            out = Path() if _has_mark(Path("mkdocs.yml"), PROJECT_MARK) else Path(DEFAULT_FOLDER)
        return cls(out.expanduser().absolute())

    @property
    def config_file(self) -> Path:
        return self.root / "mkdocs.yml"

    @property
    def docs(self) -> Path:
        return self.root / "docs"

    @property
    def state(self) -> Path:
        return self.root / ".shadows"

    @property
    def report(self) -> OwnedFolder:
        return OwnedFolder(self.docs / "report", self.state)

    @property
    def site(self) -> OwnedFolder:
        return OwnedFolder(self.root / "site", self.state)

    def check_ours(self) -> None:
        """Refuse, before any work, a folder in which someone else's file is in the way."""
        if self.root.exists() and not self.root.is_dir():
            raise ShadowsError(f"{self.root} is a file, not a folder. Choose a folder with --out.")
        marks = {self.config_file: PROJECT_MARK, self.docs / HOME: HOME_MARK}
        if not self.config_file.exists():
            marks[self.root / "hooks.py"] = PROJECT_MARK
            if self.site.foreign_files():  # `mkdocs build` would empty this folder
                raise in_the_way(self.site.path)
        for file, mark in marks.items():
            if file.exists() and not _has_mark(file, mark):
                raise in_the_way(file)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One build at a time. Disk errors inside become messages."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.state / "lock")
        try:
            self.state.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                say(f"Waiting for another build in {self.root} to finish ...")
                lock.acquire()
            self.report.recover()
            self.site.recover()
            yield
        except OSError as error:
            raise write_error(Path(error.filename or self.root), error) from error
        finally:
            if lock.is_locked:
                for draft in self.state.glob("*.next"):
                    remove(draft)
                lock.release()

    def is_current(self, stamp: str) -> bool:
        return self.report.is_current(stamp) and (self.docs / HOME).is_file()

    def add_missing(self, files: Mapping[str, bytes]) -> None:
        """Write the files that a project starts with. From then on they are the user's."""
        for name, content in files.items():
            if not (self.root / name).exists():
                with staged(self.root / name) as draft:
                    draft.write_bytes(content)

    def install(self, files: Mapping[str, bytes], stamp: str) -> None:
        """Replace the report with `files`, whose paths start from `docs/`."""
        draft = self.report.draft()
        for name, content in files.items():
            if name != HOME:
                file = draft / name.removeprefix(f"{self.report.path.name}/")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        with staged(self.docs / HOME) as home:
            home.write_bytes(files[HOME])
            self.report.replace(draft, stamp)


def _has_mark(file: Path, mark: bytes) -> bool:
    return file.is_file() and mark in file.read_bytes()
