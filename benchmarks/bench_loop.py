"""Changing something and seeing the result, beside release 0.1.0.

SHADOWS_RELEASE names the Python of an environment that has that release (commit d05d830).
"""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np

import conceptual_shadows as cs
from harness import Figure, cold_cache, hide_torch, process, show, speedup

ROWS, REPEATS, PATIENCE = 200_000, 3, 300
RELEASED_SECTIONS = "layout,register,dimensions,axes,concepts,pos,cases,errors,cnn,explore,claims"
CLASSES = ["vehicle", "tool", "fruit", "furniture", "clothing", "building"]
VERBS = ["Season", "Water", "Butter", "Pepper", "Oil", "Ice"]
OVERRIDE = '{% extends "default/pages/layout.md.j2" %}{% block introduction %}?{% endblock %}'


class Project:
    """With a cache of its own, which starts with only the downloads."""

    def __init__(self, python: Path, folder: Path, settings: str = "") -> None:
        self.python, self.env = python, cold_cache(folder)
        self.root = Path(tempfile.mkdtemp(dir=folder))
        (self.root / "mine/pages").mkdir(parents=True)
        self.settings = f'templates = "mine"\n{settings}'
        self.reset()

    def reset(self) -> None:
        (self.root / "shadows.toml").write_text(self.settings)

    def build(self, *options: object) -> float:
        command = self.python.with_name("shadows"), "build", "--out", ".", *options
        self.usage = process(*command, cwd=self.root, env=self.env)
        return self.usage.seconds

    def add(self, settings: str) -> None:
        with (self.root / "shadows.toml").open("a") as file:
            file.write(settings)

    @contextmanager
    def served(self) -> Iterator[Callable[[str, str], None]]:
        """Gives a function that waits until a page holds a text."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"

        def wait_for(page: str, text: str) -> None:
            deadline = time.monotonic() + PATIENCE
            while time.monotonic() < deadline:
                opener = build_opener(ProxyHandler({}))
                with suppress(OSError), opener.open(f"http://{address}/report/{page}") as answer:
                    if text in answer.read().decode():
                        return
                time.sleep(0.05)
            raise TimeoutError(f"{page} never showed {text!r}")

        command = self.python.with_name("mkdocs"), "serve", "--quiet", "--dev-addr", address
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=self.root, env=os.environ | self.env, **quiet) as server:
            try:
                wait_for("", "<html")
                yield wait_for
            finally:
                server.terminate()


def add_concept(project: Project, number: int) -> tuple[str, str]:
    name = CLASSES[number]
    project.add(f'\n[[concepts]]\nname = "my {name}"\nwordnet = "{name}.n.01"\n')
    return "concepts/", f"my {name}"


def add_case(project: Project, number: int) -> tuple[str, str]:
    verb = VERBS[number]
    project.add(f'\n[[cases]]\nsentence = "{verb} it well."\ntoken = "{verb}"\nexpect = "VB"\n')
    return "cases/", f">{verb}<"


def edit_template(project: Project, number: int) -> tuple[str, str]:
    (project.root / "mine/pages/layout.md.j2").write_text(OVERRIDE.replace("?", f"Draft {number}"))
    return "layout/", f"Draft {number}"


Change = Callable[[Project, int], tuple[str, str]]
CHANGES: dict[str, tuple[Change, float, float]] = {  # with the least gain, built and served
    "One more concept": (add_concept, 2, 3),
    "One more case": (add_case, 2, 3),
    "An edited template": (edit_template, 1, 1),
}


def rebuilt(project: Project, change: Change) -> float:
    return statistics.median((change(project, n), project.build())[1] for n in range(REPEATS))


def shown(project: Project) -> Iterator[float]:
    """For each change, from saving it to the answer that holds it."""
    with project.served() as wait_for:
        for change, *_ in CHANGES.values():
            times = []
            for number in range(REPEATS, 2 * REPEATS):
                time.sleep(1)
                wait_for("", "<html")  # a server that is still building makes this wait
                started = time.perf_counter()
                wait_for(*change(project, number))
                times.append(time.perf_counter() - started)
            yield statistics.median(times)


def write_swaps(folder: Path) -> list[Path]:
    """The default vectors' first rows, each time with their dimensions in another order."""
    model = cs.load_embeddings("en_core_web_lg")
    rows = [row for row, word in enumerate(model.words[: 2 * ROWS]) if word.isalpha()][:ROWS]
    files = [folder / f"swap{number}.npy" for number in range(REPEATS)]
    for number, file in enumerate(files):
        order = np.random.default_rng(number).permutation(model.vectors.shape[1])
        np.save(file, model.vectors[rows][:, order])
        file.with_suffix(".vocab").write_text("\n".join(model.words[r] for r in rows), "utf-8")
    return files


def swapped(project: Project, files: list[Path], *options: str) -> float:
    project.reset()
    return statistics.median(project.build("--embeddings", file, *options) for file in files)


def measure() -> Iterator[Figure]:
    if not (release := os.environ.get("SHADOWS_RELEASE")):
        print("Skipping the loop: SHADOWS_RELEASE is not set.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as name:
        folder, same = Path(name), ("--only", RELEASED_SECTIONS)
        hide_torch(folder)
        old, new = Project(Path(release), folder), Project(Path(sys.executable), folder)
        few = Project(Path(sys.executable), folder, "publish.vectors = true\n")  # as 0.1.0 did
        cold = old.build()
        yield speedup("Cold build, the same sections", few.build(*same), cold, 1)
        yield speedup("Cold build, all sections", new.build(), cold, None)
        yield Figure("Peak memory of that build", new.usage.megabytes, "MB", at_most=2000)
        unchanged = (min(p.build() for _ in range(REPEATS)) for p in (new, old))
        yield speedup("Nothing changed", *unchanged, None)
        for title, (change, least, _) in CHANGES.items():
            yield speedup(f"{title}, rebuilt", rebuilt(new, change), rebuilt(old, change), least)
        served = [list(shown(project)) for project in (new, old)]
        for (title, (*_, least)), *times in zip(CHANGES.items(), *served, strict=True):
            yield speedup(f"{title}, served", *times, least)
        files = write_swaps(folder)
        before, title = swapped(old, files), f"A swap to {ROWS:,} words"
        yield speedup(f"{title}, the same sections", swapped(few, files, *same), before, 1.5)
        yield speedup(f"{title}, the default report", swapped(new, files), before, None)


if __name__ == "__main__":
    show(measure())
