"""The one graph of dependencies: stages, cached by their inputs, their settings and their code.

A function names what it needs in its parameters' defaults, and can read nothing else:

    @stage("Laying out the dimensions")
    def layout(items: Items = use(items), seed: int = setting("seed")) -> Layout: ...

    Run(settings).get(layout)

Keys follow from the settings and the inputs' hashes alone, so finding that nothing changed loads
no model.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

from conceptual_shadows.errors import NotApplicableError
from conceptual_shadows.pipeline import cache as stage_cache
from conceptual_shadows.progress import step
from conceptual_shadows.readers.downloads import corpus_folder
from conceptual_shadows.readers.provenance import Provenance
from conceptual_shadows.storage import content_hash, digest

T = TypeVar("T")
Recall = Callable[[str, Callable[[], Any]], Any]


class Node(Generic[T]):
    """Something that a function can ask for."""

    needs: Mapping[str, "Node[Any]"] = {}

    def key(self, run: "Run") -> str:
        return digest(*map(run.key, self.needs.values()))

    def compute(self, run: "Run") -> T:
        raise NotImplementedError

    def inputs(self, run: "Run") -> Iterator[Provenance]:
        """The files and models that the settings name for this node."""
        for need in self.needs.values():
            yield from run.inputs(need)

    def tables(self) -> set[str]:
        """Of the settings that it reads."""
        return set().union(*(need.tables() for need in self.needs.values()))

    def modules(self) -> set[str]:
        """Where the stages are that always run for this node."""
        return set().union(*(need.modules() for need in self.needs.values()))


Memory = dict[Node[Any], tuple[str, Any, list[Provenance]]]  # key, result and corpora


@dataclass(frozen=True)
class Skipped:
    """Stands in for the result of a stage that does not suit its inputs."""

    reason: str


class Run:
    """Evaluates nodes for one set of settings, each at most once.

    `given` holds values that are in memory already. Give an input together with its probe.
    Runs that share a `memory` keep each stage's last result in it, and need not load it again.
    """

    def __init__(
        self,
        settings: Any,
        given: Mapping[Node[Any], Any] | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.settings, self.memory = settings, memory
        self.computed: list[str] = []
        self._keys: dict[Node[Any], str] = {}
        self._given = given or {}
        self._values = dict(self._given)
        for node, value in list(self._values.items()):
            if isinstance(node, _Either):  # keys and inputs follow its branches
                self._values |= dict.fromkeys(node.needs.values(), value)
        self._inputs: dict[Node[Any], list[Provenance]] = {}
        self._corpora: dict[Node[Any], list[Provenance]] = {}
        self._reading: list[list[Provenance]] = [[]]  # one list per node being computed
        self._variants: dict[str, Run] = {}
        self.file_hash = cache(content_hash)

    def is_given(self, node: Node[Any]) -> bool:
        return node in self._given

    def key(self, node: Node[Any]) -> str:
        if node not in self._keys:
            self._keys[node] = node.key(self)
        return self._keys[node]

    def inputs(self, node: Node[Any]) -> list[Provenance]:
        if node not in self._inputs:
            self._inputs[node] = list(dict.fromkeys(node.inputs(self)))
        return self._inputs[node]

    def get(self, node: Node[T]) -> T:
        if node not in self._values:
            self._reading.append([])
            try:
                self._values[node] = node.compute(self)
            except NotApplicableError as error:
                self._values[node] = Skipped(str(error))
            finally:
                self._corpora[node] = self._reading.pop()
        self.credit(self._corpora.get(node, []))
        if isinstance(value := self._values[node], Skipped):
            raise NotApplicableError(value.reason)
        return value

    def call(self, function: Callable[..., T], *arguments: Any, **named: Any) -> T:
        """Call any function, with the needs that it names filled in. Nothing is cached."""
        needs = {name: self.get(n) for name, n in needs_of(function).items() if name not in named}
        return function(*arguments, **needs, **named)

    def variant(self, tables: Mapping[str, BaseModel]) -> "Run":
        """The run for the same settings, but with other tables in place of these."""
        if (key := repr(tables)) not in self._variants:
            given = {n: v for n, v in self._given.items() if n.tables().isdisjoint(tables)}
            other = self._variants[key] = Run(self.settings.model_copy(update=tables), given)
            other.computed, other._reading = self.computed, self._reading
        return self._variants[key]

    @property
    def corpora(self) -> list[Provenance]:
        """Those really read so far, by the node being computed or else by the whole run."""
        return self._reading[-1]

    def credit(self, corpora: list[Provenance]) -> None:
        self.corpora.extend(corpus for corpus in corpora if corpus not in self.corpora)


def needs_of(function: Callable[..., Any]) -> dict[str, Node[Any]]:
    parameters = inspect.signature(function).parameters.items()
    return {name: p.default for name, p in parameters if isinstance(p.default, Node)}


def use(node: Node[T]) -> T:
    """A need. If that stage is skipped, so is this one."""
    return cast(T, node)


def maybe(node: Node[T]) -> T | None:
    """A need that is None if that stage is skipped."""
    return cast(T | None, _Maybe(node))


def lazily(node: Node[T]) -> Callable[[], T]:
    """A need that is computed only if it is called."""
    return cast(Callable[[], T], _Lazy(node))


def recalling(node: Node[Any]) -> Recall:
    """A need for `recall(name, work)`, which caches a part of a stage under this node's key alone.

    So `work` must read nothing that the node does not rest on, and `name` must tell parts apart.
    """
    return cast(Recall, _Recall(node))


def with_tables(node: Node[T], **tables: Node[Any]) -> T:
    """A need under other settings, as in `with_tables(items, embeddings=second_embedding)`."""
    return cast(T, _Variant(node, tables))


def either(condition: Node[Any], then: Node[T], otherwise: Node[T]) -> Node[T]:
    """One of two nodes. The other is neither computed nor keyed, and its inputs do not count."""
    return _Either(condition, then, otherwise)


@cache
def setting(name: str) -> Any:
    """A need for a setting or a table, by its dotted name. A file is keyed by its content."""
    return _Setting(name)


def shown(section: str | None = None) -> Any:
    """For pages: another section's result as this site shows it, or None; or every `Outcome`."""
    return Shown(section)


