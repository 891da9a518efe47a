"""What `mkdocs serve` does for a project: the preview, watching, and showing mistakes.

MkDocs serves from a temporary folder of its own, which is the only place that a preview reaches.
"""

import html
import ipaddress
import os
import re
import signal
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import File, Files
from mkdocs.utils import clean_directory

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.build import Update, refresh
from conceptual_shadows.pipeline.owned import folders_in
from conceptual_shadows.pipeline.project import Project
from conceptual_shadows.pipeline.project_settings import named_files
from conceptual_shadows.pipeline.stages import Memory
from conceptual_shadows.progress import say
from conceptual_shadows.render.environment import default_templates

POLL_SECONDS, SETTLING_SECONDS = 0.15, 0.03
BANNER = (
    '<div id="shadows-mistake" role="alert" style="position:fixed;inset:auto 0 0;z-index:99;'
    "max-height:40vh;overflow:auto;padding:1em 1.5em;background:#b71c1c;color:#fff;"
    'font-size:.8rem;white-space:pre-wrap;overflow-wrap:anywhere">'
    "<strong>The report could not be updated. This is the last good one.</strong>\n{}</div>"
)
BODY = re.compile(r'(<body[^>]*>)(<div id="shadows-mistake".*?</div>)?', re.DOTALL)

State = dict[str, tuple[int, int, int]]


def is_serving(config: MkDocsConfig) -> bool:
    """Hooks are not told the command, but `serve` alone sets both this address and this folder."""
    site, address = Path(config.site_dir), "http://{}:{}/".format(*config.dev_addr)
    is_temporary = site.name.startswith("mkdocs_") and site.parent == Path(tempfile.gettempdir())
    return is_temporary and (config.site_url or "").startswith(address)


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


class Server:
    """A MkDocs plugin that lasts as long as the server. Its address is fixed at the start."""

    def __init__(self, project: Project, config: MkDocsConfig) -> None:
        self._project, self._site = project, Path(config.site_dir)
        self._address, self._is_local = config.site_url, is_loopback(config.dev_addr.host)
        self._preview: dict[str, bytes] = {}
        self._memory: Memory = {}
        self._stamp: str | None = None
        self._withheld: list[str] = []
        self._mistake: str | None = None
        self._docs = Path(config.docs_dir)
        self._watched: dict[Path, State] = {}  # as they were when the last build read them
        self._refreshing = threading.Lock()

    def refresh(self) -> Update | None:
        """A mistake must not be raised: MkDocs would answer no request until it was mended."""
        with self._refreshing:
            inputs = [default_templates(), self._project.config_file, *named_files(self._project)]
            self._watched = {path: _state(path) for path in inputs}
            try:
                return self._refresh()
            except ShadowsError as error:
                self._fail(str(error))
                return None
            finally:  # after our own writes, which call for no second build
                self._watched[self._docs] = _state(self._docs)

    def _refresh(self) -> Update:
        update = refresh(self._project, self._memory)
        if update.stamp != self._stamp:
            wanted = self._is_local and update.report.withheld
            self._preview = update.report.files(preview=True) if wanted else {}
        self._stamp, self._withheld, self._mistake = update.stamp, update.report.withheld, None
        return update

    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        clean_directory(str(self._site))  # `--dirty` would keep what has been withdrawn
        edited = self._project.edited_pages() if self._preview else []
        for name in sorted(self._preview.keys() - edited):
            if published := files.get_file_from_path(name):
                files.remove(published)
            files.append(File.generated(config, name, content=self._preview[name]))

    def on_post_build(self, config: MkDocsConfig) -> None:
        self._show_mistake()

    def on_serve(self, server: LiveReloadServer, **_: object) -> None:
        build, listen = server.builder, server.server_activate

        def rebuild() -> None:
            try:
                build()
            except (Exception, SystemExit) as error:  # such as a mistake in mkdocs.yml
                self._fail(f"{self._project.config_file}: MkDocs stopped: {error}")
                self._show_mistake()
            self._announce()

        def start() -> None:
            listen()
            self._announce()

        server.builder, server.server_activate = rebuild, start  # type: ignore[method-assign]
        server.build_delay = SETTLING_SECONDS
        server.unwatch(str(self._docs))
        threading.Thread(target=self._watch, args=[server], daemon=True).start()
        with suppress(ValueError):  # so that MkDocs deletes the preview, as after Ctrl+C
            signal.signal(signal.SIGTERM, signal.default_int_handler)

    def _watch(self, server: LiveReloadServer) -> None:
        """MkDocs' own watcher gives up on a path that is missing, even for a moment."""
        seen = None
        while self._site.exists():
            with self._refreshing:
                now = {path: _state(path) for path in self._watched}
                if now not in (self._watched, seen):
                    _ask_for_rebuild(server)
            seen = now
            time.sleep(POLL_SECONDS)

    def _fail(self, message: str) -> None:
        say(f"Error: {message}")
        # A message names local paths, and may quote an input.
        self._mistake = message if self._is_local else "The server's terminal says why."

    def _show_mistake(self) -> None:
        if self._mistake is None:
            return
        banner = BANNER.format(html.escape(self._mistake))
        if not (self._site / "404.html").exists():  # no page was built
            (self._site / "404.html").write_text('<meta charset="utf-8"><body></body>')
        for page in self._site.rglob("*.html"):
            text = page.read_text("utf-8", "replace")
            page.write_text(BODY.sub(lambda body: body[1] + banner, text, 1), "utf-8", "replace")

    def _announce(self) -> None:
        what = "the last good report" if self._mistake else "the report"
        if self._withheld:
            kinds = " and ".join(self._withheld)
            what += f" with{'' if self._is_local else 'out'} your unpublished {kinds}"
        print(f"Ready: serving {what} on {self._address} (Ctrl+C stops)", flush=True)


def _ask_for_rebuild(server: LiveReloadServer) -> None:
    """As MkDocs' own watcher does. It has no public call for this."""
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()


def _state(path: Path) -> State:
    """Changes when a file at or under this path is made, saved, replaced or deleted."""
    files, state = [str(path)], {}
    for folder in folders_in(path):
        with suppress(OSError), os.scandir(folder) as entries:
            files += [entry.path for entry in entries if not entry.name.startswith(".")]
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            changed = (0, 0) if S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)
            state[file] = status.st_ino, *changed
    return state
