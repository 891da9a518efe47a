"""The `shadows` command. It imports nothing heavy until a command runs."""

import atexit
import errno
import gc
import importlib
import io
import os
import signal
import sys
from pathlib import Path

import typer

from conceptual_shadows import features
from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline import commands


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def shadows(context: typer.Context) -> None:
        """See what is inside an embedding, one pixel per dimension."""
        context.call_on_close(_prune_cache)

    commands.register(app)
    for feature in sorted(Path(features.__file__).parent.glob("*/command.py")):
        importlib.import_module(f"{features.__name__}.{feature.parent.name}.command").register(app)
    return app


def _prune_cache() -> None:
    from conceptual_shadows.pipeline import cache

    cache.prune()


def main() -> None:
    gc.set_threshold(100_000)  # imports and models make millions of objects, and little garbage
    atexit.register(gc.freeze)  # nor need they be searched for garbage at the end
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a C locale cannot print every word
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    try:
        make_app()()
    except ShadowsError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: this does not fit in memory. Use fewer words or texts, or free some.")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(f"Error: the output cannot be written ({error.strerror}). Free some space.")
