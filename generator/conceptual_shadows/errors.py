"""The errors that a user can mend."""

import difflib
import importlib
import importlib.util
from collections.abc import Iterable
from types import ModuleType


class ShadowsError(Exception):
    """Base of every error that a user can mend. The message names the cause and the remedy."""


class NotApplicableError(ShadowsError):
    """An analysis does not suit these inputs. A build skips the section and shows the reason."""


def did_you_mean(name: str, choices: Iterable[str], count: int = 3) -> str:
    """A sentence, with a leading space, that names the nearest choices; empty if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(name.casefold(), by_folded, n=count)
    return f" Did you mean {' or '.join(repr(by_folded[n]) for n in near)}?" if near else ""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that an optional extra brings, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise _missing_extra(module, extra) from error


def require_extra(package: str, extra: str) -> None:
    """Like `import_extra`, without the time that importing takes."""
    if not importlib.util.find_spec(package):
        raise _missing_extra(package, extra)


def _missing_extra(module: str, extra: str) -> ShadowsError:
    return ShadowsError(
        f"This needs {module.partition('.')[0]}, which comes with the '{extra}' extra. In your "
        f'clone of Conceptual Shadows, run: pip install ".[{extra}]"'
    )
