"""Stages: functions whose results are cached by their inputs, their settings and their code.

A stage names what it needs in its parameters' defaults, and can read nothing else:

    @stage("Laying out the dimensions")
    def layout(words: Vocabulary = use(vocabulary), seed: int = use(seed)) -> Layout: ...

    Run(settings).get(layout)

Keys follow from the settings and the inputs' hashes alone, so finding that nothing changed loads
no model.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.pipeline.cache import code_version
from conceptual_shadows.pipeline.settings import Settings
from conceptual_shadows.progress import step
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import content_hash, digest

T = TypeVar("T")


class Node(Generic[T]):
    """Something that a stage can ask for."""

    def key(self, run: "Run") -> str:
        raise NotImplementedError

    def compute(self, run: "Run") -> T:
        raise NotImplementedError

    def inputs(self, run: "Run") -> Iterator[Provenance]:
        """The files and models that the settings name for this node."""
        return iter(())


@dataclass(frozen=True)
class Skipped:
    """Stands in for the result of a stage that does not suit its inputs."""

    reason: str


class Run:
    """Evaluates nodes for one set of settings, each at most once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.computed: list[str] = []
        self._keys: dict[Node[Any], str] = {}
        self._values: dict[Node[Any], Any] = {}
        self._files: dict[Path, Provenance] = {}
        self._corpora: dict[Node[Any], list[Provenance]] = {}
        self._reading: list[list[Provenance]] = [[]]  # one list per node being computed

    def key(self, node: Node[Any]) -> str:
        if node not in self._keys:
            self._keys[node] = node.key(self)
        return self._keys[node]

    def get(self, node: Node[T]) -> T:
        if node not in self._values:
            self._reading.append([])
            try:
                self._values[node] = node.compute(self)
            except NotApplicableError as error:
                self._values[node] = Skipped(str(error))
            finally:
                self._corpora[node] = self._reading.pop()
        self.credit(self._corpora[node])
        if isinstance(value := self._values[node], Skipped):
            raise NotApplicableError(value.reason)
        return value

    @property
    def corpora(self) -> list[Provenance]:
        """Those really read so far, by the node being computed or else by the whole run."""
        return self._reading[-1]

    def credit(self, corpora: list[Provenance]) -> None:
        self.corpora.extend(corpus for corpus in corpora if corpus not in self.corpora)

    def file(self, path: Path) -> Provenance:
        if path not in self._files:
            self._files[path] = Provenance("file", path.name, None, content_hash(path))
        return self._files[path]


def use(node: Node[T]) -> T:
    """Declare a need. If that stage is skipped, so is this one."""
    return cast(T, node)


def lazily(node: Node[T]) -> Callable[[], T]:
    """Declare a need that is computed only if it is called."""
    return cast(Callable[[], T], _Lazy(node))


def stage(title: str | None, *, store: bool = True) -> Callable[[Callable[..., T]], Node[T]]:
    """Make a stage. Without `store`, as for a loaded model, the value lasts for one run only."""
    return lambda function: _Stage(function, title, store)


def probe(function: Callable[..., Provenance]) -> Node[Provenance]:
    """Make a quick stage that runs every time and identifies an input by its content."""
    return _Probe(function, None, store=False)


def setting(pick: Callable[[Settings], T]) -> Node[T]:
    """A part of the settings. Each `Path` in it is keyed by the file's content."""
    return _Setting(pick)


def corpus(name: str) -> Node[Path]:
    """The folder of an NLTK corpus. Published corpora do not change, so the name is the key."""
    return _Corpus(name)


class _Stage(Node[T]):
    def __init__(self, function: Callable[..., T], title: str | None, store: bool) -> None:
        self.function, self.title, self.store = function, title, store
        self.name = (
            f"{function.__module__.removesuffix('.stages').rpartition('.')[2]}.{function.__name__}"
        )
        parameters = inspect.signature(function).parameters
        self.needs: dict[str, Node[Any]] = {name: p.default for name, p in parameters.items()}

    def key(self, run: Run) -> str:
        code = code_version(self.function.__module__)
        return f"{self.name}-{digest(code, *map(run.key, self.needs.values()))}"

    def compute(self, run: Run) -> T:
        if not self.store:
            return self._call(run)
        try:
            value, corpora = stage_cache.load(run.key(self))
        except KeyError:
            return self._call_and_store(run)
        run.credit(corpora)
        return value

    def _call_and_store(self, run: Run) -> T:
        try:
            value: Any = self._call(run)
        except NotApplicableError as error:
            value = Skipped(str(error))
        run.computed.append(self.name)
        stage_cache.save(run.key(self), (value, run.corpora))
        return value

    def inputs(self, run: Run) -> Iterator[Provenance]:
        for need in self.needs.values():
            yield from need.inputs(run)

    def _call(self, run: Run) -> T:
        arguments = {name: run.get(need) for name, need in self.needs.items()}
        with step(self.title) if self.title else nullcontext():
            return self.function(**arguments)


class _Probe(_Stage[Provenance]):
    def key(self, run: Run) -> str:
        return repr(run.get(self))

    def inputs(self, run: Run) -> Iterator[Provenance]:
        yield run.get(self)


class _Lazy(Node[Callable[[], T]]):
    def __init__(self, node: Node[T]) -> None:
        self.node = node

    def key(self, run: Run) -> str:
        return run.key(self.node)

    def compute(self, run: Run) -> Callable[[], T]:
        return partial(run.get, self.node)

    def inputs(self, run: Run) -> Iterator[Provenance]:
        return self.node.inputs(run)


class _Setting(Node[T]):
    def __init__(self, pick: Callable[[Settings], T]) -> None:
        self.pick = pick

    def key(self, run: Run) -> str:
        return repr([run.file(v) if isinstance(v, Path) else v for v in _leaves(run.get(self))])

    def compute(self, run: Run) -> T:
        return self.pick(run.settings)

    def inputs(self, run: Run) -> Iterator[Provenance]:
        return (run.file(leaf) for leaf in _leaves(run.get(self)) if isinstance(leaf, Path))


class _Corpus(Node[Path]):
    def __init__(self, name: str) -> None:
        self.name = name

    def key(self, run: Run) -> str:
        return self.name

    def compute(self, run: Run) -> Path:
        folder = corpus_folder(self.name)
        run.credit([Provenance("corpus", self.name, None, content_hash(folder))])
        return folder


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, BaseModel | dict):
        value = list(dict(value).items())
    if isinstance(value, list | tuple):
        yield len(value)
        for item in value:
            yield from _leaves(item)
    else:
        yield value