def stage(
    title: str | None = None, *, store: bool | Callable[[Any], bool] = True, keep: bool = False
) -> Callable[[Callable[..., T]], Node[T]]:
    """Make a stage. A value that is not stored, such as a loaded model, lasts for one run only.

    With `keep`, a server holds it for the next run all the same.
    """
    return lambda function: _Stage(function, title, store, keep or store is True)


def probe(function: Callable[..., T]) -> Node[T]:
    """Make a quick stage that runs every time, and gives an input's `Provenance` or None."""
    return _Probe(function, None, store=False)


def corpus(name: str) -> Node[Path]:
    """The folder of an NLTK corpus. Published corpora do not change, so the name is the key."""
    return _Corpus(name)


class Shown(Node[Any]):
    """The report fills this in. That result is cut down already, so it brings no own data."""

    def __init__(self, section: str | None) -> None:
        self.section = section


class _Stage(Node[T]):
    def __init__(
        self,
        function: Callable[..., T],
        title: str | None,
        store: bool | Callable[[T], bool],
        keep: bool = False,
    ) -> None:
        self.function, self.title, self.store, self.keep = function, title, store, keep
        feature = function.__module__.removesuffix(".stages").rpartition(".")[2]
        self.name, self.needs = f"{feature}.{function.__name__}", needs_of(function)

    def key(self, run: Run) -> str:
        code = stage_cache.code_version(self.function.__module__)
        return f"{self.name}-{digest(code, super().key(run))}"

    def modules(self) -> set[str]:
        return super().modules() | {self.function.__module__}

    def compute(self, run: Run) -> T:
        if run.memory is None or not self.keep:
            return self._load_or_call(run)
        key, value, corpora = run.memory.pop(self, ("", None, []))
        if key != run.key(self):
            value, corpora = None, run.corpora  # frees the old result first
            value = self._load_or_call(run)
        run.credit(corpora)
        run.memory[self] = run.key(self), value, corpora
        return cast(T, value)

    def _load_or_call(self, run: Run) -> T:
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
        if not callable(self.store) or self.store(value):
            run.computed.append(self.name)
            stage_cache.save(run.key(self), (value, run.corpora))
        return value

    def _call(self, run: Run) -> T:
        arguments = {name: run.get(need) for name, need in self.needs.items()}
        with step(self.title) if self.title else nullcontext():
            return self.function(**arguments)


