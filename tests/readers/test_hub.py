"""Hugging Face models: input tables from local folders, and downloads against a stand-in."""

import hashlib
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PureWindowsPath

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants, errors
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from conceptual_shadows.errors import ShadowsError
from conceptual_shadows.pipeline.settings import parse_settings
from conceptual_shadows.readers import hub
from conceptual_shadows.readers.specs import Source, parse_spec
from conceptual_shadows.readers.vectors import hidden_states, identify_embeddings, load_embeddings
from readers.samples import MODEL_TABLE, numbered, write_model

COMMIT = "abc123" + "0" * 34


@pytest.mark.parametrize(
    ("model", "splitter", "words"),
    [
        (None, None, ["the", "##s"]),
        (
            models.BPE(numbered("Ġthe", "the", "ĠcafÃ©", "Ã", "Ċ", "#", "Ġ###"), []),
            pre_tokenizers.ByteLevel(),
            ["the", "##the", "café", "##\\xc3", "\\n", "###", "### (6)"],
        ),
        (
            models.Unigram([("▁the", 0), ("the", 0), ("▁", 0), ("<0x0A>", 0)]),
            pre_tokenizers.Metaspace(),
            ["the", "##the", "␣", "<0x0A>"],
        ),
        (
            models.BPE(numbered("the</w>", "the"), [], end_of_word_suffix="</w>"),
            None,
            ["the", "the##"],
        ),
    ],
)
def test_sharded_padded_bfloat16_table(tmp_path, model, splitter, words):
    folder = write_model(tmp_path / "my@model", model, splitter)
    loaded = load_embeddings(f"hf:{folder}")
    assert loaded.words == [*words, "<end>"]
    np.testing.assert_array_equal(loaded.vectors, MODEL_TABLE[: len(words) + 1].astype(np.float32))
    assert loaded.name == identify_embeddings(f"hf:{folder}").name == "my@model"


@pytest.mark.parametrize(
    ("name", "content"),
    [("vocab.txt", "the\n##s\n"), ("vocab.json", '{"Ġthe": 0, "s": 1, "Ġ": 2, "Ċ": 3}')],
)
def test_older_tokenizers(tmp_path, save, name, content):
    (write_model(tmp_path) / "tokenizer.json").unlink()
    save(name, content)
    assert load_embeddings(tmp_path).words[:2] == ["the", "##s"]


def test_identity_follows_the_table(tmp_path):
    before = identify_embeddings(f"hf:{write_model(tmp_path)}")
    save_file({"model.embed_tokens.weight": -MODEL_TABLE}, tmp_path / "model-2.safetensors")
    assert identify_embeddings(f"hf:{tmp_path}").hash != before.hash


def test_another_models_tokenizer(tmp_path):
    write_model(tmp_path, models.WordPiece(numbered(*"abcdefghi")))
    with pytest.raises(ShadowsError, match="9 tokens, but the table only 8 rows"):
        load_embeddings(f"hf:{tmp_path}")


def test_pickled_weights(tmp_path, save):
    save("config.json", "{}")
    save("pytorch_model.bin", "")
    with pytest.raises(ShadowsError, match="has no safetensors weights"):
        load_embeddings(f"hf:{tmp_path}")


def test_labels_name_the_rows_in_place_of_the_tokenizer(tmp_path, save):
    labels = save("mine.txt", "\n".join("abcdefgh"))
    assert load_embeddings(f"hf:{write_model(tmp_path)}", labels).words == list("abcdefgh")
    (tmp_path / "tokenizer.json").unlink()
    np.testing.assert_array_equal(load_embeddings(tmp_path, labels)["c"], MODEL_TABLE[2])
    with pytest.raises(ShadowsError, match="8 rows"):
        load_embeddings(tmp_path, save("few.txt", "a\nb"))


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({"weights": [2.0, 0.5, 1.0]}, [[2, 4], [1.5, 2], [5, 6]]),
        ({"mapping": [1, 0, 1]}, [[3, 4], [1, 2], [3, 4]]),
        ({"mapping": [1, 0, 1], "weights": [2.0, 0.5, 1.0]}, [[6, 8], [0.5, 1], [3, 4]]),
        ({"mapping": [1, 0, 2]}, None),
        ({"weights": [2.0]}, None),
    ],
)
def test_model2vec_weights_and_mapping(tmp_path, extra, expected):
    table = np.float16([[1, 2], [3, 4], [5, 6]])[: 2 if "mapping" in extra else 3]
    tensors = {"embeddings": table} | {name: np.array(values) for name, values in extra.items()}
    save_file(tensors, write_model(tmp_path) / "model.safetensors")
    if expected:
        assert load_embeddings(tmp_path).vectors.tolist() == expected
    else:
        with pytest.raises(ShadowsError, match="a row and a weight for each token"):
            load_embeddings(tmp_path)


