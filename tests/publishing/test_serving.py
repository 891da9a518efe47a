import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import pytest
from mkdocs.commands.serve import serve
from mkdocs.livereload import LiveReloadServer

from conceptual_shadows.pipeline.serving import is_loopback

PATIENCE = 120  # seconds; only a failing test waits this long
MISTAKE = "This is the last good one"


@contextmanager
def serving(project, command):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log, address = project.parent / "log", f"http://127.0.0.1:{port}/"

    def fetch(path):
        with build_opener(ProxyHandler({})).open(address + path, timeout=PATIENCE) as response:
            return response.read().decode(errors="replace")

    def wait_for(text, path="report/explore/"):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and process.poll() is None:
            with suppress(OSError):
                if text in (page := fetch(path)):
                    return page
            time.sleep(0.1)
        raise AssertionError(f"{text!r} never appeared.\n{log.read_text()}")

    with log.open("w") as output:
        arguments = command.format(port).split()
        process = subprocess.Popen(arguments, cwd=project, stdout=output, stderr=output)
    try:
        yield SimpleNamespace(wait_for=wait_for, log=log.read_text, address=address)
    finally:
        process.terminate()
        process.wait()


def test_serve_follows_all_that_the_settings_name(project, tmp_path, settle):
    template = tmp_path / "linked/explore.md.j2"
    template.parent.mkdir()
    source = '{% extends "default/pages/explore.md.j2" %}{% block introduction %}?{% endblock %}'
    template.write_text(source.replace("?", "First draft"))
    with serving(project, "mkdocs serve --dev-addr 127.0.0.1:{}") as server:
        server.wait_for("Explore")
        settle(project, 'templates = "mine"', 'extends = "../later.toml"')
        server.wait_for("later.toml is missing")
        (tmp_path / "later.toml").write_text("explore.max_words = 50")
        server.wait_for("no such folder")
        (project / "mine").mkdir()
        (project / "mine/pages").symlink_to(template.parent)
        assert "50 of the 120" in server.wait_for("First draft")
        template.write_text(source.replace("?", "Second draft"))
        server.wait_for("Second draft")
        lines = (tmp_path / "private.vec").read_text().splitlines()
        (tmp_path / "private.vec").write_text("\n".join(lines[:110]))
        assert MISTAKE not in server.wait_for("50 of the 110")
        (project / "docs/notes.md").write_text("# Written by hand")
        server.wait_for("Written by hand", "notes/")


def test_a_mistake_shows_over_the_last_good_report(project, settle):
    settle(project, "'<b>' = 1")
    with serving(project, "shadows serve --port {}") as server:
        page = server.wait_for(MISTAKE)
        assert "no setting &#x27;&lt;b&gt;" in page and "Explore" in page
        assert server.address in server.log().splitlines()[-1]
        settle(project, "explore.max_words = 50")
        assert MISTAKE not in server.wait_for("50 of the 120")
        (project / "mkdocs.yml").write_text("nav: [")
        assert "50 of the 120" in server.wait_for("MkDocs stopped")


@pytest.mark.parametrize(
    ("host", "expected"),
    [("127.0.0.1", True), ("::1", True), ("localhost", True), ("0.0.0.0", False), ("lab", False)],
)
def test_which_addresses_are_loopback(host, expected):
    assert is_loopback(host) == expected


def test_rebuilding_for_the_server_writes_nothing_so_it_cannot_loop(project, tmp_path, monkeypatch):
    def times():
        files = [
            *project.glob("docs/**/*"),
            *project.glob("*.*ml"),
            *project.glob(".shadows/*.json"),
        ]
        return {file: file.stat().st_mtime_ns for file in files}

    before = times()
    served(project, "127.0.0.1", tmp_path, monkeypatch)
    assert times() == before


def test_the_preview_is_served_on_loopback_only_and_stays_out_of_the_project(
    project, tmp_path, monkeypatch
):
    table = "report/data/explore/vectors/0.bin"
    assert (served(project, "127.0.0.1", tmp_path, monkeypatch) / table).exists()
    assert not (served(project, "0.0.0.0", tmp_path, monkeypatch) / table).exists()
    monkeypatch.setenv("SITE_URL", "http://127.0.0.1:8000/")
    subprocess.run(["mkdocs", "build", "--strict"], cwd=project, check=True)
    assert not list(project.rglob("0.bin"))


def served(project, host, tmp_path, monkeypatch):
    """The folder that `mkdocs serve` builds for this host. No socket is opened."""
    copy = tmp_path / f"served on {host}"
    monkeypatch.setattr(
        LiveReloadServer, "serve", lambda server, **_: shutil.copytree(server.root, copy)
    )
    serve(str(project / "mkdocs.yml"), livereload=False, dev_addr=f"{host}:8000")
    return copy