class _Probe(_Stage[Any]):
    def key(self, run: Run) -> str:
        return repr(run.get(self))

    def inputs(self, run: Run) -> Iterator[Provenance]:
        return filter(None, [run.get(self)])


class _Maybe(Node[Any]):
    def __init__(self, node: Node[Any]) -> None:
        self.needs = {"node": node}

    def compute(self, run: Run) -> Any:
        with suppress(NotApplicableError):
            return run.get(self.needs["node"])
        return None


class _Lazy(_Maybe):
    def compute(self, run: Run) -> Any:
        return partial(run.get, self.needs["node"])

    def modules(self) -> set[str]:
        return set()


class _Recall(_Lazy):
    def compute(self, run: Run) -> Recall:
        def recall(name: str, work: Callable[[], T]) -> T:
            key = f"part-{digest(run.key(self), name)}"
            with suppress(KeyError):
                value, corpora = stage_cache.load(key)
                run.credit(corpora)
                return value
            stage_cache.save(key, (value := work(), run.corpora))
            return value

        return recall


class _Either(Node[T]):
    def __init__(self, condition: Node[Any], then: Node[T], otherwise: Node[T]) -> None:
        self.condition, self.needs = condition, {"then": then, "otherwise": otherwise}

    def key(self, run: Run) -> str:
        return run.key(self._chosen(run))

    def compute(self, run: Run) -> T:
        return run.get(self._chosen(run))

    def inputs(self, run: Run) -> Iterator[Provenance]:
        return iter(run.inputs(self._chosen(run)))

    def _chosen(self, run: Run) -> Node[T]:
        return self.needs["then" if run.get(self.condition) else "otherwise"]


class _Variant(Node[T]):
    def __init__(self, node: Node[T], tables: Mapping[str, Node[Any]]) -> None:
        self.node, self.needs = node, tables

    def key(self, run: Run) -> str:
        return self._run(run).key(self.node)

    def compute(self, run: Run) -> T:
        return self._run(run).get(self.node)

    def inputs(self, run: Run) -> Iterator[Provenance]:
        return iter(self._run(run).inputs(self.node))

    def _run(self, run: Run) -> Run:
        return run.variant({name: run.get(table) for name, table in self.needs.items()})


class _Setting(Node[Any]):
    def __init__(self, name: str) -> None:
        self.name = name

    def key(self, run: Run) -> str:
        leaves = _leaves(run.get(self))
        return repr([(v.name, run.file_hash(v)) if isinstance(v, Path) else v for v in leaves])

    def compute(self, run: Run) -> Any:
        return attrgetter(self.name)(run.settings)

    def tables(self) -> set[str]:
        return {self.name.partition(".")[0]}

    def inputs(self, run: Run) -> Iterator[Provenance]:
        table = getattr(run.settings, self.name.partition(".")[0])
        for leaf in _leaves(run.get(self)):
            if isinstance(leaf, Path):
                own = (table[0] if isinstance(table, list) else table).files_hold
                yield Provenance("file", leaf.name, None, run.file_hash(leaf), own)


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
