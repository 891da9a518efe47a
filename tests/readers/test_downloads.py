"""Downloads, against a channel that the test serves on the loopback address."""

import asyncio
import hashlib
import io
import json
import sys
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nltk
import pytest

from conceptual_shadows import ShadowsError
from conceptual_shadows.readers import downloads

NAME = "xx_made_up_sm"


def archive(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:bz2") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o664
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


PACKAGES = {
    (f"spacy-model-{NAME}", "3.8.0"): archive(
        {f"site-packages/{NAME}/{NAME}-3.8.0/{f}": b"{}" for f in ("config.cfg", "meta.json")}
    ),
    ("nltk_data", "2022.05.27"): archive(
        {f"lib/corpora/{name}/README": name.encode() for name in (*downloads.CORPORA, "other")}
        | {"lib/corpora/brown/../../escape": b""}
    ),
}
FILES = {f"{name}-{version}-0.tar.bz2": data for (name, version), data in PACKAGES.items()}
RECORDS = {
    file: {"name": name, "version": version, "build": "0", "build_number": 0, "depends": []}
    | {"sha256": hashlib.sha256(data).hexdigest(), "size": len(data), "subdir": "noarch"}
    for ((name, version), data), file in zip(PACKAGES.items(), FILES, strict=True)
}


class Channel(BaseHTTPRequestHandler):
    def do_GET(self):
        name, fault = self.path.rpartition("/")[2], self.server.fault
        self.server.requests += 1
        if self.server.silent:
            self.server.closing.wait()
            return
        body = FILES.get(name)
        if name == "repodata.json":
            body = json.dumps({"packages": RECORDS if "noarch" in self.path else {}}).encode()
        self.send_response(self.server.statuses.get(name, 200) if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if body and self.command == "GET":
            self.wfile.write(fault(body) if fault and name in FILES else body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def channel(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Channel)
    server.fault, server.requests = None, 0
    server.statuses, server.silent, server.closing = {}, False, threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(downloads, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
    monkeypatch.setattr(downloads, "RETRIES", 0)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])
    monkeypatch.setenv("SHADOWS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SHADOWS_SOURCE", "conda-forge")
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def test_a_pipeline_is_downloaded_once(channel):
    assert (downloads.pipeline_folder(NAME) / "meta.json").read_text() == "{}"
    channel.requests = 0
    downloads.pipeline_folder(NAME)
    assert channel.requests == 0


def test_a_download_works_inside_an_event_loop_as_in_a_notebook(channel):
    async def cell():
        return downloads.pipeline_folder(NAME)

    with ThreadPoolExecutor(1) as kernel:
        assert kernel.submit(asyncio.run, cell()).result().is_dir()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(lambda b: b[: len(b) // 2], "cut off"), (lambda b: b[::-1], "wrong checksum")],
)
def test_a_bad_download_leaves_nothing_and_the_next_try_works(channel, tmp_path, fault, cause):
    channel.fault = fault
    with pytest.raises(ShadowsError, match=cause):
        downloads.pipeline_folder(NAME)
    assert [p.name for p in (tmp_path / "cache/pipelines").iterdir()] in ([], [".lock"])
    channel.fault = None
    assert downloads.pipeline_folder(NAME).is_dir()


def test_without_a_network_the_message_says_what_to_fetch_and_how(channel):
    channel.shutdown()
    channel.server_close()
    with pytest.raises(ShadowsError, match=f"python -m spacy download {NAME}"):
        downloads.pipeline_folder(NAME)
    with pytest.raises(ShadowsError, match=r"python -m nltk\.downloader brown"):
        downloads.corpus_folder("brown")


def test_only_our_corpora_are_kept_and_they_are_private(channel, tmp_path):
    readme = downloads.corpus_folder("brown") / "README"
    assert readme.read_text() == "brown" and readme.stat().st_mode & 0o077 == 0
    kept = {p.name for p in (tmp_path / "cache/corpora").iterdir()} - {".lock"}
    assert kept == set(downloads.CORPORA)


def test_an_installed_corpus_is_used_even_zipped(channel, tmp_path):
    (tmp_path / "nltk/corpora/brown").mkdir(parents=True)
    (tmp_path / "nltk/corpora/brown/README").write_text("a folder")
    assert (downloads.corpus_folder("brown") / "README").read_text() == "a folder"
    with zipfile.ZipFile(tmp_path / "nltk/corpora/wordnet.zip", "w") as zipped:
        zipped.writestr("wordnet/README", "installed")
    assert (downloads.corpus_folder("wordnet") / "README").read_text() == "installed"
    assert channel.requests == 0


def test_a_damaged_installed_corpus_is_named(channel, tmp_path):
    (tmp_path / "nltk/corpora").mkdir(parents=True)
    (tmp_path / "nltk/corpora/brown.zip").write_text("<html>")
    with pytest.raises(ShadowsError, match=r"brown\.zip: is empty or damaged"):
        downloads.corpus_folder("brown")


def test_a_stalled_download_gives_up_and_frees_the_lock(channel, monkeypatch):
    monkeypatch.setattr(downloads, "STALL_SECONDS", 0.2)
    channel.fault = lambda body: channel.closing.wait() and b""
    with pytest.raises(ShadowsError, match=r"stalled.*TimeoutError"):
        downloads.pipeline_folder(NAME)
    monkeypatch.setattr(downloads, "STALL_SECONDS", 20)
    channel.fault = None
    assert downloads.pipeline_folder(NAME).is_dir()


def test_a_stalled_index_gives_up(channel, monkeypatch):
    monkeypatch.setattr(downloads, "INDEX_SECONDS", 0.2)
    channel.silent = True
    with pytest.raises(ShadowsError, match=r"stalled.*TimeoutError"):
        downloads.pipeline_folder(NAME)


def test_a_download_that_is_cut_off_is_tried_again(channel, monkeypatch):
    monkeypatch.setattr(downloads, "RETRIES", 1)
    lengths = iter([9, None])
    channel.fault = lambda body: body[: next(lengths)]
    assert downloads.pipeline_folder(NAME).is_dir()


@pytest.mark.parametrize("files", [FILES, ["repodata.json"]])
def test_a_rate_limit_is_not_called_being_offline(channel, files):
    channel.statuses = dict.fromkeys(files, 429)
    with pytest.raises(ShadowsError, match=r"too many requests.*In a few minutes"):
        downloads.pipeline_folder(NAME)


@pytest.fixture
def nltk_index(channel, monkeypatch):
    """Sets what NLTK's downloader gets when it opens its index."""
    monkeypatch.delenv("SHADOWS_SOURCE")
    monkeypatch.delenv(downloads.PROXY_CONSENT, raising=False)
    monkeypatch.setattr("urllib.request.getproxies", dict)
    monkeypatch.setattr(nltk, "download", nltk.downloader.Downloader().download)
    module = sys.modules["nltk.downloader"]
    return lambda answer: monkeypatch.setattr(module, "urlopen", lambda *_, **__: answer())


@pytest.mark.parametrize("page", [b"<!doctype html><p>Log in<br>", b"<html><body/></html>", b""])
def test_a_web_page_in_place_of_nltks_index_leads_to_the_fallback(nltk_index, capsys, page):
    nltk_index(lambda: io.BytesIO(page))
    assert (downloads.corpus_folder("brown") / "README").read_text() == "brown"
    assert "NLTK could not download brown" in capsys.readouterr().err


def test_a_refused_proxy_is_explained_before_the_large_download(nltk_index, monkeypatch, capsys):
    def refuse():
        raise PermissionError("Security Violation")

    nltk_index(refuse)
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"https": "a proxy"})
    downloads.corpus_folder("brown")
    said = capsys.readouterr().err
    assert said.index("NLTK_ALLOW_PROXIED_URLOPEN=1") < said.index("Downloading nltk_data")