@pytest.mark.parametrize(
    ("spec", "source"),
    [
        ("HF:me/tiny@6", Source("model", "me/tiny", 6)),
        (PureWindowsPath("hf:me/tiny"), Source("model", "me/tiny")),
        ("hf:./missing", Source("model", "./missing")),
        ("./en_core_web_sm", Source("file", "./en_core_web_sm")),
        ("en_core_web_sm", Source("pipeline", "en_core_web_sm")),
    ],
)
def test_names_stay_names_and_paths_stay_paths(spec, source):
    assert parse_spec(spec) == source


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("hf:me/tiny@6", "hf:me/tiny@6"),
        ("https://example.org/a.vec", "https://example.org/a.vec"),
        ("hf:my@model", "hf:{folder}/my@model"),
        ("hf:my@model@6", "hf:{folder}/my@model@6"),
        ("hf:./missing@6", "hf:{folder}/missing@6"),
    ],
)
def test_settings_anchor_paths_and_leave_names(tmp_path, typed, kept):
    (tmp_path / "my@model").mkdir()
    settings = parse_settings({"embeddings": typed}, tmp_path, "example")
    assert settings.embeddings.source == kept.format(folder=tmp_path)


class Hub(BaseHTTPRequestHandler):
    """As much of Hugging Face's protocol as a download needs."""

    def do_GET(self):
        path, server = self.path.partition("?")[0], self.server
        server.requests += 1
        files = {file.name: file.read_bytes() for file in server.folder.iterdir()}
        if "/resolve/" in path:
            body = files[path.rpartition("/")[2]]
        elif "/tree/" in path:
            listed = [{"path": n, "size": len(data), "oid": n} for n, data in files.items()]
            body = json.dumps([{"type": "file", **entry} for entry in listed]).encode()
        else:
            body = json.dumps({"id": "me/tiny", "sha": COMMIT}).encode()
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("X-Error-Code", server.code)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture
def remote(hub_cache, tmp_path, monkeypatch):
    """The model me/tiny, served on the loopback address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.requests = write_model(tmp_path / "remote"), 0
    server.status, server.code = 200, ""
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    here = {"endpoint": f"http://127.0.0.1:{server.server_port}", "token": False}
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub, "model_info", huggingface_hub.HfApi(**here).model_info)
    download = partial(huggingface_hub.snapshot_download, **here)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    yield server
    server.shutdown()
    server.server_close()


def test_only_one_shard_is_fetched_and_only_once(remote, hub_cache):
    (remote.folder / "pytorch_model.bin").write_text("pickle")
    snapshot = hub_cache / "models--me--tiny/snapshots" / COMMIT
    assert identify_embeddings("hf:me/tiny").version == COMMIT[:12]
    assert [file.name for file in snapshot.glob("*.safetensors")] == ["model-2.safetensors"]
    remote.requests = 0
    assert load_embeddings("hf:me/tiny").words == ["the", "##s", "<end>"]
    assert remote.requests == 0
    assert (hub.model_folder("me/tiny", ["*"]) / "model-1.safetensors").exists()
    assert not (snapshot / "pytorch_model.bin").exists()


def test_a_part_that_another_program_fetched_is_completed(remote):
    huggingface_hub.model_info.__self__.hf_hub_download("me/tiny", "config.json")
    assert load_embeddings("hf:me/tiny").words == ["the", "##s", "<end>"]


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (403, "GatedRepo", "gated.*hf auth login"),
        (401, "RepoNotFound", "Check the spelling"),
        (429, "", r"too many requests.*429.*few minutes"),
        (503, "", "failed .HTTP 503"),
    ],
)
def test_refused_downloads(remote, status, code, message):
    remote.status, remote.code = status, code
    with pytest.raises(ShadowsError, match=message):
        identify_embeddings("hf:me/tiny")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (errors.LocalEntryNotFoundError("offline"), "cannot be reached.*hf download me/tiny"),
        (OSError(28, "No space left on device"), "Free some space"),
    ],
)
def test_failed_downloads(remote, monkeypatch, error, message):
    def download(*_, **__):
        raise error

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(ShadowsError, match=message):
        identify_embeddings("hf:me/tiny")


def test_offline_with_a_copy_that_another_program_fetched(hub_cache, monkeypatch):
    def unreachable(*_, **__):
        raise errors.OfflineModeIsEnabled

    monkeypatch.setattr(huggingface_hub, "model_info", unreachable)
    snapshot = write_model(hub_cache / "models--me--tiny/snapshots" / ("a" * 40))
    (hub_cache / "models--me--tiny/refs").mkdir()
    (hub_cache / "models--me--tiny/refs/main").write_text(snapshot.name)
    assert load_embeddings("hf:me/tiny").words == ["the", "##s", "<end>"]
    (snapshot / "model-2.safetensors").unlink()
    with pytest.raises(ShadowsError, match="cannot be reached"):
        load_embeddings("hf:me/tiny")


def test_a_layer_means_hidden_states(monkeypatch):
    for function, ours in [("load", load_embeddings), ("identify", identify_embeddings)]:
        monkeypatch.setattr(hidden_states, function, lambda *arguments: arguments[:2])
        assert ours("hf:me/tiny@0") == ("me/tiny", 0)


@pytest.mark.real
def test_gpt2_against_its_own_libraries():
    from safetensors import safe_open

    loaded = load_embeddings("hf:openai-community/gpt2")
    folder = hub.model_folder("openai-community/gpt2")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with safe_open(folder / "model.safetensors", "numpy") as file:
        np.testing.assert_array_equal(loaded.vectors, file.get_tensor("wte.weight"))
    assert [loaded.words[at] for at in tokenizer.encode(" garlic café").ids] == ["garlic", "café"]
    assert len(set(loaded.words)) == 50257
