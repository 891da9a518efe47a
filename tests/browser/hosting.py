"""Serving a site as GitHub Pages would, and driving Chromium. Benchmarks use this too."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

PREFIX = "/project/"
# The first draws no window around the page, and so needs less than half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@dataclass(frozen=True)
class Hosted:
    folder: Path
    url: str
    served: list  # the path and size of each file sent so far

    def build(self, project, *arguments):
        command = [Path(sys.executable).with_name("shadows"), "build", "--out", ".", *arguments]
        environment = os.environ | {"SITE_URL": self.url}
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    def pages(self):
        folders = (file.parent.relative_to(self.folder) for file in self.folder.rglob("index.html"))
        return sorted(f"{folder.as_posix()}/" for folder in folders)

    def kinds_of_page(self):
        """Every page, but only the largest of a long series, such as one page per concept."""
        pages = sorted(self.pages(), key=lambda p: (self.folder / p / "index.html").stat().st_size)
        series = {}
        for page in pages:
            series.setdefault(re.sub(r"^(report/[^/]+/).+", r"\1*", page), []).append(page)
        return [page for like in series.values() for page in (like if len(like) < 5 else like[-1:])]


@contextmanager
def host(folder):
    served = []

    class Handler(SimpleHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True  # connections are kept

        def translate_path(self, path):
            inside = path.startswith(PREFIX)
            return super().translate_path(path[len(PREFIX) - 1 :]) if inside else ""

        def copyfile(self, source, outputfile):
            content = source.read()
            served.append((self.path, len(content)))
            with suppress(ConnectionError):  # the page was closed
                outputfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Hosted(folder, f"http://127.0.0.1:{server.server_port}{PREFIX}", served)
        finally:
            server.shutdown()


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


def watched_page(browser, url, faults, **options):
    """A page that adds each error, missing file and outside request to `faults`."""
    options = {"viewport": {"width": 1440, "height": 900}} | options
    page = browser.new_context(base_url=url, **options).new_page()
    own = (url, "data:", "blob:")
    page.on("pageerror", lambda error: faults.append(f"error: {error}"))
    page.on("console", lambda m: m.type == "error" and faults.append(f"console: {m.text}"))
    page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
    page.on("request", lambda r: r.url.startswith(own) or faults.append(f"outside: {r.url}"))
    return page
